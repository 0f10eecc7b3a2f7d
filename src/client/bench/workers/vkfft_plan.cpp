#include "bench/workers/vkfft_plan.hpp"

#include <algorithm>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "bench/workers/call.hpp"
#include "bench/workers/vkfft_launch.hpp"
#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

void check(VkFFTResult result) {
  if (result != VKFFT_SUCCESS) throw Error("VkFFT gave status {}", static_cast<int>(result));
}

struct Operand {
  using Handle = std::remove_pointer_t<decltype(VkFFTConfiguration::buffer)>;

  explicit Operand(const Arrays& arrays)
      : array(arrays.planes[0]), handle(static_cast<Handle>(array->handle())), bytes(arrays.bytes) {}

  Array array;
  Handle handle;
  std::uint64_t bytes;
};

// VkFFT has no strides within a row: columns are an array with one more axis, the fastest, which it leaves out.
void set_sizes(VkFFTConfiguration& configuration, const Task& task) {
  std::vector<std::size_t> sizes = task.problem.lengths;
  const bool columns = task.placement().input.strides[0] != 1;
  if (columns) sizes.insert(sizes.begin(), task.problem.batch);
  if (columns && task.problem.kind != Kind::c2c) throw Error("VkFFT has no real transforms of columns");
  if (sizes.size() > std::size(configuration.size)) throw Error("VkFFT has too few axes for these columns");
  std::ranges::copy(sizes, configuration.size);
  configuration.FFTdim = sizes.size();
  configuration.omitDimension[0] = columns ? 1 : 0;
  configuration.numberBatches = columns ? 1 : task.problem.batch;
}

// VkFFT keeps pointers to the handles and sizes, so they live here with it.
class Application {
 public:
  enum class Role : std::uint8_t { transform, filter_spectrum, convolution };

  // VkFFT works in its "buffer", which for real data is the spectrum's, and calls the other one its "input buffer".
  Application(const VkfftDevice& device, const Task& task, const Arrays& input, const Arrays& output, Role role,
              const Arrays& spectrum)
      : device_(device),
        direction_(task.problem.backward() ? 1 : -1),
        input_buffer_(task.problem.kind == Kind::c2r ? output : input),
        buffer_(task.problem.kind == Kind::c2r ? input : output),
        spectrum_(spectrum) {
    const Problem& problem = task.problem;
    VkFFTConfiguration configuration{};
    configuration.device = &device_.device;
#if !VKFFT_ON_CUDA
    configuration.context = &device_.context;
    parameters_.commandQueue = &device_.queue;
#endif
    set_sizes(configuration, task);
    configuration.doublePrecision = problem.is_double ? 1 : 0;
    configuration.performR2C = problem.kind == Kind::c2c ? 0 : 1;
    configuration.makeForwardPlanOnly = problem.backward() || role == Role::convolution ? 0 : 1;
    configuration.buffer = &buffer_.handle;
    configuration.bufferSize = &buffer_.bytes;
    if (input_buffer_.handle != buffer_.handle) {
      configuration.isInputFormatted = 1;
      configuration.inverseReturnToInputBuffer = problem.kind == Kind::c2r ? 1 : 0;
      configuration.inputBuffer = &input_buffer_.handle;
      configuration.inputBufferSize = &input_buffer_.bytes;
      configuration.inputBufferStride[0] = configuration.size[0];  // The other strides follow from it.
    }
    configuration.kernelConvolution = role == Role::filter_spectrum ? 1 : 0;
    if (role == Role::convolution) {
      configuration.performConvolution = 1;
      configuration.normalize = 1;
      configuration.kernel = &spectrum_.handle;
      configuration.kernelSize = &spectrum_.bytes;
    }
    check(initializeVkFFT(&application_, configuration));
  }
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() { deleteVkFFT(&application_); }

  void launch() { check(launch_vkfft(application_, direction_, parameters_)); }

 private:
  VkfftDevice device_;
  int direction_;
  Operand input_buffer_;
  Operand buffer_;
  Operand spectrum_;  // Of a convolution's filter.
  VkFFTLaunchParams parameters_{};
  VkFFTApplication application_{};
};

// VkFFT has no way to give a batch one filter: each signal reads its own copy of the spectrum.
Arrays filter_spectra(Backend& backend, const VkfftDevice& device, const Task& task, std::size_t bytes) {
  const Array array = backend.allocate(bytes);
  const std::vector<float> filter = task.filter<float>();
  const std::span first = std::as_bytes(std::span(filter));
  array->write(0, first);
  for (std::size_t done = first.size(); done < bytes; done *= 2)
    array->copy(done, *array, std::min(done, bytes - done));

  Arrays spectra{.planes = {array}, .bytes = bytes};
  Application transform(device, task, spectra, spectra, Application::Role::filter_spectrum, spectra);
  transform.launch();
  backend.finish();
  return spectra;
}

}  // namespace

std::unique_ptr<Transform> plan_vkfft(Backend& backend, const VkfftDevice& device, const Task& task,
                                      const Arrays& input, const Arrays& output) {
  const bool convolves = task.variant == Variant::convolution;
  const auto application = std::make_shared<Application>(
      device, task, input, output, convolves ? Application::Role::convolution : Application::Role::transform,
      convolves ? filter_spectra(backend, device, task, input.bytes) : output);
  return std::make_unique<Call>([application] { application->launch(); }, task.problem.kind == Kind::c2r);
}

std::string vkfft_version() {
  const int number = VkFFTGetVersion();
  return fmt::format("{}.{}.{}", number / 10000, number / 100 % 100, number % 100);
}

}  // namespace clfft::client::bench

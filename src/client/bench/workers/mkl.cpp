// Intel's MKL on the host, threaded, through its own interface DFTI.
#include <mkl_dfti.h>
#include <mkl_service.h>

#include <cstdlib>
#include <memory>
#include <vector>

#include "bench/workers/host_backend.hpp"
#include "bench/workers/host_transform.hpp"
#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

void check(MKL_LONG status) {
  if (status != DFTI_NO_ERROR) throw Error("{}", DftiErrorMessage(status));
}

std::vector<MKL_LONG> slowest_first(const std::vector<std::size_t>& sizes) { return {sizes.rbegin(), sizes.rend()}; }

class Descriptor {
 public:
  explicit Descriptor(const Problem& problem) {
    const std::vector<MKL_LONG> lengths = slowest_first(problem.lengths);
    const auto create = [&](auto sizes) {
      // In parentheses it is the function, and not the macro, which passes `sizes` on as both kinds of argument.
      return (DftiCreateDescriptor)(&handle_, problem.is_double ? DFTI_DOUBLE : DFTI_SINGLE,
                                    problem.kind == Kind::c2c ? DFTI_COMPLEX : DFTI_REAL, std::ssize(lengths), sizes);
    };
    check(lengths.size() == 1 ? create(lengths[0]) : create(lengths.data()));
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { DftiFreeDescriptor(&handle_); }

  [[nodiscard]] DFTI_DESCRIPTOR_HANDLE handle() const { return handle_; }

  template <class Value>
  void set(DFTI_CONFIG_PARAM parameter, Value value) const {
    check(DftiSetValue(handle_, parameter, value));
  }

  void set_side(DFTI_CONFIG_PARAM strides, DFTI_CONFIG_PARAM distance, const Side& side) const {
    std::vector<MKL_LONG> steps = slowest_first(side.strides);
    steps.insert(steps.begin(), 0);  // The offset.
    set(strides, steps.data());
    set(distance, static_cast<MKL_LONG>(side.distance));
  }

 private:
  DFTI_DESCRIPTOR_HANDLE handle_ = nullptr;
};

Execute committed_plan(const Task& task, void* input, void* output, unsigned threads) {
  const Problem& problem = task.problem;
  const Placement placement = task.placement();
  const bool backward = problem.backward();
  const auto plan = std::make_shared<Descriptor>(problem);
  plan->set(DFTI_PLACEMENT, placement.in_place ? DFTI_INPLACE : DFTI_NOT_INPLACE);
  plan->set(DFTI_NUMBER_OF_TRANSFORMS, static_cast<MKL_LONG>(problem.batch));
  plan->set_side(DFTI_FWD_STRIDES, DFTI_FWD_DISTANCE, backward ? placement.output : placement.input);
  plan->set_side(DFTI_BWD_STRIDES, DFTI_BWD_DISTANCE, backward ? placement.input : placement.output);
  if (problem.kind != Kind::c2c) plan->set(DFTI_CONJUGATE_EVEN_STORAGE, DFTI_COMPLEX_COMPLEX);
  if (problem.kind == Kind::c2r) plan->set(DFTI_DESTROY_INPUT, DFTI_ALLOW);  // As FFTW and cuFFT may.
  plan->set(DFTI_THREAD_LIMIT, static_cast<MKL_LONG>(threads));
  check(DftiCommitDescriptor(plan->handle()));
  // In place, the last argument is not read.
  const auto compute = backward ? DftiComputeBackward : DftiComputeForward;
  return [=] { check(compute(plan->handle(), input, output)); };
}

class MklBackend : public HostBackend {
 public:
  explicit MklBackend(unsigned threads) : threads_(threads) {
    // Its threads would spin for 200 ms after a transform, and so through the next library's turn. One millisecond
    // still keeps them awake between launches.
    setenv("KMP_BLOCKTIME", "1", 0);
    mkl_set_dynamic(0);  // Or it takes one thread for each core, however many the others have.
    mkl_set_num_threads(static_cast<int>(threads));
  }

  [[nodiscard]] std::string version() const override {
    MKLVersion mkl{};
    mkl_get_version(&mkl);
    return fmt::format("{}.{}.{}, {} threads, the code for {}", mkl.MajorVersion, mkl.UpdateVersion, mkl.PatchVersion,
                       mkl_get_max_threads(), mkl.Processor);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    return std::make_unique<HostTransform>(task, input, threads_, [&](unsigned threads) {
      return committed_plan(task, input.planes[0]->handle(), output.planes[0]->handle(), threads);
    });
  }

 private:
  unsigned threads_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) {
  return std::make_unique<MklBackend>(settings.threads);
}

}  // namespace clfft::client::bench

// Another libclFFT. It has our soname and our symbols, so this program links neither, and loads it by its path.
#include <dlfcn.h>

#include <filesystem>

#include "bench/workers/opencl_backend.hpp"
#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

class Loaded {
 public:
  explicit Loaded(const std::string& path) : handle_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw Error("{}", dlerror());
    // A preloaded library would take over the calls that this one makes to itself.
    Dl_info origin{};
    if (dlsym(RTLD_DEFAULT, "clfftBakePlan") != nullptr || dladdr(find<void>("clfftBakePlan"), &origin) == 0 ||
        !std::filesystem::equivalent(origin.dli_fname, path)) {
      throw Error("the clFFT functions in this process are not those of {}", path);
    }
  }

  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    const clfftStatus status = find<Function>(name)(arguments...);
    if (status != CLFFT_SUCCESS) throw Error("{} gave status {}", name, static_cast<int>(status));
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    void* const function = dlsym(handle_, name);
    if (function == nullptr) throw Error("{}", dlerror());
    return reinterpret_cast<Function*>(function);
  }

 private:
  void* handle_;
};
#define CALL(library, function, ...) (library).call<decltype(function)>(#function, __VA_ARGS__)

class OtherTransform : public Transform {
 public:
  OtherTransform(const Loaded& library, const Session& session, const Task& task, const Arrays& input,
                 const Arrays& output)
      : library_(&library),
        destroy_(library.find<decltype(clfftDestroyPlan)>("clfftDestroyPlan")),
        queue_(session.queue()),
        direction_(task.problem.backward() ? CLFFT_BACKWARD : CLFFT_FORWARD),
        input_(buffer_of(*input.planes[0])),
        output_(buffer_of(*output.planes[0])) {
    const Problem& problem = task.problem;
    Placement placement = task.placement();
    const auto rank = static_cast<clfftDim>(problem.lengths.size());
    CALL(library, clfftCreateDefaultPlan, &plan_, session.context(), rank, problem.lengths.data());
    CALL(library, clfftSetPlanPrecision, plan_, problem.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE);
    CALL(library, clfftSetLayout, plan_, placement.input.layout, placement.output.layout);
    CALL(library, clfftSetResultLocation, plan_, placement.in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE);
    CALL(library, clfftSetPlanInStride, plan_, rank, placement.input.strides.data());
    CALL(library, clfftSetPlanOutStride, plan_, rank, placement.output.strides.data());
    CALL(library, clfftSetPlanDistance, plan_, placement.input.distance, placement.output.distance);
    CALL(library, clfftSetPlanBatchSize, plan_, problem.batch);
    CALL(library, clfftSetPlanScale, plan_, direction_, 1.0F);
    CALL(library, clfftBakePlan, plan_, 1U, &queue_, nullptr, nullptr);
  }

  ~OtherTransform() override { destroy_(&plan_); }

  void launch() override {
    CALL(*library_, clfftEnqueueTransform, plan_, direction_, 1U, &queue_, 0U, nullptr, nullptr, &input_, &output_,
         nullptr);
  }

  Json facts() override {
    std::size_t bytes = 0;
    CALL(*library_, clfftGetTmpBufSize, plan_, &bytes);
    return {{"scratch_bytes", bytes}};
  }

 private:
  const Loaded* library_;
  decltype(clfftDestroyPlan)* destroy_;
  cl_command_queue queue_;
  clfftDirection direction_;
  cl_mem input_;
  cl_mem output_;
  clfftPlanHandle plan_ = 0;
};

class OtherBackend : public OpenclBackend {
 public:
  explicit OtherBackend(const Settings& settings)
      : OpenclBackend(settings), path_(settings.library_path), library_(path_) {
    const clfftSetupData data{clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
    CALL(library_, clfftSetup, &data);
  }

  [[nodiscard]] std::string version() const override {
    clfftSetupData data{};
    CALL(library_, clfftGetVersion, &data.major, &data.minor, &data.patch);
    return fmt::format("clFFT {}.{}.{} from {}", data.major, data.minor, data.patch, path_);
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    return std::make_unique<OtherTransform>(library_, session(), task, input, output);
  }

 private:
  std::string path_;
  Loaded library_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<OtherBackend>(settings); }

}  // namespace clfft::client::bench

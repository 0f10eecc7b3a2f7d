// This library.
#include <dlfcn.h>

#include <filesystem>

#include "bench/operation.hpp"
#include "bench/workers/opencl_backend.hpp"
#include "cuda/device.hpp"
#include "plans/plan.hpp"
#include "system/error.hpp"

namespace clfft::client::bench {
namespace {

void add_callbacks(const Plan& plan) {
  plan.set_callback(PRECALLBACK, "amplify",
                    fmt::format(R"(
float2 amplify(__global void* input, uint offset, __global void* userdata) {{
  return {:f}f * ((__global const float2*)input)[offset];
}})",
                                pre_callback_gain));
  plan.set_callback(POSTCALLBACK, "attenuate",
                    fmt::format(R"(
void attenuate(__global void* output, uint offset, __global void* userdata, float2 value) {{
  ((__global float2*)output)[offset] = {:f}f * value;
}})",
                                post_callback_gain));
}

// Gives the filter's values, which a plan on CUDA cannot retain.
Buffer add_filter(const Plan& plan, const Session& session, const Task& task) {
  Buffer values = session.upload(task.filter<float>());
  const std::vector<cl_ulong> lengths(task.problem.lengths.begin(), task.problem.lengths.end());
  const clfftFilter filter{.size = sizeof filter,
                           .mode = CLFFT_CIRCULAR,
                           .correlate = CL_FALSE,
                           .layout = CLFFT_COMPLEX_INTERLEAVED,
                           .rank = static_cast<cl_uint>(lengths.size()),
                           .lengths = lengths.data(),
                           .values = {values(), 0},
                           .bankAxes = 0,
                           .atEnqueue = CL_FALSE};
  check(clfftSetPlanFilter(plan.handle(), &filter));
  return values;
}

class OwnTransform : public Transform {
 public:
  OwnTransform(const Session& session, const Settings& settings, const Task& task, const Arrays& input,
               const Arrays& output)
      : plan_(session, task.problem, task.placement()),
        input_(buffers_of(input.planes)),
        output_(buffers_of(output.planes)),
        explain_(settings.explain) {
    if (task.variant == Variant::callbacks) add_callbacks(plan_);
    if (task.variant == Variant::convolution) filter_ = add_filter(plan_, session, task);
    if (task.variant == Variant::half) {
      check(clfftSetPlanStorage(plan_.handle(), CLFFT_INPUT, CLFFT_STORAGE_HALF));
      check(clfftSetPlanStorage(plan_.handle(), CLFFT_OUTPUT, CLFFT_STORAGE_HALF));
    }
    plan_.bake(settings.tune);
  }

  void launch() override { plan_.enqueue(input_, output_); }

  Json facts() override {
    Json facts{{"passes", plan_.passes()}, {"scratch_bytes", plan_.scratch_bytes()}};
    if (explain_) {
      facts["description"] = plan_.description();
      launch();  // Warms up, as before any other timing.
      facts["pass_seconds"] = plan_.pass_seconds(input_, output_);
    }
    return facts;
  }

 private:
  Plan plan_;
  Buffers input_;
  Buffers output_;
  Buffer filter_;
  bool explain_;
};

class OwnRoutine : public Routine {
 public:
  OwnRoutine(const Session& session, Operation& operation, bool explain)
      : plan_(operation.plan(session)), explain_(explain) {}

  void launch() override { plan_.enqueue(); }
  [[nodiscard]] bool times_passes() const override { return explain_; }

  Json facts() override {
    Json facts{{"passes", plan_.passes()}, {"scratch_bytes", plan_.scratch_bytes()}};
    if (explain_) {
      facts.update({{"description", plan_.description()},
                    {"pass_names", plan_.pass_names()},
                    {"pass_seconds", plan_.pass_seconds()}});
    }
    return facts;
  }

 private:
  OperatorPlan plan_;
  bool explain_;
};

class OwnBackend : public OpenclBackend {
 public:
  explicit OwnBackend(const Settings& settings)
      : OpenclBackend(settings.cuda ? cuda_device(settings.device) : device_of(settings)), settings_(settings) {}

  // Another libclFFT has the same soname, but not this function.
  [[nodiscard]] std::string version() const override {
    if (CLFFT_BENCH_STATIC != 0) return "linked statically";
    Dl_info library{};
    if (dladdr(dlsym(RTLD_DEFAULT, "clfftGetLastMessage"), &library) == 0) {
      throw Error("the loader found another libclFFT in place of this one; check LD_LIBRARY_PATH");
    }
    return std::filesystem::canonical(library.dli_fname).string();
  }

  std::unique_ptr<Transform> plan(const Task& task, const Arrays& input, const Arrays& output) override {
    return std::make_unique<OwnTransform>(session(), settings_, task, input, output);
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    return std::make_unique<OwnRoutine>(session(), operation, settings_.explain);
  }

 private:
  Setup setup_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<OwnBackend>(settings); }

}  // namespace clfft::client::bench

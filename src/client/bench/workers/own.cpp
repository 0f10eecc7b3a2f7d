// This library.
#include <dlfcn.h>

#include <filesystem>

#include "bench/pipelines/pipeline.hpp"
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

std::unique_ptr<Plan> plan_of(const Session& session, const Task& task) {
  Stages stages;
  if (task.variant == Variant::convolution) stages.filters = {task.filter<double>(), task.problem.lengths};
  auto plan = std::make_unique<Plan>(session, task.problem, task.placement(), stages);
  if (task.variant == Variant::callbacks) add_callbacks(*plan);
  if (task.variant == Variant::half) {
    check(clfftSetPlanStorage(plan->handle(), CLFFT_INPUT, CLFFT_STORAGE_HALF));
    check(clfftSetPlanStorage(plan->handle(), CLFFT_OUTPUT, CLFFT_STORAGE_HALF));
  }
  return plan;
}

class OwnTransform : public Routine {
 public:
  OwnTransform(std::unique_ptr<Plan> plan, const Settings& settings, const std::vector<Array>& input,
               const std::vector<Array>& output)
      : plan_(std::move(plan)), input_(buffers_of(input)), output_(buffers_of(output)), explain_(settings.explain) {
    plan_->bake(settings.tune);
  }

  void launch() override { plan_->enqueue(input_, output_); }
  [[nodiscard]] bool times_passes() const override { return explain_; }

  Json facts() override {
    Json facts{{"passes", plan_->passes()}, {"scratch_bytes", plan_->scratch_bytes()}};
    if (explain_) {
      facts["description"] = plan_->description();
      launch();  // Warms up, as before any other timing.
      facts["pass_seconds"] = plan_->pass_seconds(input_, output_);
    }
    return facts;
  }

 private:
  std::unique_ptr<Plan> plan_;
  Buffers input_;
  Buffers output_;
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
    return std::make_unique<OwnTransform>(plan_of(session(), task), settings_, input.planes, output.planes);
  }

  std::unique_ptr<Routine> plan_operation(Operation& operation) override {
    if (const auto* job = dynamic_cast<const Pipeline*>(&operation))
      return std::make_unique<OwnTransform>(job->fused(session()), settings_, std::vector{job->input},
                                            std::vector{job->output});
    return std::make_unique<OwnRoutine>(session(), operation, settings_.explain);
  }

 private:
  Setup setup_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Backend> open_backend(const Settings& settings) { return std::make_unique<OwnBackend>(settings); }

}  // namespace clfft::client::bench

#include "api/plan.hpp"

#include <algorithm>

#include "api/needs.hpp"
#include "api/testing.hpp"
#include "runtime/bake.hpp"
#include "runtime/settings.hpp"

namespace clfft::api {

std::shared_ptr<Plan> Plan::copy(const runtime::ContextPointer& context, Carry carry) const {
  if (!carry && context->handle() == context_->handle()) carry = std::identity();
  std::shared_ptr<Plan> result = copy_settings(context, carry);
  result->assumed_device_ = assumed_device_;
  if (!carry) return result;
  for (CallbackSettings* callback : {&(result->pre_ = pre_), &(result->post_ = post_)})
    for (runtime::Buffer& buffer : callback->userdata)
      if (buffer.memory != nullptr) buffer = carry(buffer);
  return result;
}

void Plan::set_callback(clfftCallbackType type, CallbackSettings callback) {
  unbake();
  (type == PRECALLBACK ? pre_ : post_) = std::move(callback);
}

void Plan::assume_device(const runtime::DeviceInfo& info) {
  unbake();
  assumed_device_ = info;
}

void Plan::unbake() {
  ++revision_;
  executable_.reset();
  set_aside_.reset();
  operator_.reset();
  settings_.clear();
}

void Plan::unbake_for_numbers() {
  ++revision_;
  if (executable_) set_aside_ = std::move(executable_);
}

void Plan::unbake_for_filter() {
  unbake_for_numbers();
  if (set_aside_) set_aside_->prepare_again();
  operator_.reset();
  settings_.clear();
}

const runtime::Operator& Plan::posed() {
  if (!operator_) {
    runtime::OperatorPointer fresh = pose();
    needs_ = fresh->needs();
    operator_ = std::move(fresh);
  }
  return *operator_;
}

void Plan::check_queue(const runtime::Queue& queue) const {
  if (executable_ && queue.device_id() != device_id_)
    throw Error(CLFFT_DEVICE_MISMATCH, "the plan was baked for {}, and the queue is on another device, {}",
                device_name_, queue.device().name);
  if (queue.context() != context_->handle())
    throw Error(CLFFT_INVALID_CONTEXT, "the queue belongs to another context than the plan");
}

void Plan::bake(const runtime::Queue& queue) {
  if (executable_) return;
  check_queue(queue);
  const runtime::Operator& what = posed();
  settings_ = pre_.userdata;
  settings_.insert(settings_.end(), post_.userdata.begin(), post_.userdata.end());
  if (const runtime::Buffer values = filter(); values.memory != nullptr) settings_.push_back(values);
  if (queue.device_id() != device_id_) set_aside_.reset();
  executable_ = std::move(set_aside_);
  if (executable_) return;

  const runtime::DeviceInfo real = queue.device();
  const runtime::Target target{assumed_device_.value_or(real), pre_.callback, post_.callback, {}};
  if (what.needs_double() && !target.device.has_double)
    throw Error(CLFFT_DEVICE_NO_DOUBLE, "{} has no double precision", real.name);
  check_offsets(needs_, what.batch(), target);
  device_id_ = queue.device_id();
  device_name_ = real.name;
  const bool dumps = runtime::settings().dump_programs;
  executable_ = runtime::baked_to_fit(what, target, *context_, queue,
                                      dumps ? fmt::format("clfft.kernel.{}{}.cl", what.name(), handle) : "");
}

const runtime::Program& Plan::program() const {
  if (!executable_) throw Error(CLFFT_INVALID_OPERATION, "plan {} is not baked, or has been changed since", handle);
  return executable_->program();
}

runtime::Operands Plan::operands_of(const runtime::Queue& queue, const Call& call) {
  check_queue(queue);
  const char* const name = posed().name();
  runtime::Operands operands = numbers_of(call);
  const Demands demands{name, needs_, pre_.callback.has_value(), post_.callback.has_value()};
  demands.check(call.buffers, *context_, operands, buffers_);
  operands.buffers = buffers_;
  if (!call.userdata.empty() && call.userdata.size() != pre_.userdata.size() + post_.userdata.size())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} userdata arrays were given, and the callbacks take {} and {}",
                call.userdata.size(), pre_.userdata.size(), post_.userdata.size());
  bake(queue);
  return operands;
}

void Plan::run(runtime::Queue& queue, runtime::Operands operands, const Call& call) {
  constexpr Count scratch_alignment = 16;
  runtime::Buffer scratch;
  if (program().scratch_bytes > 0 && call.scratch.memory != nullptr) {
    scratch = context_->checked(call.scratch, "the scratch buffer");
    check_holds(scratch, {program().scratch_bytes, 1, scratch_alignment}, "the scratch buffer");
  }
  std::vector<runtime::Buffer> replaced;
  if (!call.userdata.empty()) std::ranges::copy(call.userdata, (replaced = settings_).begin());
  operands.settings = call.userdata.empty() ? settings_ : replaced;
  executable_->enqueue(queue, operands, scratch);
}

void Plan::enqueue(runtime::Queue& queue, const Call& call) { run(queue, operands_of(queue, call), call); }

void Plan::profile(runtime::Queue& queue, const Call& call, std::span<double> seconds) {
  const runtime::Operands operands = operands_of(queue, call);
  const std::size_t passes = program().pass_names.size();
  if (seconds.size() < passes)
    throw Error(CLFFT_INVALID_ARG_VALUE, "there is room for {} times, and the plan has {} passes", seconds.size(),
                passes);
  queue.finish();
  const std::unique_ptr<runtime::Queue> timed = queue.side_queue(true);
  run(*timed, operands, call);
  std::vector<double> measured = timed->seconds_by_pass();
  measured.resize(passes);
  std::ranges::copy(measured, seconds.begin());
}

void assume_device(clfftPlanHandle plan, const runtime::DeviceInfo& info) {
  const clfftStatus status = with_object<Plan>(plan, [&](Plan& self) { self.assume_device(info); });
  if (status != CLFFT_SUCCESS) throw Error(status, "{}", clfftGetLastMessage());
}

}  // namespace clfft::api

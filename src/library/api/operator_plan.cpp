#include "api/operator_plan.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "api/arguments.hpp"
#include "api/plan.hpp"

namespace clfft::api {
namespace {

using ops::Need;
using Buffers = std::vector<runtime::BufferAt>;

bool takes(const Need& need, clfftCallbackType type) {
  return need.use == Need::Use::both_callbacks ||
         need.use == (type == PRECALLBACK ? Need::Use::pre_callback : Need::Use::post_callback);
}

// What an operator's handle names. Only its callbacks ever change.
class OperatorPlan : public Plan {
 public:
  OperatorPlan(cl::Context context, std::shared_ptr<const ops::Operator> what)
      : context_(std::move(context)), operator_(std::move(what)), needs_(operator_->needs()) {}

  [[nodiscard]] const cl::Context& context() const override { return context_; }

  void set_callback(clfftCallbackType type, CallbackSettings callback) override {
    if (std::ranges::none_of(needs_, [&](const Need& need) { return takes(need, type); }))
      throw Error(CLFFT_NOTIMPLEMENTED, "{} takes no {}-callback", operator_->name(),
                  type == PRECALLBACK ? "pre" : "post");
    unbake();
    (type == PRECALLBACK ? pre_ : post_) = std::move(callback);
  }

  // Calls `use(run)` once the arguments have been found sound.
  template <class Use>
  void with_run(const cl::CommandQueue& queue, const clfftArguments& given, const Use& use, Userdata userdata = {}) {
    check_queue(queue);
    const Buffers buffers = buffers_of(given);
    const auto [first_step, end_step] = steps_of(given);
    const auto [pre, post] = userdata_of(userdata, pre_, post_);
    ops::Operands operands{buffers, {}, pre, post, given.alpha, given.beta, first_step, end_step};
    use(Run{queue, given.scratch, [&](runtime::Chain& chain, const runtime::BufferAt& scratch) {
              operands.scratch = scratch;
              executable_->enqueue(chain, operands);
            }});
  }

  void enqueue_call(const cl::CommandQueue& queue, const Call& call) override {
    std::vector<clfftBuffer> buffers;
    for (const cl::Buffer& buffer : call.buffers) buffers.push_back({buffer(), 0});
    const clfftArguments arguments{sizeof arguments, static_cast<cl_uint>(buffers.size()),
                                   buffers.data(),   {},
                                   call.alpha,       call.beta,
                                   call.first_step,  call.step_count};
    with_run(queue, arguments, [&](const Run& run) { enqueue_run(run, {}, nullptr); }, call.userdata);
  }

  using Plan::enqueue_run;
  using Plan::profile_run;

 private:
  [[nodiscard]] std::shared_ptr<Plan> copy_settings(const cl::Context& context, const Carry& carry) const override {
    auto copy = std::make_shared<OperatorPlan>(context, operator_);
    copy->pre_ = carried(pre_, carry);
    copy->post_ = carried(post_, carry);
    return copy;
  }

  [[nodiscard]] Summary build_kernels(const runtime::Device& device) override {
    if (operator_->needs_double()) require_double(device);
    for (const Need& need : needs_)
      for (const clfftCallbackType type : {PRECALLBACK, POSTCALLBACK}) check_offsets(need, type);

    std::unique_ptr<ops::Executable> built =
        operator_->bake({device, pre_.callback, post_.callback, dump_path(operator_->name())});
    if (built->scratch_bytes() > device.info.max_buffer_bytes)
      throw Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                  "{} needs {} bytes of scratch, and the device's largest buffer holds {}", operator_->name(),
                  built->scratch_bytes(), device.info.max_buffer_bytes);
    executable_ = std::move(built);
    return {executable_->scratch_bytes(), executable_->pass_names(), operator_->step_count(),
            executable_->description()};
  }

  void drop_kernels() override { executable_.reset(); }

  [[nodiscard]] const std::optional<ops::Callback>& callback(clfftCallbackType type) const {
    return (type == PRECALLBACK ? pre_ : post_).callback;
  }

  void check_offsets(const Need& need, clfftCallbackType type) const {
    const std::optional<ops::Callback>& set = callback(type);
    const ops::Count last = need.elements - 1;
    if (takes(need, type) && set && !set->wide_offsets && last > std::numeric_limits<std::uint32_t>::max())
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  "the offsets into {} reach {}, past the range of uint; set wideOffsets with clfftSetPlanCallbackEx",
                  need.name, last);
  }

  // Whether callbacks make every access to the buffer. They may keep anything in it, or do without.
  [[nodiscard]] bool left_to_callbacks(const Need& need) const {
    const bool pre = takes(need, PRECALLBACK);
    const bool post = takes(need, POSTCALLBACK);
    return (pre || post) && (!pre || pre_.callback) && (!post || post_.callback);
  }

  [[nodiscard]] Buffers buffers_of(const clfftArguments& given) const {
    const auto least = std::ranges::find(needs_, Need::Use::optional, &Need::use) - needs_.begin();
    if (given.bufferCount > needs_.size())
      throw Error(CLFFT_INVALID_ARG_VALUE, "{} buffers were given, and {} takes {}", given.bufferCount,
                  operator_->name(), needs_.size());
    if (given.bufferCount < least)
      throw Error(CLFFT_INVALID_ARG_VALUE, "{} buffers were given, and {} needs {}: {} is missing", given.bufferCount,
                  operator_->name(), least, needs_[given.bufferCount].name);

    Buffers buffers(needs_.size());
    const auto list = array_at(given.buffers, given.bufferCount, "the buffers");
    for (std::size_t i = 0; i < list.size(); ++i) {
      const Need& need = needs_[i];
      buffers[i] = buffer_of(list[i], context_, need.name);
      const bool left_out = need.use == Need::Use::optional && list[i].memory == nullptr;
      if (!left_out && !left_to_callbacks(need))
        check_holds(buffers[i], {need.elements, need.element_bytes}, need.name);
    }
    check_apart(buffers);
    return buffers;
  }

  // Arrays may interleave in one buffer, so only a common start is known to be a mistake.
  void check_apart(const Buffers& buffers) const {
    for (std::size_t i = 0; i < needs_.size(); ++i) {
      if (!needs_[i].apart || left_to_callbacks(needs_[i])) continue;
      for (std::size_t j = 0; j < needs_.size(); ++j)
        if (j != i && !left_to_callbacks(needs_[j]) && buffers[j].memory() == buffers[i].memory() &&
            buffers[j].offset == buffers[i].offset)
          throw Error(CLFFT_INVALID_ARG_VALUE, "{} is also {}, which {} does not allow", needs_[i].name, needs_[j].name,
                      operator_->name());
    }
  }

  [[nodiscard]] std::pair<ops::Count, ops::Count> steps_of(const clfftArguments& given) const {
    const auto steps = static_cast<cl_ulong>(operator_->step_count());
    if (given.firstStep >= steps)
      throw Error(CLFFT_INVALID_ARG_VALUE, "the first step is {}, and the plan's last is {}", given.firstStep,
                  steps - 1);
    if (given.stepCount > steps - given.firstStep)
      throw Error(CLFFT_INVALID_ARG_VALUE, "{} steps from step {} on were asked for, and {} remain", given.stepCount,
                  given.firstStep, steps - given.firstStep);
    return {given.firstStep, given.stepCount == 0 ? steps : given.firstStep + given.stepCount};
  }

  cl::Context context_;
  std::shared_ptr<const ops::Operator> operator_;
  std::vector<Need> needs_;
  CallbackSettings pre_, post_;
  std::unique_ptr<ops::Executable> executable_;
};

}  // namespace

clfftStatus create_operator_plan(clfftPlanHandle* plan, cl_context context,
                                 const std::function<std::shared_ptr<const ops::Operator>()>& make) noexcept {
  return status_of([&] {
    cl::Context checked = context_of(context);
    publish(plan, std::make_shared<OperatorPlan>(std::move(checked), make()));
  });
}

}  // namespace clfft::api

using namespace clfft::api;

clfftStatus clfftEnqueueOperator(clfftPlanHandle plan, cl_command_queue queue, const clfftArguments* arguments,
                                 cl_uint waitCount, const cl_event* waitList, cl_event* done) {
  return with_object<OperatorPlan>(plan, [&](OperatorPlan& self) {
    self.with_run(CallersQueue(queue), descriptor_at(arguments, "the clfftArguments"),
                  [&](const auto& run) { self.enqueue_run(run, wait_list_of(waitCount, waitList), done); });
  });
}

clfftStatus clfftProfileOperator(clfftPlanHandle plan, cl_command_queue queue, const clfftArguments* arguments,
                                 cl_uint capacity, cl_double* seconds) {
  return with_object<OperatorPlan>(plan, [&](OperatorPlan& self) {
    self.with_run(CallersQueue(queue), descriptor_at(arguments, "the clfftArguments"),
                  [&](const auto& run) { self.profile_run(run, array_at(seconds, capacity, "the times")); });
  });
}

// The calls that bake and run plans on an OpenCL queue or a CUDA stream.
#include <algorithm>

#include "api/contexts.hpp"
#include "api/fft_plan.hpp"
#include "api/operator_plan.hpp"
#include "runtime/cuda/stream.hpp"
#include "runtime/opencl/chain.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

// A caller's queue, what its commands are to wait for, and where their event goes.
struct Order {
  cl_uint queue_count;
  const cl_command_queue* queues;
  cl_uint wait_count = 0;
  const cl_event* wait_list = nullptr;
  cl_event* done = nullptr;

  [[nodiscard]] cl_command_queue queue() const { return queues != nullptr ? *queues : nullptr; }
};

std::span<const cl_event> wait_list_of(cl_uint count, const cl_event* events) {
  if (count == 0) return {};
  if (events == nullptr) throw Error(CLFFT_INVALID_EVENT_WAIT_LIST, "the wait list of {} events is NULL", count);
  const std::span list(events, count);
  if (const auto null = std::ranges::find(list, nullptr); null != list.end())
    throw Error(CLFFT_INVALID_EVENT_WAIT_LIST, "event {} of the wait list is NULL", null - list.begin());
  return list;
}

runtime::cuda::Stream stream_of(const Order& order, const runtime::Context& context) {
  if (!cuda_value(order.queue()))
    throw Error(CLFFT_INVALID_COMMAND_QUEUE, "this plan is for a CUDA device, and needs a stream from clfftCudaQueue");
  if (order.wait_count > 0 || order.done != nullptr)
    throw Error(CLFFT_INVALID_EVENT, "a plan for a CUDA device neither takes nor gives OpenCL events");
  return {static_cast<const runtime::cuda::CudaContext&>(context), runtime::cuda_pointer(order.queue())};
}

// Runs `body` on the plan and the queue. A second queue is refused before anything else is looked at.
template <class Kind, class Body>
clfftStatus on_queue(clfftPlanHandle handle, const Order& order, const Body& body) {
  if (order.queue_count > 1)
    return status_of(
        [&] { throw Error(CLFFT_NOTIMPLEMENTED, "a plan runs on one queue, and {} were given", order.queue_count); });
  return with_object<Kind>(handle, [&](Kind& plan) {
    if (cuda_value(plan.context()->handle())) {
      runtime::cuda::Stream stream = stream_of(order, *plan.context());
      return body(plan, stream);
    }
    using enum runtime::Chain::Events;
    const auto queue = callers_queue(order.queue());
    runtime::Chain chain(*queue, wait_list_of(order.wait_count, order.wait_list), order.done != nullptr ? last : none);
    body(plan, chain);
    if (order.done != nullptr) *order.done = std::exchange(chain.last()(), nullptr);
  });
}

template <class Kind, class Descriptor>
clfftStatus enqueue(clfftPlanHandle handle, const Order& order, const Descriptor* given) {
  return on_queue<Kind>(handle, order, [&](Kind& plan, runtime::Queue& queue) {
    plan.with_call(given, [&](const Call& call) { plan.enqueue(queue, call); });
  });
}

template <class Kind, class Descriptor>
clfftStatus profile(clfftPlanHandle handle, cl_command_queue on, const Descriptor* given, std::span<double> seconds) {
  return on_queue<Kind>(handle, {1, &on}, [&](Kind& plan, runtime::Queue& queue) {
    plan.with_call(given, [&](const Call& call) {
      plan.profile(queue, call, array_at(seconds.data(), seconds.size(), "the times"));
    });
  });
}

// The caller's array is only as long as its layout needs.
void copy_buffers(const cl_mem* given, const SideSettings& side, std::span<clfftBuffer, 2> buffers,
                  std::string_view what) {
  if (given == nullptr) throw Error(CLFFT_INVALID_MEM_OBJECT, "the array of {} buffers is NULL", what);
  buffers[0].memory = given[0];
  if (plane_count(side) == 2) buffers[1].memory = given[1];
}

}  // namespace

clfftStatus clfftBakePlan(clfftPlanHandle plan, cl_uint queueCount, cl_command_queue* queues,
                          void(CL_CALLBACK* notify)(clfftPlanHandle plan, void* userData), void* userData) {
  if (notify || userData)
    return with_object<Plan>(plan, [](const Plan&) {
      throw Error(CLFFT_NOTIMPLEMENTED, "baking is synchronous: the notification and its data must be NULL");
    });
  return on_queue<Plan>(plan, {queueCount, queues}, [](Plan& self, const runtime::Queue& queue) { self.bake(queue); });
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, cl_uint queueCount,
                                  cl_command_queue* queues, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* outEvents, cl_mem* inputs, cl_mem* outputs, cl_mem scratch) {
  const Order order{queueCount, queues, waitCount, waitList, outEvents};
  return on_queue<FftPlan>(plan, order, [&](FftPlan& self, runtime::Queue& queue) {
    const FftSettings& settings = self.settings();
    clfftOperands operands{sizeof operands, direction, {}, {}, {scratch, 0}, 0, {}};
    copy_buffers(inputs, settings.in, operands.input, "input");
    if (settings.location == CLFFT_OUTOFPLACE) copy_buffers(outputs, settings.out, operands.output, "output");
    self.with_call(&operands, [&](const Call& call) { self.enqueue(queue, call); });
  });
}

clfftStatus clfftEnqueueOperands(clfftPlanHandle plan, cl_command_queue queue, const clfftOperands* operands,
                                 cl_uint waitCount, const cl_event* waitList, cl_event* done) {
  return enqueue<FftPlan>(plan, {1, &queue, waitCount, waitList, done}, operands);
}

clfftStatus clfftEnqueueOperator(clfftPlanHandle plan, cl_command_queue queue, const clfftArguments* arguments,
                                 cl_uint waitCount, const cl_event* waitList, cl_event* done) {
  return enqueue<OperatorPlan>(plan, {1, &queue, waitCount, waitList, done}, arguments);
}

clfftStatus clfftProfileTransform(clfftPlanHandle plan, cl_command_queue queue, const clfftOperands* operands,
                                  cl_uint capacity, cl_double* seconds) {
  return profile<FftPlan>(plan, queue, operands, {seconds, capacity});
}

clfftStatus clfftProfileOperator(clfftPlanHandle plan, cl_command_queue queue, const clfftArguments* arguments,
                                 cl_uint capacity, cl_double* seconds) {
  return profile<OperatorPlan>(plan, queue, arguments, {seconds, capacity});
}

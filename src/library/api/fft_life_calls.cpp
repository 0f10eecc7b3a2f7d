// The calls that create and run FFT plans.
#include <algorithm>

#include "api/arguments.hpp"
#include "api/fft_plan.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

std::span<const clfftAxis> axes_at(const clfftAxis* axes, cl_uint rank, cl_uint least, std::string_view what) {
  if (rank < least || rank > CLFFT_MAX_AXES)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} number {}, and a plan takes {} to {}", what, rank, least, CLFFT_MAX_AXES);
  const auto list = rank == 0 ? std::span<const clfftAxis>() : array_at(axes, rank, what);
  if (const auto zero = std::ranges::find(list, 0U, &clfftAxis::length); zero != list.end())
    throw Error(CLFFT_INVALID_ARG_VALUE, "axis {} of {} has length 0", zero - list.begin(), what);
  return list;
}

Sizes column(std::span<const clfftAxis> axes, cl_ulong clfftAxis::* field) {
  Sizes values;
  for (const clfftAxis& axis : axes) values.push_back(axis.*field);
  return values;
}

// The caller's array is only as long as its layout needs.
void copy_buffers(const cl_mem* given, clfftLayout layout, std::span<clfftBuffer, 2> buffers, std::string_view what) {
  if (given == nullptr) throw Error(CLFFT_INVALID_MEM_OBJECT, "the array of {} buffers is NULL", what);
  buffers[0].memory = given[0];
  if (is_planar(layout)) buffers[1].memory = given[1];
}

}  // namespace

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim, const size_t* lengths) {
  return status_of([&] {
    publish(plan, std::make_shared<FftPlan>(default_settings(context, sizes_at(lengths, dim, "the lengths"))));
  });
}

clfftStatus clfftCreatePlanFromAxes(clfftPlanHandle* plan, cl_context context, cl_uint rank, const clfftAxis* axes,
                                    cl_uint batchRank, const clfftAxis* batchAxes) {
  return status_of([&] {
    const auto transformed = axes_at(axes, rank, 1, "the transform axes");
    const auto repeated = axes_at(batchAxes, batchRank, 0, "the batch axes");
    FftSettings settings = default_settings(context, column(transformed, &clfftAxis::length));
    settings.in.strides = column(transformed, &clfftAxis::inStride);
    settings.out.strides = column(transformed, &clfftAxis::outStride);
    if (!repeated.empty()) {
      settings.inner_batch_axes.assign(repeated.begin(), repeated.end() - 1);
      settings.batch = repeated.back().length;
      settings.in.distance = repeated.back().inStride;
      settings.out.distance = repeated.back().outStride;
    }
    publish(plan, std::make_shared<FftPlan>(std::move(settings)));
  });
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle plan, clfftDirection direction, cl_uint queueCount,
                                  cl_command_queue* queues, cl_uint waitCount, const cl_event* waitList,
                                  cl_event* outEvents, cl_mem* inputs, cl_mem* outputs, cl_mem scratch) {
  return with_one_queue<FftPlan>(plan, queueCount, queues, [&](FftPlan& self, cl_command_queue given_queue) {
    const CallersQueue queue(given_queue);
    const FftSettings& settings = self.settings();
    clfftOperands operands{};
    operands.direction = direction;
    operands.scratch.memory = scratch;
    copy_buffers(inputs, settings.in.layout, operands.input, "input");
    if (settings.location == CLFFT_OUTOFPLACE) copy_buffers(outputs, settings.out.layout, operands.output, "output");
    self.enqueue(queue, operands, wait_list_of(waitCount, waitList), outEvents);
  });
}

clfftStatus clfftEnqueueOperands(clfftPlanHandle plan, cl_command_queue queue, const clfftOperands* operands,
                                 cl_uint waitCount, const cl_event* waitList, cl_event* done) {
  return with_object<FftPlan>(plan, [&](FftPlan& self) {
    self.enqueue(CallersQueue(queue), descriptor_at(operands, "the clfftOperands"), wait_list_of(waitCount, waitList),
                 done);
  });
}

clfftStatus clfftProfileTransform(clfftPlanHandle plan, cl_command_queue queue, const clfftOperands* operands,
                                  cl_uint capacity, cl_double* seconds) {
  return with_object<FftPlan>(plan, [&](FftPlan& self) {
    self.profile(CallersQueue(queue), descriptor_at(operands, "the clfftOperands"),
                 array_at(seconds, capacity, "the times"));
  });
}

// clFFT 2.12.2 exports this without declaring it. No plan of ours is limited by the figure.
extern "C" CLFFTAPI clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong* bytes) {
  return get(plan, [&](const FftSettings& settings) {
    cl_ulong least = 32768;
    for (const cl::Device& device : settings.context.getInfo<CL_CONTEXT_DEVICES>())
      least = std::min(least, device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    pointee(bytes, "the size") = least;
  });
}

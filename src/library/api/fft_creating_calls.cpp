// The calls that create FFT plans.
#include <algorithm>

#include "api/contexts.hpp"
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

}  // namespace

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle* plan, cl_context context, clfftDim dim, const size_t* lengths) {
  return status_of([&] {
    FftSettings settings = default_settings(sizes_at(lengths, dim, "the lengths"));
    publish(plan, std::make_shared<FftPlan>(context_of(context), std::move(settings)));
  });
}

clfftStatus clfftCreatePlanFromAxes(clfftPlanHandle* plan, cl_context context, cl_uint rank, const clfftAxis* axes,
                                    cl_uint batchRank, const clfftAxis* batchAxes) {
  return status_of([&] {
    const auto transformed = axes_at(axes, rank, 1, "the transform axes");
    const auto repeated = axes_at(batchAxes, batchRank, 0, "the batch axes");
    FftSettings settings = default_settings(column(transformed, &clfftAxis::length));
    settings.in.strides = column(transformed, &clfftAxis::inStride);
    settings.out.strides = column(transformed, &clfftAxis::outStride);
    if (!repeated.empty()) {
      settings.inner_batch_axes.assign(repeated.begin(), repeated.end() - 1);
      settings.batch = repeated.back().length;
      settings.in.distance = repeated.back().inStride;
      settings.out.distance = repeated.back().outStride;
    }
    publish(plan, std::make_shared<FftPlan>(context_of(context), std::move(settings)));
  });
}

// clFFT 2.12.2 exports this without declaring it. No plan of ours is limited by the figure.
extern "C" CLFFTAPI clfftStatus clfftLocalMemSize(clfftPlanHandle plan, cl_ulong* bytes) {
  return with_object<FftPlan>(plan, [&](const FftPlan& self) {
    cl_ulong least = 32768;
    if (!cuda_value(self.context()->handle()))
      for (const cl::Device& device : cl::Context(self.context()->handle(), true).getInfo<CL_CONTEXT_DEVICES>())
        least = std::min(least, device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    pointee(bytes, "the size") = least;
  });
}

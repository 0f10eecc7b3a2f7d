#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan transform_sample(std::string name, std::size_t length, std::function<clfftStatus(clfftPlanHandle)> set_up) {
  const auto make = [=](clfftPlanHandle* plan) {
    return clfftCreateDefaultPlan(plan, machine().context(), CLFFT_1D, &length);
  };
  return {std::move(name), make, {some_floats(2 * length)}, true, std::move(set_up)};
}

clfftStatus add_filter(clfftPlanHandle plan) {
  const cl_ulong taps = 5;
  const clfftFilter filter{
      sizeof filter, CLFFT_CIRCULAR, CL_FALSE, CLFFT_COMPLEX_INTERLEAVED, 1, &taps, {constant_floats()(), 8}, 0,
      CL_FALSE};
  return clfftSetPlanFilter(plan, &filter);
}

clfftStatus add_window(clfftPlanHandle plan) {
  cl_mem window = constant_floats()();
  return clfftSetPlanCallback(plan, "weigh", R"(float2 weigh(global void* in, uint i, global void* window) {
                                return ((global float2*)in)[i] * ((global float*)window)[i];
                              })",
                              0, PRECALLBACK, &window, 1);
}

clfftStatus halve(clfftPlanHandle plan) { return clfftSetPlanScale(plan, CLFFT_FORWARD, 0.5F); }

const Registered<SamplePlans> transform_samples({
    .name = "transform",
    .usual =
        [] {
          return std::vector{transform_sample("long_transform", 1 << 16, halve),
                             transform_sample("filter", 16, add_filter), transform_sample("callback", 16, add_window)};
        },
});

}  // namespace
}  // namespace clfft::test

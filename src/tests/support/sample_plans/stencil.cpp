#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan stencil_sample(clfftStencilKind kind, cl_ulong rows, cl_ulong columns, cl_ulong radius) {
  Arrays arrays(2, some_floats(rows * columns));
  if (kind == CLFFT_WEIGHTS) arrays.push_back(some_floats((2 * radius + 1) * (2 * radius + 1)));
  const auto fill = [=](clfftStencil& d) {
    std::tie(d.kind, d.rows, d.columns, d.radiusY, d.radiusX) = std::tie(kind, rows, columns, radius, radius);
    d.steps = 2;
  };
  return operator_sample(fmt::format("{}_{}_{}_{}", kind == CLFFT_WEIGHTS ? "stencil" : "box", rows, columns, radius),
                         clfftCreateStencilPlan, fill, std::move(arrays));
}

const Registered<SamplePlans> stencil_samples({
    .name = "stencil",
    .usual =
        [] { return std::vector{stencil_sample(CLFFT_WEIGHTS, 9, 10, 1), stencil_sample(CLFFT_BOX_MEAN, 9, 10, 12)}; },
    .rarer =
        [] {
          return std::vector{stencil_sample(CLFFT_WEIGHTS, 14, 40, 6), stencil_sample(CLFFT_WEIGHTS, 13, 16, 2),
                             stencil_sample(CLFFT_BOX_SUM, 400, 9, 150)};
        },
});

}  // namespace
}  // namespace clfft::test

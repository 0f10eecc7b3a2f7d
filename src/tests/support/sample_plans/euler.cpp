#include "problems/mesh.hpp"
#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan euler_sample(std::size_t side) {
  const auto fill = [mesh = client::bump_mesh(side)](clfftEuler& d) {
    d = mesh.descriptor();
    d.mach = 0.5;
    d.iterations = 2;
  };
  return operator_sample(fmt::format("euler_{}", side), clfftCreateEulerPlan, fill,
                         {some_floats(5 * client::bump_cells(side)), blank_ints(2)});
}

const Registered<SamplePlans> euler_samples({
    .name = "euler",
    .usual = [] { return std::vector{euler_sample(2)}; },
    .rarer = [] { return std::vector{euler_sample(4)}; },
});

}  // namespace
}  // namespace clfft::test

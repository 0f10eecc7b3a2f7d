#include "support/meshes.hpp"
#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan euler_sample(const std::string& name, const client::Mesh& mesh) {
  const auto fill = [mesh](clfftEuler& d) {
    d = mesh.descriptor();
    d.mach = 0.5;
    d.iterations = 2;
  };
  return operator_sample("euler_" + name, clfftCreateEulerPlan, fill, {some_floats(5 * mesh.cells()), blank_ints(2)});
}

const Registered<SamplePlans> euler_samples({
    .name = "euler",
    .usual = [] { return std::vector{euler_sample("2", client::bump_mesh(2))}; },
    .rarer =
        [] {
          return std::vector{euler_sample("4", client::bump_mesh(4)), euler_sample("flat", flat_mesh(3)),
                             euler_sample("mixed", mixed_mesh(2))};
        },
});

}  // namespace
}  // namespace clfft::test

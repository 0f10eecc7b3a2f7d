#include "problems/molecule.hpp"
#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

SamplePlan potential_sample(std::size_t atoms, std::size_t vertices, double salinity) {
  const client::Solute molecule = client::random_globule(atoms, vertices);
  const auto fill = [=](clfftPotential& d) {
    d = molecule.descriptor();
    std::tie(d.salinity, d.projection, d.moleculeSize) = std::tuple(salinity, 20 * salinity, 9);
  };
  const auto floats = [](const std::vector<double>& all) {
    return contents_of(std::vector<float>(all.begin(), all.end()));
  };
  return operator_sample(fmt::format("potential_{}", atoms), clfftCreatePotentialPlan, fill,
                         {floats(molecule.atoms), floats(molecule.vertices), some_floats(vertices)});
}

const Registered<SamplePlans> potential_samples({
    .name = "potential",
    .usual = [] { return std::vector{potential_sample(9, 21, 0)}; },
    .rarer = [] { return std::vector{potential_sample(140, 70, 0.15)}; },
});

}  // namespace
}  // namespace clfft::test

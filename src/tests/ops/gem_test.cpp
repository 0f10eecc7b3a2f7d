#include <fmt/format.h>
#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <limits>

#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "problems/molecule.hpp"
#include "references/potential.hpp"
#include "support/fails_with.hpp"

namespace clfft::test {
namespace {

template <class Real = float>
struct Surface {
  Surface(const client::Solute& molecule, double salinity, double projection, Pose pose)
      : settings(settings_of(molecule, salinity, projection)),
        plan(machine().context(), settings),
        atoms(molecule.atoms.begin(), molecule.atoms.end()),
        vertices(molecule.vertices.begin(), molecule.vertices.end()),
        potentials(upload(std::vector<Real>(molecule.vertex_count(), -7))) {
    assume(plan.handle(), pose);
  }

  static clfftPotential settings_of(const client::Solute& molecule, double salinity, double projection) {
    clfftPotential given = molecule.descriptor();
    given.precision = sizeof(Real) == 8 ? CLFFT_DOUBLE : CLFFT_SINGLE;
    std::tie(given.salinity, given.projection, given.inside, given.outside) = std::tuple(salinity, projection, 4, 78.5);
    given.moleculeSize = molecule_size(molecule.atom_count(), molecule.spheres().data());
    return given;
  }

  std::vector<Real> run(cl_ulong first = 0, cl_ulong count = 0) {
    plan.run(machine().queue(), upload(atoms)(), upload(vertices)(), potentials(), first, count);
    return download<Real>(potentials);
  }

  clfftPotential settings;
  Potential plan;
  std::vector<Real> atoms, vertices;
  cl::Buffer potentials;
};

template <class Real>
void check_potential(const client::Solute& molecule, double salinity, double projection, Pose pose) {
  SCOPED_TRACE(fmt::format("{}, salinity {}, projection {}", name_of(pose), salinity, projection));
  Surface<Real> surface(molecule, salinity, projection, pose);
  const client::PotentialSum<Real> sum{surface.settings, surface.atoms, surface.vertices};
  EXPECT_LT(sum.error_of(surface.run(), molecule.vertex_count()), 8 * std::numeric_limits<Real>::epsilon());
}

TEST(Potential, AgreesWithTheDefinitionInEachRegion) {
  const client::Solute molecule = client::random_globule(301, 531);
  for (const Pose pose : {Pose::real, Pose::gpu})
    for (const double salinity : {0.0, 0.15})
      for (const double projection : {0.0, 2.0, 3.5}) check_potential<float>(molecule, salinity, projection, pose);
}

TEST(Potential, OfOneIonIsCoulombsInTheSolvent) {
  const client::Solute ion{{0, 0, 0, -2}, {3}, {0, 3, 0, 0, 1, 0}};
  EXPECT_NEAR(Surface(ion, 0, 1, Pose::real).run()[0], 332 * -2 / (78.5 * 4), 1e-5);
}

// More atoms than the 256 slices of one launch hold.
TEST(Potential, AddsUpSeveralLaunches) { check_potential<float>(client::random_globule(150'001, 3), 0, 0, Pose::gpu); }

TEST(Potential, AnyDivisionGivesTheSameBits) {
  const client::Solute molecule = client::random_globule(301, 531);
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    Surface whole(molecule, 0.15, 3, pose), parts(molecule, 0.15, 3, pose);
    const std::vector<float> middle = parts.run(3, 130);
    EXPECT_THAT((std::array{middle[2], middle[133]}), testing::Each(-7));
    parts.run(0, 3);
    EXPECT_EQ(parts.run(133), whole.run());
  }
}

TEST(Potential, MeasuresAMoleculeWhereverItLies) {
  EXPECT_NEAR(molecule_size(1, std::array{7.0, 8.0, 9.0, 1.5}.data()), 1.5, 1e-14);
  // Two unit balls 6 apart have the moments 0.4, 9.4 and 9.4 for each unit of mass.
  EXPECT_NEAR(molecule_size(2, std::array<double, 8>{1, 1, 1, 1, 3, 5, 5, 1}.data()),
              std::sqrt(2.5 * std::cbrt(0.4 * 9.4 * 9.4)), 1e-13);
  const auto measuring = [](std::array<double, 4> sphere) { return [=] { (void)molecule_size(1, sphere.data()); }; };
  EXPECT_THAT(measuring({0, 0, 0, 0}), fails_with(CLFFT_INVALID_ARG_VALUE, "has no size"));
  EXPECT_THAT(measuring({0, NAN, 0, 1}), fails_with(CLFFT_INVALID_ARG_VALUE, "atom 0"));
  EXPECT_THAT(measuring({0, 0, 0, -1}), fails_with(CLFFT_INVALID_ARG_VALUE, "atom 0"));
}

TEST(Potential, RefusesBadSettings) {
  const auto is_refused = [](const auto& change, const char* cause) {
    clfftPotential given = client::random_globule(2, 2).descriptor();
    change(given);
    clfftPlanHandle plan = 0;
    return refused(clfftCreatePotentialPlan(&plan, machine().context(), &given), CLFFT_INVALID_ARG_VALUE, {cause});
  };
  EXPECT_TRUE(is_refused([](auto& d) { d.atomCount = 0; }, "number of atoms"));
  EXPECT_TRUE(is_refused([](auto& d) { d.vertexCount = 0; }, "number of vertices"));
  EXPECT_TRUE(is_refused([](auto& d) { d.salinity = -1; }, "salinity"));
  EXPECT_TRUE(is_refused([](auto& d) { d.projection = NAN; }, "projection"));
  EXPECT_TRUE(is_refused([](auto& d) { d.outside = -80; }, "outside"));
  EXPECT_TRUE(is_refused([](auto& d) { d.projection = 1; }, "clfftMeasureMolecule"));
}

TEST_P(DrawnDevice, SumsAPotential) {
  const auto check = drawn_precision() == CLFFT_SINGLE ? check_potential<float> : check_potential<double>;
  const client::Solute molecule = client::random_globule(dice.size(11), dice.size(11));
  const double salinity = 0.1 * static_cast<double>(dice.between(0, 2));
  expect_right_or_refused([&] { check(molecule, salinity, static_cast<double>(dice.between(0, 4)), pose); });
}

class PotentialPoses : public FullTest<Pose> {};

TEST_P(PotentialPoses, AgreeWithTheDefinitionInBothPrecisions) {
  const client::Solute molecule = client::random_globule(700, 1100);
  check_potential<float>(molecule, 0.5, 1, GetParam());
  check_potential<double>(molecule, 0.15, 3, GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, PotentialPoses, testing::ValuesIn(capable_poses));

}  // namespace
}  // namespace clfft::test

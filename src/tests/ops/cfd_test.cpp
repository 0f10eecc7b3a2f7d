#include <gmock/gmock.h>

#include <clFFT.hpp>
#include <cmath>
#include <numeric>

#include "ops/drawn.hpp"
#include "ops/harness.hpp"
#include "problems/mesh.hpp"
#include "references/euler.hpp"
#include "support/full.hpp"
#include "support/meshes.hpp"
#include "support/samples.hpp"

namespace clfft::test {
namespace {

using client::bump_mesh;
using client::Mesh;
using testing::ElementsAre;

// Kernels are built for a number of cells, so the quick tests share one: more than a group's on any device.
constexpr std::size_t side = 6;

clfftEuler flow_on(const Mesh& mesh, cl_ulong iterations) {
  clfftEuler euler = mesh.descriptor();
  euler.mach = 1.2;
  euler.angle = -10;
  euler.iterations = iterations;
  return euler;
}

// A plan with buffers that start as rubbish.
template <class Real = float>
struct Solver {
  Solver(clfftEuler euler, Pose pose)
      : plan(machine().context(), (euler.precision = sizeof(Real) == 8 ? CLFFT_DOUBLE : CLFFT_SINGLE, euler)),
        state(upload(std::vector<Real>(5 * euler.cells, -7))),
        history(upload(std::vector<Real>(euler.iterations, -7))) {
    assume(plan.handle(), pose);
  }

  std::vector<Real> run(cl_ulong first = 0, cl_ulong count = 0) {
    plan.run(machine().queue(), state(), status(), history(), first, count);
    return download<Real>(state);
  }

  Euler plan;
  cl::Buffer state, history, status = upload(std::vector<cl_int>{-7, -7});
};

template <class Real>
void check_against_host(const Mesh& mesh, Pose pose) {
  SCOPED_TRACE(name_of(pose));
  const double limit = sizeof(Real) == 8 ? 1e-13 : 1e-5;
  clfftEuler euler = flow_on(mesh, 30);
  Solver<Real> solver(euler, pose);
  const std::vector<double> last = client::relax_on_host<double>(euler, 1);
  EXPECT_LT(client::state_difference(solver.run(), last), limit);
  EXPECT_THAT(download<cl_int>(solver.status), ElementsAre(30, CLFFT_EULER_RUNNING));

  --euler.iterations;
  const std::vector<double> before = client::relax_on_host<double>(euler, 1);
  double squares = 0;
  for (std::size_t i = 0; i < last.size(); i += 5) squares += std::pow(last[i] - before[i], 2);
  const double residual = std::sqrt(squares / static_cast<double>(mesh.cells()));
  EXPECT_GT(residual, 1e-4);
  EXPECT_NEAR(download<Real>(solver.history).back(), residual, limit / 10);
}

TEST(Euler, AgreesWithPlainLoops) {
  check_against_host<float>(bump_mesh(side), Pose::real);
  check_against_host<float>(bump_mesh(side), Pose::gpu);
}

TEST(Euler, AgreesWithPlainLoopsOnOtherCells) {
  check_against_host<float>(flat_mesh(side, false), Pose::real);
  check_against_host<float>(mixed_mesh(side), Pose::real);
  check_against_host<float>(mixed_mesh(side), Pose::gpu);
}

TEST(Euler, MeasuresEveryShape) {
  using namespace client::shapes;
  const std::vector<client::Point> box{{0, 0, 0}, {2, 0, 0}, {2, 3, 0}, {0, 3, 0}, {0, 0, 5},
                                       {2, 0, 5}, {2, 3, 5}, {0, 3, 5}, {2, 3, 9}};
  for (const auto& [element, volume] :
       std::vector<std::pair<client::Element, double>>{{{&triangle, {0, 2, 1}}, 3},
                                                       {{&quadrilateral, {1, 2, 3, 0}}, 6},
                                                       {{&tetrahedron, {0, 1, 3, 4}}, 5},
                                                       {{&pyramid, {3, 2, 1, 0, 6}}, 10},
                                                       {{&prism, {0, 1, 2, 4, 5, 6}}, 15},
                                                       {{&hexahedron, {4, 5, 6, 7, 0, 1, 2, 3}}, 30},
                                                       {{&hexahedron, {4, 5, 8, 7, 0, 1, 2, 3}}, 36}}) {
    const Mesh mesh = client::mesh_of(box, {element}, [](const client::FaceKey&) { return CLFFT_WALL; });
    EXPECT_DOUBLE_EQ(mesh.volumes[0], volume) << element.shape->name;
    // A normal points away from the corners that its face lacks.
    for (std::size_t face = 0; face < mesh.faces; ++face) {
      const std::string_view corners = element.shape->faces[face];
      const auto height = [&](std::size_t corner) {
        const client::Point& point = box[element.points[corner]];
        return std::inner_product(point.begin(), point.end(), &mesh.normals[3 * face], 0.0);
      };
      const char other = "01234567"[std::string_view("01234567").find_first_not_of(corners)];
      EXPECT_GT(height(corners[0] - '0'), height(other - '0')) << element.shape->name << ", face " << face;
    }
  }
}

// Powers of two change no rounding.
TEST(Euler, TakesTheSameStepsInAnyUnit) {
  for (Mesh mesh : {bump_mesh(side), mixed_mesh(side)}) {
    clfftEuler euler = flow_on(mesh, 20);
    euler.cfl = 0.8;
    euler.volumes = nullptr;
    const std::vector<float> state = Solver(euler, Pose::real).run();
    EXPECT_LT(client::state_difference(state, client::relax_on_host<double>(euler, 1)), 1e-5);
    for (double& component : mesh.normals) component *= 1024 * 1024;
    EXPECT_EQ(Solver(euler, Pose::real).run(), state);
  }
}

TEST(Euler, TakesADescriptorFromBeforeOtherCells) {
  const Mesh mesh = bump_mesh(side);
  clfftEuler old = flow_on(mesh, 5);
  const std::vector<float> expected = Solver(old, Pose::real).run();
  std::tie(old.size, old.faces, old.cfl) = std::tuple(offsetof(clfftEuler, faces), 99, 99);
  const OwnedPlan plan(clfftCreateEulerPlan, old);
  const cl::Buffer state = upload(std::vector<float>(expected.size())), status = upload(std::vector<cl_int>(2));
  require(run_operator(plan, {{state(), 0}, {status(), 0}}));
  EXPECT_EQ(download<float>(state), expected);
}

void check_free_stream(const Mesh& mesh) {
  clfftEuler euler = flow_on(mesh, 50);
  euler.angle = 0;
  std::vector<double> stream;
  for (std::size_t cell = 0; cell < mesh.cells(); ++cell) stream.insert(stream.end(), {1.4, 1.68, 0, 0, 3.508});
  EXPECT_LT(client::state_difference(Solver(euler, Pose::real).run(), stream), 2e-6);
}

TEST(Euler, KeepsTheFreeStream) {
  check_free_stream(bump_mesh(side, CLFFT_FAR_FIELD));
  check_free_stream(flat_mesh(side, false, CLFFT_FAR_FIELD));
  check_free_stream(mixed_mesh(side, CLFFT_FAR_FIELD));
}

TEST(Euler, AnyDivisionGivesTheSameBits) {
  const Mesh mesh = bump_mesh(side);
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    Solver whole(flow_on(mesh, 20), pose), parts(flow_on(mesh, 20), pose);
    parts.run(0, 1);
    const std::vector<float> halfway = parts.run(1, 9);
    EXPECT_EQ(parts.run(10), whole.run());
    EXPECT_EQ(download<float>(parts.history), download<float>(whole.history));

    clfftEuler rest = flow_on(mesh, 10);
    rest.givenState = CL_TRUE;
    Solver warm(rest, pose);
    warm.state = upload(halfway);
    warm.plan.run(machine().queue(), warm.state(), warm.status());
    EXPECT_EQ(download<float>(warm.state), download<float>(whole.state));
  }
}

TEST(Euler, StopsAtTheTolerance) {
  const Mesh mesh = bump_mesh(side);
  clfftEuler euler = flow_on(mesh, 400);
  euler.tolerance = 1e-3;
  Solver solver(euler, Pose::real);
  const std::vector<float> state = solver.run();
  const std::vector<float> history = download<float>(solver.history);
  const auto done =
      std::ranges::find_if(history, [](float residual) { return residual < 1e-3F; }) - history.begin() + 1;
  EXPECT_THAT(download<cl_int>(solver.status), ElementsAre(done, CLFFT_EULER_CONVERGED));
  EXPECT_EQ(history.at(done), -7);
  EXPECT_EQ(state, Solver(flow_on(mesh, done), Pose::real).run());
  EXPECT_EQ(state, solver.run(399));
}

TEST(Euler, ReportsTheIterationThatDiverges) {
  Mesh mesh = bump_mesh(side);
  for (double& volume : mesh.volumes) volume /= 300;
  for (const Pose pose : {Pose::real, Pose::gpu}) {
    Solver solver(flow_on(mesh, 60), pose);
    solver.run();
    const std::vector<cl_int> status = download<cl_int>(solver.status);
    ASSERT_THAT(status, ElementsAre(testing::Gt(1), CLFFT_EULER_DIVERGED));
    EXPECT_THAT(download<float>(solver.history).at(status[0] - 1), testing::IsNan());
    EXPECT_THAT(solver.run(0, status[0] - 1), testing::Each(testing::Not(testing::IsNan())));
    EXPECT_EQ(download<cl_int>(solver.status)[1], CLFFT_EULER_RUNNING);
  }
}

TEST(Euler, RefusesBadMeshesWithTheirPlace) {
  // Face 0 of cell 0 is face 3 of cell 1.
  const Mesh good =
      client::mesh_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}},
                      {{&client::shapes::tetrahedron, {0, 1, 2, 3}}, {&client::shapes::tetrahedron, {1, 2, 3, 4}}},
                      [](const client::FaceKey&) { return CLFFT_WALL; });
  const auto is_refused = [&](const auto& change, const char* cause) {
    Mesh mesh = good;
    clfftEuler euler = flow_on(mesh, 1);
    change(mesh, euler);
    clfftPlanHandle plan = 0;
    return refused(clfftCreateEulerPlan(&plan, machine().context(), &euler), CLFFT_INVALID_ARG_VALUE, {cause});
  };
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.neighbours[5] = 2; }, "face 1 of cell 1 has the neighbour 2"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.neighbours[2] = -3; }, "face 2 of cell 0 has the neighbour -3"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.neighbours[1] = 0; }, "the cell itself"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.neighbours[7] = CLFFT_WALL; }, "does not name it in return"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.normals[0] *= -1; }, "not the opposite"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.normals[17] = NAN; }, "face 1 of cell 1 is not finite"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.normals[17] = 1e30; }, "too large for this precision"));
  EXPECT_TRUE(is_refused([](Mesh& m, auto&) { m.volumes[1] = 0; }, "the volume of cell 1"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.cells = 0; }, "0 cells"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.faces = 2; }, "2 faces"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.faces = 7; }, "7 faces"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.cfl = -1; }, "Courant"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.mach = -1; }, "Mach"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.angle = INFINITY; }, "angle"));
  EXPECT_TRUE(is_refused([](Mesh&, auto& e) { e.tolerance = NAN; }, "tolerance"));
}

TEST_P(DrawnDevice, RelaxesAFlow) {
  const auto check = drawn_precision() == CLFFT_SINGLE ? check_against_host<float> : check_against_host<double>;
  expect_right_or_refused([&] { check(bump_mesh(dice.between(3, 7)), pose); });
}

class EulerPoses : public FullTest<Pose> {};

// Two meshes that do not touch, so that the renumbering has more than one part to find.
TEST_P(EulerPoses, AgreeWithPlainLoopsInBothPrecisions) {
  Mesh mesh = bump_mesh(4);
  const Mesh other = bump_mesh(3);
  for (const cl_int across : other.neighbours)
    mesh.neighbours.push_back(across < 0 ? across : across + static_cast<cl_int>(mesh.cells()));
  mesh.volumes.insert(mesh.volumes.end(), other.volumes.begin(), other.volumes.end());
  mesh.normals.insert(mesh.normals.end(), other.normals.begin(), other.normals.end());
  check_against_host<float>(mesh, GetParam());
  check_against_host<double>(bump_mesh(8), GetParam());
  check_against_host<double>(flat_mesh(20), GetParam());
  check_against_host<double>(mixed_mesh(4), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Full, EulerPoses, testing::ValuesIn(capable_poses));

}  // namespace
}  // namespace clfft::test

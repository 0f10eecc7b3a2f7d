#include "bench/operation.hpp"
#include "problems/mesh.hpp"
#include "references/euler.hpp"
#include "system/parallel.hpp"

namespace clfft::client::bench {
namespace {

// A supersonic flow over a bump, timed by the stage of its Runge-Kutta scheme.
class Cfd : public Operation {
 public:
  explicit Cfd(const Request& request) : Operation(request) {
    request.require_precision_and_size();
    while (side_ < longest_bump_side && bump_cells(side_) * stage_reals * sizeof(float) < request.bytes) ++side_;
    side_ = number_in(request.field(2, side_), 1, longest_bump_side, "the side");
    name += fmt::format(":{}", side_);
    peers = {"copy", "loops"};
    result_bytes = bump_cells(side_) * stage_reals / 2 * request.scalar_bytes();  // A copy moves each byte twice.
    warms_up = false;
    stages = 3 * iterations;
  }

  void set_up(Operands& operands) override {
    state_ = operands.output(result_bytes);
    status_ = operands.output(2 * sizeof(cl_int));
    mesh_ = bump_mesh(side_);
  }

  OperatorPlan plan(const Session& session) override {
    return {session, clfftCreateEulerPlan, flow(), buffers_of({state_, status_})};
  }

  void run_loops(unsigned threads) const override {
    with_precision(
        [&]<class Real>(Real) { std::ranges::copy(relax_on_host<Real>(flow(), threads), pointer_to<Real>(state_)); });
  }

  [[nodiscard]] double error() const override {
    const std::vector<double> expected = relax_on_host<double>(flow(), host_threads());
    return with_precision(
        [&]<class Real>(Real) { return state_difference(download<Real>(state_, expected.size()), expected); });
  }

 private:
  [[nodiscard]] clfftEuler flow() const {
    clfftEuler euler = mesh_.descriptor();
    std::tie(euler.precision, euler.mach, euler.iterations) = std::tuple(precision(), 1.2, iterations);
    return euler;
  }

  static constexpr std::size_t iterations = 20;
  static constexpr std::size_t stage_reals = 32;  // What the lightest stage reads and writes for a cell.
  std::size_t side_ = 1;
  Mesh mesh_;
  Array state_, status_;
};

const Registered<Operator> cfd_operator({.name = "cfd", .operations = one<Cfd>, .example = "cfd:f32:40", .place = 120});

}  // namespace
}  // namespace clfft::client::bench

#include "ops/cfd/solver.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ops/cfd/euler.cl.hpp"
#include "ops/kernels.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::cfd {
namespace {

constexpr double heat_ratio = 1.4;

// The mesh as euler.cl takes it: renumbered, with each part an array of its own.
template <class Real>
std::vector<std::byte> packed(const Mesh& mesh, Count padded) {
  const std::vector<std::int32_t> order = local_order(mesh);
  std::vector<std::int32_t> places(order.size());
  for (std::int32_t place = 0; place < std::ssize(order); ++place) places[order[place]] = place;

  constexpr Count normal_bytes = faces * sizeof(Real), neighbour_bytes = faces * sizeof(std::int32_t);
  std::vector<std::byte> bytes(padded * (3 * normal_bytes + neighbour_bytes + sizeof(Real) + sizeof(std::int32_t)));
  for (Count place = 0; place < std::ssize(order); ++place) {
    const Cell& cell = mesh[order[place]];
    std::byte* part = bytes.data();
    const auto put = [&](const auto& value) {
      std::memcpy(part + place * sizeof value, &value, sizeof value);
      part += padded * sizeof value;
    };
    // Faces are sorted by neighbour, so that consecutive cells load from the same cache lines with the same lane.
    std::array<std::pair<std::int32_t, int>, faces> sorted;
    for (int face = 0; face < faces; ++face)
      sorted[face] = {cell.neighbours[face] < 0 ? cell.neighbours[face] : places[cell.neighbours[face]], face};
    std::ranges::sort(sorted);
    for (int axis = 0; axis < 3; ++axis) {
      std::array<Real, faces> normals{};
      for (int i = 0; i < faces; ++i) normals[i] = static_cast<Real>(cell.normals[sorted[i].second][axis]);
      put(normals);
    }
    put(std::array{sorted[0].first, sorted[1].first, sorted[2].first, sorted[3].first});
    put(static_cast<Real>(0.5 / std::sqrt(cell.volume)));
    put(order[place]);
  }
  return bytes;
}

class Solver : public Baked {
 public:
  Solver(const Flow& flow, const Target& target)
      : flow_(&flow),
        cells_(std::ssize(flow.mesh)),
        padded_(round_up(cells_ + 1, 64)),
        threads_(threads_on(target.device)),
        group_cells_(target.device.is_cpu ? 1024 : threads_),
        groups_(ceil_div(cells_, group_cells_)) {
    const bool doubles = flow.precision == Precision::f64;
    Source source(target, flow.precision);
    source.define("CELLS", cells_).define("PADDED", fmt::format("{}L", padded_)).define("GROUPS", groups_);
    source.define("THREADS", threads_).define("GROUP_CELLS", group_cells_);
    source.define("GAMMA", fmt::format("{}{}", heat_ratio, doubles ? "" : "f"));
    source.define("CONVERT_REAL4", doubles ? "convert_double4" : "convert_float4").define("WALL", CLFFT_WALL);
    source.define("RUNNING", int{CLFFT_EULER_RUNNING}).define("CONVERGED", int{CLFFT_EULER_CONVERGED});
    source.define("DIVERGED", int{CLFFT_EULER_DIVERGED});
    source.add(cl_euler).add_to(program);
    for (int pass = 0; pass < passes; ++pass) kernels_[pass] = Kernel(program, kernel_names[pass], threads_, pass);
    mesh_ = program.add_table((doubles ? packed<double> : packed<float>)(flow.mesh, padded_));
    program.scratch_bytes = (padded_ * 3 * 6 + groups_) * real_bytes();
    program.description = fmt::format("stages: {} cells in breadth-first order, {} for each group of {}\n", cells_,
                                      group_cells_, threads_);
    for (const char* name : kernel_names) std::ranges::replace(program.pass_names.emplace_back(name), '_', ' ');
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Slot state = operand(0), status = operand(1), history = operand(2);
    const auto real = [&](double value) { return Scalar{value, flow_->precision}; };
    // With a density of gamma and a pressure of 1, the speed of sound is 1.
    const double momentum = heat_ratio * flow_->mach;
    const double energy = 1 / (heat_ratio - 1) + momentum * flow_->mach / 2;
    const Count from_state = flow_->given_state || operands.first_step > 0 ? 1 : 0;

    kernels_[load].launch(executor, ceil_div(cells_ + 1, group_cells_), mesh_, scratch, status, state,
                          operands.first_step, from_state, real(heat_ratio), real(momentum * std::cos(flow_->radians)),
                          real(momentum * std::sin(flow_->radians)), real(energy));
    for (Count iteration = operands.first_step; iteration < operands.end_step; ++iteration) {
      for (const Pass stage : {first_stage, second_stage, last_stage})
        kernels_[stage].launch(executor, groups_, mesh_, scratch, status);
      kernels_[judge].launch(executor, 1, scratch, status, history, iteration, real(flow_->tolerance));
    }
    kernels_[store].launch(executor, groups_, mesh_, scratch, state);
  }

 private:
  enum Pass : std::uint8_t { load, first_stage, second_stage, last_stage, judge, store, passes };
  static constexpr std::array kernel_names{"load", "first_stage", "second_stage", "last_stage", "judge", "store"};

  [[nodiscard]] Count real_bytes() const { return scalar_bytes(flow_->precision); }

  [[nodiscard]] Count threads_on(const DeviceInfo& device) const {
    const Count most = std::min({Count{256}, device.max_group_size, device.local_bytes / real_bytes()});
    return device.is_cpu ? 1 : floor_power_of_two(most);
  }

  const Flow* flow_;  // the operator's, which outlives this
  Count cells_, padded_, threads_, group_cells_, groups_;
  Slot mesh_;
  std::array<Kernel, passes> kernels_;
};

}  // namespace

std::unique_ptr<Baked> bake_solver(const Flow& flow, const Target& target) {
  return std::make_unique<Solver>(flow, target);
}

}  // namespace clfft::ops::cfd

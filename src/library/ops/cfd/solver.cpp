#include "ops/cfd/solver.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ops/cfd/euler.cl.hpp"
#include "ops/cfd/faces.cl.hpp"
#include "ops/cfd/layout.cl.hpp"
#include "ops/kernels.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::cfd {
namespace {

constexpr double heat_ratio = 1.4;

// A kernel takes a cell's first four faces together, and then the other two unless this stands for the fifth neighbour.
constexpr int first_faces = 4;
constexpr std::int32_t no_more_faces = -3;

bool has_more_faces(const Mesh& mesh) { return mesh.faces > first_faces; }
int axes_of(const Mesh& mesh) { return mesh.flat ? 2 : 3; }

struct Face {
  std::int32_t neighbour = CLFFT_WALL;
  Vector normal{};

  [[nodiscard]] bool is_filler() const { return neighbour == CLFFT_WALL && normal == Vector{}; }
};
using Faces = std::array<Face, CLFFT_EULER_MAX_FACES>;

// Sorted by neighbour, so that consecutive cells load from the same cache lines with the same lane.
Faces faces_of(const Mesh& mesh, Count cell, const std::vector<std::int32_t>& places) {
  Faces faces;
  auto end = faces.begin();
  for (Count i = 0; i < mesh.faces; ++i) {
    const std::int32_t across = mesh.neighbours_of(cell)[i];
    const Face face{across < 0 ? across : places[across], mesh.normals_of(cell)[i]};
    if (has_more_faces(mesh) && face.is_filler()) continue;
    const auto place = std::ranges::upper_bound(faces.begin(), end, face.neighbour, {}, &Face::neighbour);
    std::shift_right(place, ++end, 1);
    *place = face;
  }
  if (end - faces.begin() <= first_faces) faces[first_faces].neighbour = no_more_faces;
  return faces;
}

// The mesh as layout.cl describes it: renumbered, with each part an array of its own.
template <class Real>
std::vector<std::byte> packed(const Mesh& mesh, Count padded) {
  const std::vector<std::int32_t> order = local_order(mesh);
  std::vector<std::int32_t> places(order.size());
  for (std::int32_t place = 0; place < std::ssize(order); ++place) places[order[place]] = place;

  const Count stored_faces = has_more_faces(mesh) ? CLFFT_EULER_MAX_FACES : first_faces;
  const Count face_bytes = axes_of(mesh) * sizeof(Real) + sizeof(std::int32_t);
  std::vector<std::byte> bytes(padded * (stored_faces * face_bytes + sizeof(Real) + sizeof(std::int32_t)));
  for (Count place = 0; place < std::ssize(order); ++place) {
    std::byte* part = bytes.data();
    const auto put = [&](Count count, const auto& value_at) {
      for (Count i = 0; i < count; ++i) {
        const auto value = value_at(i);
        std::memcpy(part + (place * count + i) * sizeof value, &value, sizeof value);
      }
      part += padded * count * sizeof value_at(0);
    };
    const auto put_faces = [&](const Face* first, Count count) {
      for (int axis = 0; axis < axes_of(mesh); ++axis)
        put(count, [&](Count i) { return static_cast<Real>(first[i].normal[axis]); });
      put(count, [&](Count i) { return first[i].neighbour; });
    };
    const Faces faces = faces_of(mesh, order[place], places);
    put_faces(faces.data(), first_faces);
    put(1, [&](Count) { return static_cast<Real>(mesh.step_scales[order[place]]); });
    put(1, [&](Count) { return order[place]; });
    put_faces(&faces[first_faces], stored_faces - first_faces);
  }
  return bytes;
}

class Solver : public Baked {
 public:
  Solver(const Flow& flow, const Target& target)
      : flow_(&flow),
        cells_(flow.mesh.cells()),
        padded_(round_up(cells_ + 1, 64)),
        threads_(threads_on(target.device)),
        group_cells_(target.device.is_cpu ? 1024 : threads_),
        groups_(ceil_div(cells_, group_cells_)) {
    const bool doubles = flow.precision == Precision::f64;
    Source source(target, flow.precision);
    source.define("CELLS", cells_).define("PADDED", fmt::format("{}L", padded_)).define("GROUPS", groups_);
    source.define("THREADS", threads_).define("GROUP_CELLS", group_cells_);
    source.define("GAMMA", fmt::format("{}{}", heat_ratio, doubles ? "" : "f"));
    source.define("CONVERT_REAL", doubles ? "convert_double" : "convert_float").define("WALL", CLFFT_WALL);
    source.define("RUNNING", int{CLFFT_EULER_RUNNING}).define("CONVERGED", int{CLFFT_EULER_CONVERGED});
    source.define("DIVERGED", int{CLFFT_EULER_DIVERGED});
    source.define("AXES", axes_of(flow.mesh)).define("MORE_FACES", has_more_faces(flow.mesh));
    source.define("NO_MORE_FACES", no_more_faces).add(cl_layout).define("LANES", first_faces).add(cl_faces);
    if (has_more_faces(flow.mesh)) source.define("LANES", CLFFT_EULER_MAX_FACES - first_faces).add(cl_faces);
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

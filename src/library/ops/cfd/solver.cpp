#include "ops/cfd/solver.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "ops/cfd/euler.cl.hpp"
#include "ops/kernels.hpp"
#include "ops/sizes.hpp"
#include "runtime/error.hpp"

namespace clfft::ops::cfd {
namespace {

constexpr double heat_ratio = 1.4;

// The mesh as euler.cl takes it: renumbered, with each part an array of its own.
template <class Real>
std::vector<std::byte> packed(const Mesh& mesh, Count padded) {
  const std::vector<cl_int> order = local_order(mesh);
  std::vector<cl_int> places(order.size());
  for (cl_int place = 0; place < std::ssize(order); ++place) places[order[place]] = place;

  constexpr Count normal_bytes = faces * sizeof(Real), neighbour_bytes = faces * sizeof(cl_int);
  std::vector<std::byte> bytes(padded * (3 * normal_bytes + neighbour_bytes + sizeof(Real) + sizeof(cl_int)));
  for (Count place = 0; place < std::ssize(order); ++place) {
    const Cell& cell = mesh[order[place]];
    std::byte* part = bytes.data();
    const auto put = [&](const auto& value) {
      std::memcpy(part + place * sizeof value, &value, sizeof value);
      part += padded * sizeof value;
    };
    // Faces are sorted by neighbour, so that consecutive cells load from the same cache lines with the same lane.
    std::array<std::pair<cl_int, int>, faces> sorted;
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

class Solver : public Executable {
 public:
  Solver(const Flow& flow, const Target& target)
      : flow_(&flow),
        cells_(std::ssize(flow.mesh)),
        padded_(fft::round_up(cells_ + 1, 64)),
        threads_(threads_on(target.device.info)),
        group_cells_(target.device.info.is_cpu ? 1024 : threads_),
        groups_(fft::ceil_div(cells_, group_cells_)) {
    const bool doubles = flow.precision == Precision::f64;
    Source source(target, flow.precision);
    source.define("CELLS", cells_).define("PADDED", fmt::format("{}L", padded_)).define("GROUPS", groups_);
    source.define("THREADS", threads_).define("GROUP_CELLS", group_cells_);
    source.define("GAMMA", fmt::format("{}{}", heat_ratio, doubles ? "" : "f"));
    source.define("CONVERT_REAL4", doubles ? "convert_double4" : "convert_float4").define("WALL", CLFFT_WALL);
    source.define("RUNNING", int{CLFFT_EULER_RUNNING}).define("CONVERGED", int{CLFFT_EULER_CONVERGED});
    source.define("DIVERGED", int{CLFFT_EULER_DIVERGED});
    const cl::Program program = source.add(cl_euler).build();
    for (int pass = 0; pass < passes; ++pass) kernels_[pass] = Kernel(program, kernel_names[pass], threads_, pass);
    if (fits(target.device)) upload_mesh(target.device);
  }

  [[nodiscard]] bool fits(const runtime::Device& device) const {
    return threads_ == 1 || std::ranges::all_of(kernels_, [&](const Kernel& kernel) { return kernel.fits(device); });
  }

  void enqueue(runtime::Chain& chain, const Operands& operands) override {
    const runtime::BufferAt &state = operands.buffers[0], &status = operands.buffers[1], &history = operands.buffers[2];
    const runtime::BufferAt& scratch = operands.scratch;
    const auto real = [&](double value) { return Scalar{value, flow_->precision}; };
    // With a density of gamma and a pressure of 1, the speed of sound is 1.
    const double momentum = heat_ratio * flow_->mach;
    const double energy = 1 / (heat_ratio - 1) + momentum * flow_->mach / 2;
    const Count from_state = flow_->given_state || operands.first_step > 0 ? 1 : 0;

    kernels_[load].launch(chain, fft::ceil_div(cells_ + 1, group_cells_), mesh_, scratch, status, state,
                          operands.first_step, from_state, real(heat_ratio), real(momentum * std::cos(flow_->radians)),
                          real(momentum * std::sin(flow_->radians)), real(energy));
    for (Count iteration = operands.first_step; iteration < operands.end_step; ++iteration) {
      for (const Pass stage : {first_stage, second_stage, last_stage})
        kernels_[stage].launch(chain, groups_, mesh_, scratch, status);
      kernels_[judge].launch(chain, 1, scratch, status, history, iteration, real(flow_->tolerance));
    }
    kernels_[store].launch(chain, groups_, mesh_, scratch, state);
  }

  [[nodiscard]] Count scratch_bytes() const override { return (padded_ * 3 * 6 + groups_) * real_bytes(); }

  [[nodiscard]] std::vector<std::string> pass_names() const override {
    std::vector<std::string> names(kernel_names.begin(), kernel_names.end());
    for (std::string& name : names) std::ranges::replace(name, '_', ' ');
    return names;
  }

  [[nodiscard]] std::string description() const override {
    return fmt::format("stages: {} cells in breadth-first order, {} for each group of {}\n", cells_, group_cells_,
                       threads_);
  }

 private:
  enum Pass : std::uint8_t { load, first_stage, second_stage, last_stage, judge, store, passes };
  static constexpr std::array kernel_names{"load", "first_stage", "second_stage", "last_stage", "judge", "store"};

  [[nodiscard]] Count real_bytes() const { return fft::scalar_bytes(flow_->precision); }

  [[nodiscard]] Count threads_on(const runtime::DeviceInfo& device) const {
    const Count most = std::min({Count{256}, device.max_group_size, device.local_bytes / real_bytes()});
    return device.is_cpu ? 1 : floor_power_of_two(most);
  }

  void upload_mesh(const runtime::Device& device) {
    std::vector<std::byte> bytes =
        (flow_->precision == Precision::f64 ? packed<double> : packed<float>)(flow_->mesh, padded_);
    if (std::ssize(bytes) > device.info.max_buffer_bytes)
      throw runtime::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                           "the mesh takes {} bytes, and the device's largest buffer holds {}", bytes.size(),
                           device.info.max_buffer_bytes);
    mesh_.memory = cl::Buffer(device.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data());
  }

  const Flow* flow_;  // the operator's, which outlives this
  Count cells_, padded_, threads_, group_cells_, groups_;
  runtime::BufferAt mesh_;
  std::array<Kernel, passes> kernels_;
};

}  // namespace

std::unique_ptr<Executable> bake_solver(const Flow& flow, const Target& target) {
  return baked_to_fit<Solver>(flow, target);
}

}  // namespace clfft::ops::cfd

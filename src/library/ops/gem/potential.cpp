#include <algorithm>
#include <cmath>

#include "ops/gem/gem.cl.hpp"
#include "ops/gem/gem_cpu.cl.hpp"
#include "ops/gem/gem_gpu.cl.hpp"
#include "ops/kernels.hpp"
#include "ops/matrix.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::gem {
namespace {

constexpr double layer = 2;  // angstroms around the molecule, which no ion enters

// An atom adds its charge times scale * influence + shift, where gem.cl has the influence.
struct Field {
  Precision precision;
  Count atoms, vertices;
  double projection, kappa, scale, shift;
};

double finite_from_zero(double value, const char* what) {
  if (value < 0 || !std::isfinite(value))
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is {}, and must be a finite number from 0 up", what, value);
  return value;
}

// The formula of docs/operators/gem.md, with all that is the same for every pair taken out of the sum.
Field field_of(const clfftPotential& given) {
  const double inside = given.inside == 0 ? 1 : finite_from_zero(given.inside, "the dielectric constant inside");
  const double outside = given.outside == 0 ? 80 : finite_from_zero(given.outside, "the dielectric constant outside");
  const double h = finite_from_zero(given.projection, "the projection");
  const double kappa = 0.316 * std::sqrt(finite_from_zero(given.salinity, "the salinity"));
  const double size = finite_from_zero(given.moleculeSize, "the molecule's size");
  if (size == 0 && (h > 0 || kappa > 0))
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "a salinity or a projection needs the molecule's size, which clfftMeasureMolecule gives");

  constexpr double a = 0.571412, coulomb = 332;
  const double b = a * (1 - inside / outside), g = coulomb / (outside + a * inside);
  const double damping = 1 + kappa * (size + layer), over_r = h > 0 ? 1 / (size + h) : 0;
  const double shift = h > layer ? -std::exp(kappa * (layer - h)) * over_r / damping : kappa / damping - over_r;
  return {.precision = precision_of(given.precision),
          .atoms = size_of(given.atomCount, "the number of atoms"),
          .vertices = size_of(given.vertexCount, "the number of vertices"),
          .projection = h,
          .kappa = kappa,
          .scale = g * (1 + a),
          .shift = g * b * shift};
}

// How the pairs are cut into groups and launches.
struct Tiling {
  Tiling(const Field& field, const DeviceInfo& device) {
    const Count bytes = scalar_bytes(field.precision);
    if (!device.is_cpu)
      threads = floor_power_of_two(std::min({Count{128}, device.max_group_size, device.local_bytes / (4 * bytes)}));
    block = device.is_cpu ? 64 : 4 * threads;
    const Count blocks = ceil_div(field.vertices, block);

    // A launch takes well under a second even on a small GPU with few units for doubles. It has enough groups that the
    // last ones leave little of the device idle, and few vertices still make that many.
    constexpr Count groups_for_unit = 64, least_slice = 128;
    const Count pairs_for_unit = (Count{1} << 27) / (bytes == 4 ? 1 : 8) / (field.kappa > 0 ? 4 : 1);
    const Count most_slice = std::clamp<Count>(pairs_for_unit / groups_for_unit / block, least_slice, 4096);
    const Count wanted_slices = ceil_div(groups_for_unit * device.compute_units, blocks);
    slice_atoms =
        round_up(even_part(field.atoms, std::min(most_slice, ceil_div(field.atoms, wanted_slices))), least_slice);
    const Count groups = std::min(device.compute_units * pairs_for_unit / (block * most_slice),
                                  std::max<Count>(1, device.max_buffer_bytes / (block * bytes)));
    launch_slices = std::min({ceil_div(field.atoms, slice_atoms), groups, Count{256}});
    launch_vertices = block * even_part(blocks, groups / launch_slices);
  }

  Count threads = 1, block;  // of a group: its work-items and its vertices
  Count slice_atoms, launch_slices, launch_vertices;
};

class BakedPotential : public Baked {
 public:
  BakedPotential(const Field& field, const Target& target)
      : field_(field), tiling_(field, target.device), adders_(std::min<Count>(128, target.device.max_group_size)) {
    const DeviceInfo& device = target.device;
    const Count bytes = scalar_bytes(field.precision), width = std::clamp<Count>(device.vector_bytes / bytes, 2, 16);
    Source source(target, field.precision);
    source.define("THREADS", tiling_.threads).define("BLOCK", tiling_.block).define("ADDERS", adders_);
    source.define("SALTY", field.kappa > 0).define("AMONG_IONS", field.kappa > 0 && field.projection > layer);
    source.define("FLUSHING_RSQRT", device.has_ptx && !device.is_cpu && field.precision == Precision::f32);
    if (device.is_cpu) {
      source.define("WIDTH", width).define("lanes", fmt::format("real{}", width));
      source.define("LOAD_LANES", fmt::format("vload{}", width)).define("STORE_LANES", fmt::format("vstore{}", width));
    } else {
      source.define("lanes", "real");
    }
    source.add(cl_gem).add(device.is_cpu ? cl_gem_cpu : cl_gem_gpu).add_to(program);
    sum_slice_ = Kernel(program, "sum_slice", tiling_.threads, 0);
    add_slices_ = Kernel(program, "add_slices", adders_, 1);
    program.pass_names = {"sum", "add slices"};
    program.scratch_bytes = tiling_.launch_slices * tiling_.launch_vertices * bytes;
    program.description = fmt::format(
        "sum: {} vertices and {} atoms for each group of {}; {} vertices and {} slices in a launch\n", tiling_.block,
        tiling_.slice_atoms, tiling_.threads, tiling_.launch_vertices, tiling_.launch_slices);
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Slot atoms = operand(0), vertices = operand(1), potentials = operand(2);
    const auto real = [&](double value) { return Scalar{value, field_.precision}; };
    const Count launch_atoms = tiling_.launch_slices * tiling_.slice_atoms;
    for (Count vertex = operands.first_step; vertex < operands.end_step; vertex += tiling_.launch_vertices) {
      const Count count = std::min(tiling_.launch_vertices, operands.end_step - vertex);
      for (Count atom = 0; atom < field_.atoms; atom += launch_atoms) {
        const Count end = std::min(atom + launch_atoms, field_.atoms);
        const Count slices = ceil_div(end - atom, tiling_.slice_atoms);
        sum_slice_.launch(executor, slices * ceil_div(count, tiling_.block), atoms, vertices, scratch, atom, end,
                          tiling_.slice_atoms, vertex, count, real(field_.projection), real(layer), real(field_.kappa),
                          real(field_.scale), real(field_.shift));
        add_slices_.launch(executor, ceil_div(count, adders_), scratch, potentials, slices, vertex, count, atom);
      }
    }
  }

 private:
  Field field_;
  Tiling tiling_;
  Count adders_;
  Kernel sum_slice_, add_slices_;
};

class Potential : public Operator {
 public:
  explicit Potential(const clfftPotential& given) : field_(field_of(given)) {}

  [[nodiscard]] const char* name() const override { return "gem"; }
  [[nodiscard]] bool needs_double() const override { return field_.precision == Precision::f64; }
  [[nodiscard]] Count step_count() const override { return field_.vertices; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(field_.precision);
    return {{"the buffer of atoms", field_.atoms, 4 * bytes},
            {"the buffer of vertices", 6 * field_.vertices, bytes},
            {"the buffer of potentials", field_.vertices, bytes, Need::Use::plain, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedPotential>(field_, target);
  }

 private:
  Field field_;
};

}  // namespace
}  // namespace clfft::ops::gem

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftPotential& given, const ArrayReader& /*reader*/) {
  return std::make_shared<gem::Potential>(given);
}

}  // namespace clfft::ops

#include "ops/srad/diffusion.hpp"

#include <algorithm>

#include "ops/kernels.hpp"
#include "ops/sizes.hpp"
#include "ops/srad/srad.cl.hpp"
#include "ops/srad/srad_cpu.cl.hpp"
#include "ops/srad/srad_gpu.cl.hpp"

namespace clfft::ops::srad {
namespace {

constexpr Count moment_reals = 3;

// A work-item takes `rows` by `columns` pixels, and `across` of them span the image.
struct Tiling {
  Count threads, lanes, rows, columns, across = 0;
};

Tiling tiling_of(const Diffusion& diffusion, const DeviceInfo& device) {
  const Count scalar = scalar_bytes(diffusion.precision), room = device.local_bytes / scalar;
  const Matrix& images = diffusion.images;
  Tiling tiling{floor_power_of_two(std::min({Count{128}, device.max_group_size, room / moment_reals})), 4, 32, 4};
  if (device.is_cpu) {
    const Count lanes = floor_power_of_two(std::clamp<Count>(device.vector_bytes / scalar, 2, 16));
    const Count widest = floor_power_of_two(std::min<Count>(4096, room / 3));
    tiling = {1, lanes, 64, round_up(even_part(images.columns, widest), lanes)};
  }
  tiling.across = ceil_div(images.columns, tiling.columns);
  // Each work-item reads three rows more than it writes, so they are shortened only to keep the device busy.
  const Count enough = device.compute_units * (device.is_cpu ? 4 : 1024);
  while (tiling.rows > 4 && diffusion.batch * tiling.across * ceil_div(images.rows, tiling.rows) < enough)
    tiling.rows /= 2;
  return tiling;
}

class BakedDiffusion : public Baked {
 public:
  BakedDiffusion(const Diffusion& diffusion, const Target& target)
      : diffusion_(diffusion), hooked_(target.pre.has_value()) {
    const auto& [precision, images, batch, lambda, region_rows, region_columns] = diffusion;
    const Tiling tiling = tiling_of(diffusion, target.device);
    const auto groups_before = [&](Count row) {
      return ceil_div(ceil_div(row, tiling.rows) * tiling.across, tiling.threads);
    };
    const Count first_region_group = region_rows.first / tiling.rows * tiling.across / tiling.threads;
    groups_ = groups_before(images.rows);
    region_groups_ = groups_before(region_rows.end) - first_region_group;

    Source source(target, precision);
    source.define("ROWS", images.rows).define("COLUMNS", images.columns);
    source.define("REGION_TOP", region_rows.first).define("REGION_BOTTOM", region_rows.end);
    source.define("REGION_LEFT", region_columns.first).define("REGION_RIGHT", region_columns.end);
    source.define("THREADS", tiling.threads).define("STRIP", tiling.rows).define("WIDTH", tiling.columns);
    source.define("ACROSS", tiling.across).define("GROUPS", groups_);
    source.define("FIRST_REGION_GROUP", first_region_group).define("REGION_GROUPS", region_groups_);
    source.define("LANES", tiling.lanes).define("lanes", fmt::format("real{}", tiling.lanes));
    source.define("VLOAD", fmt::format("vload{}", tiling.lanes));
    source.define("VSTORE", fmt::format("vstore{}", tiling.lanes));
    source.add(cl_srad).add(target.device.is_cpu ? cl_srad_cpu : cl_srad_gpu).add_to(program);
    load_ = Kernel(program, "clfft_load", tiling.threads, 0);
    measure_ = Kernel(program, "clfft_measure", tiling.threads, 1);
    diffuse_ = Kernel(program, "clfft_diffuse", tiling.threads, 2);
    program.pass_names = {"load", "measure", "diffuse"};

    const Count scalar = scalar_bytes(precision), leading = round_up(images.columns, 4);
    spare_ = {scratch, leading, images.rows * leading};
    moments_ = scratch + batch * spare_.distance * scalar;
    speckle_ = moments_ + batch * region_groups_ * moment_reals * scalar;
    program.scratch_bytes = speckle_.offset + batch * scalar;
    program.description = fmt::format("diffuse: {} x {} pixels for each work-item, in groups of {}\n", tiling.rows,
                                      tiling.columns, tiling.threads);
  }

  // Iterations go back and forth between the output and a spare image, in the order that ends in the output.
  void enqueue(Executor& executor, const Operands& operands) override {
    const Count batch = diffusion_.batch, steps = operands.end_step - operands.first_step;
    const Images input = given(0), output = given(1);
    const auto holder = [&](Count steps_left) { return steps_left % 2 == 0 ? output : spare_; };

    const bool starts = operands.first_step == 0, hooked = starts && hooked_;
    const bool in_place = !starts || operands.buffers[0].starts_with(operands.buffers[1]);
    const bool copies = hooked || (in_place && steps % 2 != 0);
    Images from = starts ? input : output;
    const Images copy = holder(steps);
    load_.launch(executor, batch * (copies ? groups_ : region_groups_), from.slot, from.leading, from.distance,
                 copy.slot, copy.leading, copy.distance, moments_, Count{hooked ? 1 : 0}, Count{copies ? 1 : 0},
                 Userdata{operands});
    if (copies) from = copy;
    for (Count left = steps - 1; left >= 0; --left) {
      const Images to = holder(left);
      measure_.launch(executor, batch, moments_, speckle_);
      diffuse_.launch(executor, batch * groups_, from.slot, from.leading, from.distance, to.slot, to.leading,
                      to.distance, moments_, speckle_, Scalar{diffusion_.lambda / 4, diffusion_.precision});
      from = to;
    }
  }

 private:
  struct Images {
    Slot slot;
    Count leading = 0, distance = 0;
  };

  [[nodiscard]] Images given(int index) const {
    return {operand(index), diffusion_.images.row_stride, diffusion_.images.distance};
  }

  Diffusion diffusion_;
  bool hooked_;
  Count groups_ = 0, region_groups_ = 0;  // of one image
  Images spare_;
  Slot moments_, speckle_;
  Kernel load_, measure_, diffuse_;
};

}  // namespace

std::unique_ptr<Baked> bake_diffusion(const Diffusion& diffusion, const Target& target) {
  return std::make_unique<BakedDiffusion>(diffusion, target);
}

}  // namespace clfft::ops::srad

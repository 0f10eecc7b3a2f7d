// The filter that sums a small window in a GPU's registers.
#include <algorithm>

#include "ops/sizes.hpp"
#include "ops/stencil/filter.hpp"
#include "ops/stencil/patches_gpu.cl.hpp"

namespace clfft::ops {
namespace {

// Upper bounds. A group is several patches tall, so that they share the rows between them in the nearest cache.
constexpr Count patch_rows = 4, group_patches = 128, group_across = 32;

Count patch_columns(const FilterShape& shape) { return 16 / scalar_bytes(shape.precision); }

class PatchFilter : public Filter {
 public:
  PatchFilter(const FilterShape& shape, const Target& target, Program& program) : weighted_(shape.weighted) {
    const Count columns = patch_columns(shape), rows = std::min(patch_rows, shape.rows);
    const Count most_threads = floor_power_of_two(std::min(group_patches, target.device.max_group_size));
    const Count all_across = ceil_power_of_two(shape.columns / columns);
    const Count tall = std::min(most_threads / std::min({all_across, group_across, most_threads}),
                                ceil_power_of_two(ceil_div(shape.rows, rows)));
    const Count wide = std::min(all_across, most_threads / tall);
    const Count down = ceil_div(shape.rows, tall * rows), across = ceil_div(shape.columns, wide * columns);
    groups_ = shape.batch * down * across;

    Source source = filter_source(shape, target);
    source.define("RADIUS_Y", shape.radius_y).define("RADIUS_X", shape.radius_x).define("WEIGHTED", weighted_);
    source.define("PATCH_ROWS", rows).define("WIDE", wide).define("THREADS", tall * wide);
    source.define("DOWN", down).define("ACROSS", across).define("PATCH_COLUMNS", columns);
    source.add(cl_patches_gpu).add_to(program);
    kernel_ = Kernel(program, "clfft_patches", tall * wide, static_cast<int>(program.pass_names.size()));
    program.pass_names.emplace_back("direct sums");
    program.description +=
        fmt::format("direct sums: patches of {} x {} in registers, {} x {} in a group\n", rows, columns, tall, wide);
  }

  void enqueue(Executor& executor, const Images& in, const Images& out, const Operands& /*operands*/) override {
    kernel_.launch(executor, groups_, in.buffer, in.leading, in.distance, in.hooked, out.buffer, out.leading,
                   out.distance, out.hooked, weighted_ ? operand(2) : Slot{});
  }

 private:
  bool weighted_;
  Count groups_ = 0;
  Kernel kernel_;
};

}  // namespace

bool patches_suit(const FilterShape& shape, const Target& target) {
  constexpr Count most_radius = 2;
  return !target.device.is_cpu && !target.pre && !target.post &&
         std::max(shape.radius_y, shape.radius_x) <= most_radius && shape.common_pitch % patch_columns(shape) == 0;
}

std::unique_ptr<Filter> patch_filter(const FilterShape& shape, const Target& target, Program& program) {
  return std::make_unique<PatchFilter>(shape, target, program);
}

}  // namespace clfft::ops

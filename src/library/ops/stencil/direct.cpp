// The filter that sums every tap of every window.
#include <algorithm>

#include "ops/sizes.hpp"
#include "ops/stencil/direct_cpu.cl.hpp"
#include "ops/stencil/direct_gpu.cl.hpp"
#include "ops/stencil/filter.hpp"
#include "ops/stencil/stencil_lines.cl.hpp"

namespace clfft::ops {
namespace {

// Upper bounds. Small images and small local memories get less.
struct Limits {
  Count threads;
  Count run;  // pixels of a work-item on a GPU, and vectors on a CPU
  Count rows, columns;
  Count piece_y, piece_x;
};
constexpr Limits gpu_limits{.threads = 256, .run = 16, .rows = 0, .columns = 128, .piece_y = 11, .piece_x = 33};
constexpr Limits cpu_limits{.threads = 1, .run = 4, .rows = 64, .columns = 1024, .piece_y = 31, .piece_x = 255};
constexpr Count gpu_reads_in_flight = 24;

struct Tiling : Limits {
  Count local_pixels = 0;
};

Tiling tiling_within(const Limits& limits, const FilterShape& shape, const DeviceInfo& device) {
  Tiling tiling{limits};
  tiling.piece_y = even_part(2 * shape.radius_y + 1, limits.piece_y);
  tiling.piece_x = even_part(2 * shape.radius_x + 1, limits.piece_x);
  if (device.is_cpu) {
    const Count lanes = lanes_of(shape, device);
    tiling.run = std::min(limits.run, ceil_div(shape.columns, lanes));
    tiling.rows = std::min(limits.rows, shape.rows);
    tiling.columns = round_up(even_part(shape.columns, limits.columns), tiling.run * lanes);
    tiling.local_pixels = tiling.piece_y * (tiling.columns + tiling.piece_x + lanes) + tiling.rows * tiling.columns;
    return tiling;
  }
  const Count threads = floor_power_of_two(std::min(limits.threads, device.max_group_size));
  const Count width = ceil_power_of_two(shape.columns);
  tiling.run = even_part(shape.rows, limits.run);
  const Count runs = std::min(threads / std::min({width, limits.columns, threads}),
                              ceil_power_of_two(ceil_div(shape.rows, tiling.run)));
  tiling.rows = runs * tiling.run;
  tiling.columns = std::min(width, threads / runs);
  tiling.threads = runs * tiling.columns;
  tiling.local_pixels = (tiling.rows + tiling.piece_y - 1) * (tiling.columns + tiling.piece_x - 1);
  return tiling;
}

Tiling tiling_of(const FilterShape& shape, const DeviceInfo& device) {
  for (Limits limits = device.is_cpu ? cpu_limits : gpu_limits;;) {
    const Tiling tiling = tiling_within(limits, shape, device);
    if (tiling.local_pixels * scalar_bytes(shape.precision) <= device.local_bytes || limits.columns == 1) return tiling;
    for (Count* limit : {&limits.threads, &limits.run, &limits.rows, &limits.columns, &limits.piece_y, &limits.piece_x})
      *limit = ceil_div(*limit, 2);
  }
}

class DirectFilter : public Filter {
 public:
  DirectFilter(const FilterShape& shape, const Target& target, Program& program)
      : weighted_(shape.weighted), tiling_(tiling_of(shape, target.device)) {
    const Count down = ceil_div(shape.rows, tiling_.rows);
    const Count across = ceil_div(shape.columns, tiling_.columns);
    groups_ = shape.batch * down * across;

    Source source = filter_source(shape, target);
    source.define("TAPS_Y", 2 * shape.radius_y + 1).define("TAPS_X", 2 * shape.radius_x + 1);
    source.define("PIECE_Y", tiling_.piece_y).define("PIECE_X", tiling_.piece_x).define("WEIGHTED", weighted_);
    source.define("TILE_ROWS", tiling_.rows).define("TILE_COLUMNS", tiling_.columns).define("RUN", tiling_.run);
    source.define("DOWN", down).define("ACROSS", across).define("THREADS", tiling_.threads);
    if (target.device.is_cpu)
      source.add(cl_stencil_lines).add(cl_direct_cpu);
    else
      source.define("IN_FLIGHT", gpu_reads_in_flight).add(cl_direct_gpu);
    source.add_to(program);
    kernel_ = Kernel(program, "clfft_direct", tiling_.threads, static_cast<int>(program.pass_names.size()));
    program.pass_names.emplace_back("direct sums");
    program.description +=
        fmt::format("direct sums: tiles of {} x {} for {} work-items, {} x {} taps at a time\n", tiling_.rows,
                    tiling_.columns, tiling_.threads, tiling_.piece_y, tiling_.piece_x);
  }

  void enqueue(Executor& executor, const Images& in, const Images& out, const Operands& operands) override {
    kernel_.launch(executor, groups_, in.buffer, in.leading, in.distance, in.hooked, out.buffer, out.leading,
                   out.distance, out.hooked, weighted_ ? operand(2) : Slot{}, Userdata{operands});
  }

 private:
  bool weighted_;
  Tiling tiling_;
  Count groups_ = 0;
  Kernel kernel_;
};

}  // namespace

std::unique_ptr<Filter> direct_filter(const FilterShape& shape, const Target& target, Program& program) {
  return std::make_unique<DirectFilter>(shape, target, program);
}

}  // namespace clfft::ops

// The filter for equal weights, at a cost that does not depend on the radius. box_shared.cl gives the method.
#include <algorithm>
#include <array>
#include <limits>

#include "ops/stencil/box_cpu.cl.hpp"
#include "ops/stencil/box_gpu.cl.hpp"
#include "ops/stencil/box_shared.cl.hpp"
#include "ops/stencil/box_tiling.hpp"
#include "ops/stencil/stencil_lines.cl.hpp"

namespace clfft::ops {
namespace {

constexpr Count small_kernel_threads = 64;
constexpr Count gpu_row_pixels_in_flight = 16;

class BoxFilter : public Filter {
 public:
  BoxFilter(const FilterShape& shape, const Target& target, Program& program)
      : shape_(shape),
        columns_(column_tiling(shape, target.device)),
        rows_(row_tiling(shape, target.device).value()),
        small_threads_(std::min(small_kernel_threads, target.device.max_group_size)) {
    source(target).add_to(program);
    const auto launch_of = [&](const char* name, Count work_items, Count threads) {
      program.pass_names.push_back(fmt::format("box {}{}", name, shape.transposed ? ", transposed" : ""));
      return Launch{
          {program, fmt::format("clfft_box_{}", name), threads, static_cast<int>(program.pass_names.size()) - 1},
          ceil_div(work_items, threads)};
    };
    const Count vectors = columns_.pitch / lanes_of(shape, target.device);
    if (columns_.window.excess > 0) sum_rims_ = launch_of("rims", shape.batch * shape.columns, small_threads_);
    sum_columns_ = launch_of("columns", shape.batch * columns_.walks * columns_.chunks * strips(), columns_.threads);
    if (columns_.has_middles())
      sum_middles_ = launch_of("middles", shape.batch * columns_.periods * vectors, small_threads_);
    const Count row_groups = ceil_div(shape.batch * shape.rows, rows_.lines) * rows_.segments;
    sum_rows_ = launch_of("rows", row_groups * rows_.threads, rows_.threads);
    program.description += fmt::format(
        "box{}: columns in {} chunks of {} rows, {} periods at a time; rows in {} segments of {}, {} for {} "
        "work-items\n",
        shape_.transposed ? ", transposed" : "", columns_.chunks, columns_.chunk_rows, columns_.walk, rows_.segments,
        rows_.segment, rows_.lines, rows_.threads);
  }

  void enqueue(Executor& executor, const Images& in, const Images& out, const Operands& operands) override {
    for (Launch* reader : {&sum_rims_, &sum_columns_})
      reader->kernel.launch(executor, reader->groups, in.buffer, in.leading, in.distance, in.hooked, scratch,
                            Userdata{operands});
    sum_middles_.kernel.launch(executor, sum_middles_.groups, scratch);
    sum_rows_.kernel.launch(executor, sum_rows_.groups, scratch, out.buffer, out.leading, out.distance, out.hooked,
                            Userdata{operands});
  }

  [[nodiscard]] Count scratch_bytes() const override {
    const Count pixels = shape_.batch * scratch_rows() * columns_.pitch;
    return round_up(pixels * scalar_bytes(shape_.precision), scratch_line_bytes);
  }

 private:
  struct Launch {
    Kernel kernel;
    Count groups = 0;  // none where the kernel is not needed
  };

  [[nodiscard]] Count strips() const { return ceil_div(columns_.pitch, columns_.strip); }

  // The ends, then the totals of one period more than have middles, then the rims.
  [[nodiscard]] Count scratch_rows() const {
    return shape_.rows + (columns_.has_middles() ? (2 * columns_.periods + 1) * columns_.chunks + 1 : 0);
  }

  [[nodiscard]] Source source(const Target& target) const {
    const bool few_lines = shape_.batch * shape_.rows <= std::numeric_limits<std::int32_t>::max();
    Source source = filter_source(shape_, target);
    source.define("RADIUS_Y", columns_.window.radius).define("EXCESS_Y", columns_.window.excess);
    source.define("RADIUS_X", rows_.window.radius).define("EXCESS_X", rows_.window.excess);
    source.define("SCRATCH_ROWS", scratch_rows()).define("SCRATCH_PITCH", columns_.pitch);
    source.define("CHUNK_ROWS", columns_.chunk_rows).define("CHUNKS", columns_.chunks);
    source.define("PERIODS", columns_.periods).define("WALK", columns_.walk).define("WALKS", columns_.walks);
    source.define("HAS_MIDDLES", columns_.has_middles()).define("SMALL_THREADS", small_threads_);
    source.define("SEGMENT", rows_.segment).define("SEGMENTS", rows_.segments);
    source.define("LINE_LENGTH", rows_.line_length).define("LINES", rows_.lines);
    source.add(cl_box_shared);
    if (target.device.is_cpu) {
      source.define("STRIP", columns_.strip).define("STRIPS", strips());
      source.add(cl_stencil_lines).add(cl_box_cpu);
    } else {
      source.define("COLUMN_THREADS", columns_.threads).define("ROW_THREADS", rows_.threads).define("RUN", rows_.run);
      source.define("IN_FLIGHT", gpu_row_pixels_in_flight).define("line_number", few_lines ? "uint" : "ulong");
      source.add(cl_box_gpu);
    }
    return source;
  }

  FilterShape shape_;
  ColumnTiling columns_;
  RowTiling rows_;
  Count small_threads_;
  Launch sum_rims_, sum_columns_, sum_middles_, sum_rows_;
};

}  // namespace

std::unique_ptr<Filter> box_filter(const FilterShape& shape, const Target& target, Program& program) {
  return std::make_unique<BoxFilter>(shape, target, program);
}

}  // namespace clfft::ops

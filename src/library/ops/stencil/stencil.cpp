#include "ops/stencil/stencil.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "ops/stencil/filter.hpp"

namespace clfft::ops {
namespace {

// Up to this radius, adding every tap of a box is faster than a second trip through memory.
constexpr Count direct_box_radius_on_gpu = 4;
constexpr Count direct_box_radius_on_cpu = 2;

class BakedStencil : public Baked {
 public:
  BakedStencil(const StencilProblem& problem, const Target& target) : problem_(problem) {
    program.description =
        fmt::format("stencil of {} x {} taps on {} x {} x {} pixels, in {} step{}\n", 2 * problem_.radius_y + 1,
                    2 * problem_.radius_x + 1, problem_.batch, problem_.in.rows, problem_.in.columns, problem_.steps,
                    problem_.steps > 1 ? "s" : "");
    add_filters(target);
    for (const auto& filter : filters_) filter_bytes_ = std::max(filter_bytes_, filter->scratch_bytes());
    // The output serves as one of two buffers that take turns, unless it is a callback's.
    output_takes_turns_ = !target.post;
    const Count spare_images = std::min<Count>(runs() - 1, output_takes_turns_ ? 1 : 2);
    program.scratch_bytes = filter_bytes_ + spare_images * spare_bytes();
    program.description += fmt::format("scratch: {} bytes\n", program.scratch_bytes);
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Images out{operand(1), problem_.out.row_stride, problem_.out.distance, 1};
    const std::array turns{output_takes_turns_ ? out : spare(1), spare(0)};
    Images from{operand(0), problem_.in.row_stride, problem_.in.distance, 1};
    for (Count run = 0; run < runs(); ++run) {
      const Count left = runs() - 1 - run;
      const Images& to = left == 0 ? out : turns.at(left % 2);
      filters_[run % std::ssize(filters_)]->enqueue(executor, from, to, operands);
      from = {to.buffer, to.leading, to.distance, 0};
    }
  }

 private:
  void add_filters(const Target& target) {
    FilterShape shape{.precision = problem_.precision,
                      .edge = problem_.edge,
                      .rows = problem_.in.rows,
                      .columns = problem_.in.columns,
                      .batch = problem_.batch,
                      .radius_y = problem_.radius_y,
                      .radius_x = problem_.radius_x,
                      .common_pitch = common_pitch(),
                      .weighted = problem_.kind == CLFFT_WEIGHTS,
                      .scale = problem_.kind == CLFFT_BOX_MEAN ? 1 / static_cast<double>(problem_.taps()) : 1,
                      .alone = problem_.steps == 1};
    const Count direct_radius = target.device.is_cpu ? direct_box_radius_on_cpu : direct_box_radius_on_gpu;
    if (shape.weighted || std::max(shape.radius_y, shape.radius_x) <= direct_radius) {
      filters_.push_back((patches_suit(shape, target) ? patch_filter : direct_filter)(shape, target, program));
      return;
    }
    if (!box_fits(shape, target.device)) {
      // Columns take any radius, so a window too wide is summed down the columns of the transposed image.
      shape.alone = false;
      FilterShape across = shape;
      std::swap(across.rows, across.columns);
      across.radius_y = std::exchange(shape.radius_x, 0);
      across.radius_x = 0;
      across.scale = 1;
      across.transposed = true;
      filters_.push_back(box_filter(across, target, program));
    }
    filters_.push_back(box_filter(shape, target, program));
  }

  [[nodiscard]] Count common_pitch() const {
    Count pitch = problem_.in.columns;
    for (const Matrix& images : {problem_.in, problem_.out})
      pitch = std::gcd(pitch, std::gcd(images.row_stride, images.distance));
    return pitch;
  }

  [[nodiscard]] Count runs() const { return problem_.steps * std::ssize(filters_); }

  [[nodiscard]] Count spare_bytes() const {
    const Count pixels = problem_.batch * problem_.in.rows * problem_.in.columns;
    return round_up(pixels * scalar_bytes(problem_.precision), scratch_line_bytes);
  }

  [[nodiscard]] Images spare(Count which) const {
    return {scratch + (filter_bytes_ + which * spare_bytes()), problem_.in.columns,
            problem_.in.rows * problem_.in.columns, 0};
  }

  StencilProblem problem_;
  std::vector<std::unique_ptr<Filter>> filters_;
  Count filter_bytes_ = 0;
  bool output_takes_turns_ = true;
};

}  // namespace

std::unique_ptr<Baked> bake_stencil(const StencilProblem& problem, const Target& target) {
  return std::make_unique<BakedStencil>(problem, target);
}

}  // namespace clfft::ops

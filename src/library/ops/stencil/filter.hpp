#pragma once

#include <memory>

#include "ops/kernels.hpp"
#include "ops/stencil/stencil.hpp"

// A stencil's step is one filter, or two in a row.
namespace clfft::ops {

// A batch of images in device memory.
struct Images {
  Slot buffer;
  Count leading = 0, distance = 0;
  Count hooked = 0;  // 1 for the caller's input or final output, which go through the callbacks
};

struct FilterShape {
  Precision precision = Precision::f32;
  clfftEdge edge = CLFFT_EDGE_CLAMP;
  Count rows = 1, columns = 1, batch = 1;
  Count radius_y = 0, radius_x = 0;
  Count common_pitch = 1;  // divides the columns, and the steps between all its rows and images
  bool weighted = false;
  double scale = 1;
  bool transposed = false;  // its rows are the columns of the images in memory
  bool alone = false;       // all its images are hooked
};

class Filter {
 public:
  virtual ~Filter() = default;

  virtual void enqueue(Executor& executor, const Images& in, const Images& out, const Operands& operands) = 0;

  // Of the operands' scratch, from its start.
  [[nodiscard]] virtual Count scratch_bytes() const { return 0; }
};

// Each adds its source, passes and description to the program.
[[nodiscard]] std::unique_ptr<Filter> patch_filter(const FilterShape& shape, const Target& target, Program& program);
[[nodiscard]] std::unique_ptr<Filter> direct_filter(const FilterShape& shape, const Target& target, Program& program);
[[nodiscard]] std::unique_ptr<Filter> box_filter(const FilterShape& shape, const Target& target, Program& program);

// Whether patch_filter() can take the shape. It is then faster than direct_filter().
[[nodiscard]] bool patches_suit(const FilterShape& shape, const Target& target);

// Whether box_filter() can hold a window's width in local memory. A radius of 0 always fits.
[[nodiscard]] bool box_fits(const FilterShape& shape, const DeviceInfo& device);

// The width of the vectors in which a work-item holds neighbouring pixels.
[[nodiscard]] Count lanes_of(const FilterShape& shape, const DeviceInfo& device);

// A program that begins with stencil_pixels.cl.
[[nodiscard]] Source filter_source(const FilterShape& shape, const Target& target);

// Arrays in scratch start at multiples of this many bytes, and so do the rows of wide ones.
inline constexpr Count scratch_line_bytes = 128;

}  // namespace clfft::ops

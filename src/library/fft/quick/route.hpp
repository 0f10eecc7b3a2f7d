#pragma once

#include <optional>
#include <variant>

#include "fft/math/tables.hpp"
#include "fft/quick/task.hpp"

// From a problem to a list of sweeps, moves and gathers, each along one axis and from one array to the next.
namespace clfft::fft::quick {

// One factor of Stockham's algorithm. Of the axis's other factors, the product `done` has been transformed and the
// product `rest` has not. The sweep reads element (n rest + r) done + p, and writes (r length + k) done + p.
struct Sweep {
  Count length, done = 1, rest = 1;
};

struct Move {
  std::vector<Run> runs;  // in elements, and in rising order
  std::optional<Table> factors = std::nullopt;
  bool by_spectrum = false;  // the factors are the filter's, and the product is conjugated
  int tangle = 0;
  Count real_length = 0;  // of a transform that is tangled
};

// Along axis 0.
struct Gather {
  Gathering how;  // but for its strides and tables
  Reals window, corrections, floor;
  std::size_t frame_axis;  // 0 if there are no frames
};

using Work = std::variant<Sweep, Move, Gather>;

// What an array holds along each axis of the problem, batch axes included.
struct Shape {
  std::vector<Count> counts;
  bool is_real = false;
};

struct Leg {
  std::size_t axis;
  Work work;
  std::vector<Count> origin;  // the first element of its source that it looks at
  Shape target;
  bool reads_pairs = false, writes_pairs = false;  // two reals along the axis count as a complex number
};

// The longest sweeps that a tile holds, as periods.
struct Reach {
  Count contiguous, strided;
};

// The length itself if the kernels have its radices, and otherwise that of Bluestein's convolution.
[[nodiscard]] Count period_of(Count length);

// The first leg reads the input, and the last writes the output. There is at least one sweep.
[[nodiscard]] std::vector<Leg> route_of(const Problem& problem, Reach reach);

// The forward transform of a convolution's filters, from those as they are given to packed spectra with the
// problem's axes.
[[nodiscard]] Problem filter_problem(const Problem& convolution);

}  // namespace clfft::fft::quick

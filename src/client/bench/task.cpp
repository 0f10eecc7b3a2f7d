#include "bench/task.hpp"

#include <cmath>
#include <limits>

#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

// Input that will grow starts this low, which still leaves its products far above the denormals.
constexpr int starting_exponent = -64;
// Kept free at the top, for the peaks of the noise and for a library's intermediate values.
constexpr int spare_exponents = 28;

void make_columns(Side& side, std::size_t batch) {
  for (std::size_t& stride : side.strides) stride = checked_product(stride, batch);
  side.distance = 1;
}

}  // namespace

Placement Task::placement() const {
  Placement result = packed(problem, arrangement.in_place, variant == Variant::planar);
  if (arrangement.columns && problem.batch > 1) {
    make_columns(result.input, problem.batch);
    make_columns(result.output, problem.batch);
  }
  return result;
}

double Task::amplitude() const { return feeds_back() ? std::ldexp(1.0, starting_exponent) : 1; }

// Not every library can scale, so none does. A transform of P points then multiplies the norm by sqrt(P), and by at
// most sqrt(2 P) from half a spectrum.
std::size_t Task::launches_in_range() const {
  if (!feeds_back() || variant == Variant::copy) return std::numeric_limits<std::size_t>::max();
  const int top = with_precision(problem, []<class Real>(Real) { return std::numeric_limits<Real>::max_exponent; });
  const double growth = std::log2(2 * static_cast<double>(problem.points())) / 2;
  return static_cast<std::size_t>((top - spare_exponents - starting_exponent) / growth);
}

}  // namespace clfft::client::bench

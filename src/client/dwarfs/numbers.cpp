#include "dwarfs/numbers.hpp"

#include <algorithm>

#include "problems/noise.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {
namespace {

std::string position(const Matrix& matrix, std::size_t index) {
  const std::size_t row = index / matrix.columns();
  return fmt::format("row {}, column {}{} (counted from 0)", row % matrix.rows(), index % matrix.columns(),
                     matrix.batch() > 1 ? fmt::format(" of matrix {}", row / matrix.rows()) : "");
}

// Small entries beside large ones may vanish, as they do in any rounding. The largest may not.
void require_single_range(const Matrix& matrix, const Position& position_of) {
  double largest = 0;
  std::size_t place = 0;
  for (std::size_t i = 0; i < matrix.array.data.size() / sizeof(double); ++i) {
    const auto value = matrix.array.stored<double>(i);
    if (!std::isfinite(value) || std::abs(value) <= std::abs(largest)) continue;
    largest = value;
    place = i;
  }
  if (largest == 0 || std::isnormal(static_cast<float>(largest))) return;
  throw Error("{}: its largest value, {} in {}, is outside the range of single precision; use --double", matrix.name,
              largest, position_of(place));
}

}  // namespace

void warn_of_underflow(Job& job, const Matrix& matrix) {
  if (matrix.array.type != real_type<double>) return;
  std::size_t count = 0;
  double example = 0;
  for (std::size_t i = 0; i < matrix.array.data.size() / sizeof(double); ++i) {
    const auto value = matrix.array.stored<double>(i);
    if (value != 0 && static_cast<float>(value) == 0 && count++ == 0) example = value;
  }
  if (count == 0) return;
  job.report().warn(fmt::format("{}: single precision makes zero of {} of its values, such as {}; --double keeps them",
                                matrix.name, count, example));
}

bool needs_double(const Job& job, std::span<const Matrix> matrices) {
  if (job.has("single") || job.has("double")) return job.has("double");
  return std::ranges::any_of(matrices, &Matrix::wants_double);
}

template <class Real>
std::vector<Real> values_of(const Matrix& matrix, const char* finite_for, Position position_of) {
  if (!position_of) position_of = [&](std::size_t index) { return position(matrix, index); };
  if (matrix.array.type.is_complex()) throw Error("{}: it is complex, and real numbers are needed", matrix.name);
  if (std::is_same_v<Real, float> && matrix.array.type == real_type<double>) require_single_range(matrix, position_of);
  std::vector<Real> values = matrix.array.scalars<Real>();
  if (finite_for == nullptr) return values;
  const auto odd = std::ranges::find_if(values, [](Real value) { return !std::isfinite(value); });
  if (odd == values.end()) return values;
  throw Error("{}: {} needs finite numbers, and there is {} in {}", matrix.name, finite_for, *odd,
              position_of(static_cast<std::size_t>(odd - values.begin())));
}

template std::vector<float> values_of(const Matrix&, const char*, Position);
template std::vector<double> values_of(const Matrix&, const char*, Position);

double worst_of(std::size_t count, const std::function<double(std::size_t)>& ratio) {
  Progress progress("Checking", count > 1 ? count : 0);
  double worst = 0;
  for (std::size_t i = 0; i < count; progress.advance_to(++i)) worst = worse(worst, ratio(i));
  return worst;
}

std::vector<Matrix> inputs_or_noise(Job& job, const std::vector<std::string>& names) {
  return job.inputs(names, Purpose::any, [&](std::size_t order, std::size_t index) {
    Matrix matrix;
    in_precision(job, {}, [&]<class Real>(Real) {
      matrix.array = NpyArray::of({order, order}, noise<Real>(index * order * order, order * order));
    });
    return matrix;
  });
}

std::vector<Matrix> input_or_regular_matrix(Job& job, bool shuffled) {
  return job.inputs({"A"}, Purpose::square, [&](std::size_t order, std::size_t /*index*/) {
    Matrix matrix;
    in_precision(job, {}, [&]<class Real>(Real) {
      matrix.array = NpyArray::of({order, order}, regular_matrix<Real>(order, shuffled));
    });
    return matrix;
  });
}

}  // namespace clfft::client::dwarfs

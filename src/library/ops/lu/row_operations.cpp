#include "ops/lu/row_operations.hpp"

#include <algorithm>

#include "ops/lu/rows.cl.hpp"

namespace clfft::ops {

RowOperations::RowOperations(const DenseMapping& mapping, const Matrix& coefficients, const Matrix& target, Count batch)
    : mapping_(mapping),
      batch_(batch),
      span_(mapping.serial ? 128 : 1),
      order_(mapping.device.local_bytes >= (12 << 10) ? 32 : 8),
      wide_("multiply", mapping, coefficients, target, target, batch) {
  Matrix few_rows = target;
  few_rows.rows = std::min(order_, target.rows);
  Multiplier narrow("multiply_narrow", mapping, coefficients, target, few_rows, batch);
  if (!mapping.serial && narrow.tiles(target) > wide_.tiles(target)) narrow_ = std::move(narrow);
}

void RowOperations::write(Source& source) const {
  mapping_.introduce(source);
  wide_.write(source, {});
  if (narrow_) narrow_->write(source, {});
  source.define("SPAN", span_).define("TRIANGLE", order_);
  source.define("UNROLL_IF_SCALAR", mapping_.serial ? "" : "_Pragma(\"unroll\")").add(cl_rows);
}

void RowOperations::bind(Program& program) {
  wide_.bind(program, multiply_pass);
  if (narrow_) narrow_->bind(program, multiply_pass);
  exchange_ = Kernel(program, "exchange_rows", mapping_.threads, exchange_pass);
  substitute_ = Kernel(program, "substitute", mapping_.threads, substitute_pass);
}

std::string RowOperations::description() const {
  return fmt::format("multiply: {}\nsubstitute: triangles of order {}\n", wide_.description(), order_);
}

Count RowOperations::groups(const View& target) const {
  return ceil_div(target.columns, mapping_.threads * span_) * batch_;
}

void RowOperations::exchange(Executor& executor, const View& target, const View& pivots, Count first, Count end,
                             bool undo) {
  exchange_.launch(executor, groups(target), target, target.rows, target.columns, pivots, undo ? end - 1 : first,
                   end - first, undo ? -1 : 1);
}

void RowOperations::subtract(Executor& executor, const View& coefficients, const View& known, const View& target) {
  const bool small = target.rows <= 2 * order_ || 3 * wide_.tiles(target) < mapping_.device.compute_units;
  (narrow_ && small ? *narrow_ : wide_).enqueue(executor, -1, coefficients, known, 1, target);
}

// By halves, so that nearly all the work is a product.
void RowOperations::solve(Executor& executor, const View& square, Triangle triangle, const View& target) {
  const Count order = square.rows;
  if (order <= order_) {  // an upper triangle, read backwards, is a lower one
    substitute_.launch(executor, groups(target),
                       triangle.lower ? square : square.upside_down().transposed().upside_down().transposed(), order,
                       triangle.unit ? 1 : 0, triangle.lower ? target : target.upside_down(), target.columns);
    return;
  }
  const Count half = round_up(ceil_div(order, 2), order_);
  const Count first = triangle.lower ? 0 : half, first_count = triangle.lower ? half : order - half;
  const Count second = half - first, second_count = order - first_count;
  const View known = target.row_range(first, first + first_count);
  const View rest = target.row_range(second, second + second_count);
  solve(executor, square.part(first, first, first_count, first_count), triangle, known);
  subtract(executor, square.part(second, first, second_count, first_count), known, rest);
  solve(executor, square.part(second, second, second_count, second_count), triangle, rest);
}

}  // namespace clfft::ops

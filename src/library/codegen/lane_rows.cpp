#include "codegen/lane_rows.hpp"

#include "codegen/vectors.hpp"

namespace clfft::codegen {
namespace {

const Real& part_in_row(const Values& values, std::size_t row) {
  return row % 2 == 0 ? values[row / 2].re : values[row / 2].im;
}

}  // namespace

LaneRows::LaneRows(Block& block, std::size_t count, bool zeroed)
    : block_(block), count_(count), name_(block.fresh_name()) {
  block.line("{} {}[{}][{}]{};", block.real_type(), name_, 2 * count, block.lanes(), zeroed ? " = {{0}}" : "");
}

void LaneRows::set(const Values& vectors) const {
  const int lanes = block_.lanes();
  for (std::size_t row = 0; row < 2 * count_; ++row)
    block_.line("{} = {};", whole(row), part_in_row(vectors, row).text(block_, lanes));
}

Values LaneRows::vectors(bool imaginary) const {
  return rows([&](std::size_t row) { return whole(row); }, imaginary);
}

void LaneRows::set(const Index& lane, const Values& scalars) const {
  for (std::size_t row = 0; row < 2 * count_; ++row)
    block_.line("{}[{}][{}] = {};", name_, row, lane.text(), part_in_row(scalars, row).text(block_, 1));
}

Values LaneRows::in_lane(const Index& lane) const {
  return rows([&](std::size_t row) { return fmt::format("{}[{}][{}]", name_, row, lane.text()); }, true);
}

std::string LaneRows::whole(std::size_t row) const {
  return unaligned("__private", block_.real_type(block_.lanes()), fmt::format("{}[{}]", name_, row));
}

Values LaneRows::rows(const std::function<std::string(std::size_t)>& read, bool imaginary) const {
  const auto number = [&](std::size_t row) {
    return Real(block_, block_.capture(block_.real_type(block_.lanes()), read(row)), block_.lanes());
  };
  Values values;
  for (std::size_t i = 0; i < count_; ++i) values.push_back({number(2 * i), imaginary ? number(2 * i + 1) : Real()});
  return values;
}

}  // namespace clfft::codegen

#include "codegen/mask.hpp"

namespace clfft::codegen {
namespace {

std::string both(const std::string& a, const char* conjunction, const std::string& b) {
  if (a.empty() || a == b) return b;
  return b.empty() ? a : fmt::format("({} {} {})", a, conjunction, b);
}

// The lanes l with l * step < room.
std::string leading_lanes(Block& block, const Index& room, std::int64_t step) {
  const std::string clamped =
      fmt::format("clamp(({0})({1}), ({0})0, ({0}){2})", index_type(room), room.text(), step * block.lanes());
  return block.let("uint", fmt::format("(1u << (int)(({} + {}) / {})) - 1", clamped, step - 1, step));
}

}  // namespace

Mask operator&(const Mask& a, const Mask& b) {
  if (a.never || b.never) return {true, {}, {}};
  return {false, both(a.condition, "&&", b.condition), both(a.lane_bits, "&", b.lane_bits)};
}

Mask less(Block& block, const Index& a, const Index& b) {
  const Index excess = a - b;
  if (excess.max() < 0) return {};
  if (excess.min() >= 0) return {true, {}, {}};
  const std::int64_t step = excess.lane_step();
  const Index first = excess.in_lane(0);
  if (step > 0) return {false, {}, leading_lanes(block, first * -1, step)};
  if (step < 0)
    return {false, {}, fmt::format("({} ^ {}u)", leading_lanes(block, first + 1, -step), (1U << block.lanes()) - 1)};
  return {false, fmt::format("{} < {}", (first - first.constant()).text(), -first.constant()), {}};
}

Mask within(Block& block, const Index& index, std::int64_t first, std::int64_t end) {
  if (first >= end) return {true, {}, {}};
  return less(block, first - 1, index) & less(block, index, end);
}

Mask in_all_lanes(const Block& block, const Mask& mask) {
  if (mask.lane_bits.empty()) return mask;
  return {false, both(mask.condition, "&&", fmt::format("{} == {}u", mask.lane_bits, (1U << block.lanes()) - 1)), {}};
}

Mask in_lane(const Mask& mask, const Index& lane) {
  if (mask.lane_bits.empty()) return mask;
  return {false, both(mask.condition, "&&", fmt::format("({} >> {} & 1)", mask.lane_bits, lane.text())), {}};
}

void when(Block& block, const Mask& mask, const std::function<void()>& body) {
  if (mask.never) return;
  if (mask.condition.empty())
    body();
  else
    block.scope(fmt::format("if ({})", mask.condition), body);
}

}  // namespace clfft::codegen

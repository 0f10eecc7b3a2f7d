#pragma once

#include <string>

#include "codegen/block.hpp"

namespace clfft::codegen {

// Where an access takes place: everywhere, unless a part below says otherwise.
struct Mask {
  bool never = false;
  std::string condition;  // holds for all lanes or for none
  std::string lane_bits;  // bit l is set where lane l takes part

  [[nodiscard]] bool always() const { return !never && condition.empty() && lane_bits.empty(); }
  bool operator==(const Mask&) const = default;
};

[[nodiscard]] Mask operator&(const Mask& a, const Mask& b);

// Where a < b, and where first <= index < end.
[[nodiscard]] Mask less(Block& block, const Index& a, const Index& b);
[[nodiscard]] Mask within(Block& block, const Index& index, std::int64_t first, std::int64_t end);

// Where the mask holds in every lane, and where it holds in one.
[[nodiscard]] Mask in_all_lanes(const Block& block, const Mask& mask);
[[nodiscard]] Mask in_lane(const Mask& mask, const Index& lane);

// Runs the body under the mask's condition; its lane bits are left to the body.
void when(Block& block, const Mask& mask, const std::function<void()>& body);

}  // namespace clfft::codegen

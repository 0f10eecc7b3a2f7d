#pragma once

#include <string>

#include "codegen/number.hpp"

namespace clfft::codegen {

// Passes vectors to code that goes lane by lane, and back: a private array with a row for each part of each value.
class LaneRows {
 public:
  // `zeroed` is for rows of which some lanes may never be set.
  LaneRows(Block& block, std::size_t count, bool zeroed);

  void set(const Values& vectors) const;
  [[nodiscard]] Values vectors(bool imaginary) const;

  // Within Block::for_each_lane().
  void set(const Index& lane, const Values& scalars) const;
  [[nodiscard]] Values in_lane(const Index& lane) const;

 private:
  [[nodiscard]] std::string whole(std::size_t row) const;
  [[nodiscard]] Values rows(const std::function<std::string(std::size_t)>& read, bool imaginary) const;

  Block& block_;
  std::size_t count_;
  std::string name_;
};

}  // namespace clfft::codegen

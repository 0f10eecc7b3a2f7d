#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "support/problem.hpp"

namespace clfft::test {

// A device buffer of an exact size, cut from a larger one so that writes before and after it show.
// All of it starts as a pattern that reads as NaN in every precision, so that stray reads show too.
class GuardedBuffer {
 public:
  enum class Role : std::uint8_t { input, output, scratch };  // each has its own pattern

  GuardedBuffer(Count bytes, Role role);

  [[nodiscard]] cl_mem handle() const { return inner_(); }

  // The host's copy, between the guards.
  [[nodiscard]] std::span<std::byte> bytes();

  void send();
  void fetch();

  // These bytes may differ from what was sent.
  void excuse(Count first, Count count);

  // Throws if any other byte that was fetched does.
  void check_untouched(std::string_view name) const;

 private:
  cl::Buffer outer_, inner_;
  std::vector<std::byte> image_, sent_;
};

// Where and how one side of a problem lies in its one or two buffers.
class Storage {
 public:
  Storage(const Problem& problem, clfftSide side);

  [[nodiscard]] std::size_t planes() const { return planes_; }
  [[nodiscard]] Count first_byte() const { return first_byte_; }
  [[nodiscard]] Count end_byte() const;

  void store(const Values& values, std::span<GuardedBuffer> buffers) const;
  [[nodiscard]] Values load(std::span<GuardedBuffer> buffers) const;
  void excuse(std::span<GuardedBuffer> buffers) const;

 private:
  [[nodiscard]] std::byte* address(std::span<GuardedBuffer> buffers, Count offset, std::size_t part) const;

  Counts offsets_;
  std::size_t parts_;  // of an element: one, or real and imaginary
  std::size_t planes_;
  Count scalar_bytes_;
  Count element_bytes_;  // in one plane
  Count first_byte_;
};

}  // namespace clfft::test

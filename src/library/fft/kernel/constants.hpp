#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "fft/frames.hpp"
#include "fft/math/tables.hpp"

namespace clfft::fft {

// The image of a plan's read-only buffer. A table is stored once, however many kernels read it.
// While kernels are written, place() only reserves room; image() computes the entries afterwards, where they belong.
class Constants {
 public:
  explicit Constants(Precision precision) : precision_(precision) {}

  // Offsets in reals. Interleaved parts are neighbours.
  struct Location {
    Count real, imaginary;
  };
  Location place(const Table& table, bool interleaved);

  // An offset in 32-bit integers.
  Count place(const std::vector<std::int32_t>& integers);

  // The offset of its first entry, in reals. So many zeros lie before it and after it.
  Count place(const Reals& reals, Count before = 0, Count after = 0);

  // Computes the tables, unless they would take more than `most_bytes`.
  [[nodiscard]] std::vector<std::byte> image(Count most_bytes) const;

 private:
  Count reserve(Count count, Count element_bytes);

  Precision precision_;
  Count bytes_ = 0;
  std::map<std::pair<std::string, bool>, std::pair<Table, Location>> tables_;  // by name, and by whether interleaved
  std::map<std::vector<std::int32_t>, Count> integers_;
  std::map<std::tuple<Reals, Count, Count>, Count> reals_;
};

}  // namespace clfft::fft

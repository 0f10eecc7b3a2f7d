#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "fft/math/tables.hpp"

namespace clfft::fft {

// The image of a plan's read-only buffer. A table is stored once, however many kernels read it.
class Constants {
 public:
  explicit Constants(Precision precision) : precision_(precision) {}

  // Offsets in reals. Interleaved parts are neighbours.
  struct Place {
    Count real, imaginary;
  };
  Place place(const Table& table, bool interleaved);

  // An offset in 32-bit integers.
  Count place(const std::vector<std::int32_t>& integers);

  [[nodiscard]] std::vector<std::byte> image() && { return std::move(image_); }

 private:
  template <class T>
  Count append(const std::vector<T>& values);
  template <class T>
  Place append(const Table& table, bool interleaved);

  Precision precision_;
  std::vector<std::byte> image_;
  std::map<std::pair<std::string, bool>, Place> tables_;
  std::map<std::vector<std::int32_t>, Count> integers_;
};

}  // namespace clfft::fft

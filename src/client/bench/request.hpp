#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client::bench {

using Words = std::vector<std::string>;

[[nodiscard]] Words split(const std::string& text, char separator);

// `meaning` is for the message.
[[nodiscard]] std::size_t number_in(std::string_view word, std::size_t least, std::size_t most, const char* meaning);

// What decides the sizes that the user leaves out.
struct Defaults {
  bool on_cpu = false;
  std::size_t bytes = 0;  // From --mebibytes.
};

// An item of --operators, such as box:f32:900x700:7, split at its colons. It may stop after any field.
struct Request : Defaults {
  Words fields;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string field(std::size_t index, std::size_t fallback) const {
    return index < fields.size() ? fields[index] : std::to_string(fallback);
  }
  [[nodiscard]] bool is_double() const { return fields.size() > 1 && fields[1] == "f64"; }
  [[nodiscard]] std::size_t scalar_bytes() const { return is_double() ? sizeof(double) : sizeof(float); }

  // Refuses all but OPERATOR:PRECISION:SIZE, followed by at most so many other fields.
  void require_precision_and_size(std::size_t others = 0) const;

  // The size, in which one number stands for all the sides.
  [[nodiscard]] std::vector<std::size_t> sides(std::size_t rank, std::size_t fallback, bool square = false) const;
  // For work that grows with the cube of the side.
  [[nodiscard]] std::size_t default_order() const { return on_cpu ? 2048 : 8192; }
  // Of a square image that fills the bytes.
  [[nodiscard]] std::size_t default_side() const;
};

}  // namespace clfft::client::bench

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client {

enum class Kind : std::uint8_t { c2c, r2c, c2r };

// A batch of Fourier transforms, apart from where its numbers are stored. Its *packed* input and output are arrays of
// scalars: real part before imaginary, X fastest, batch slowest, and no gaps.
struct Problem {
  Kind kind = Kind::c2c;
  bool is_double = false;
  std::vector<std::size_t> lengths;  // Fastest first; those of the real data, if there is any.
  std::size_t batch = 1;
  bool inverse = false;  // Read for c2c only.

  [[nodiscard]] bool backward() const { return kind == Kind::c2r || (kind == Kind::c2c && inverse); }
  [[nodiscard]] std::size_t scalar_bytes() const { return is_double ? sizeof(double) : sizeof(float); }

  // These four count within one transform.
  [[nodiscard]] std::size_t points() const;
  [[nodiscard]] std::size_t bins() const;
  [[nodiscard]] std::size_t input_scalars() const;
  [[nodiscard]] std::size_t output_scalars() const;

  // The customary 5 P log2 P for each transform, or half of it for real data.
  [[nodiscard]] double flops() const;
  // Reading the input and writing the output once.
  [[nodiscard]] double traffic_bytes() const;

  [[nodiscard]] Problem with_batch(std::size_t count) const;

  friend bool operator==(const Problem&, const Problem&) = default;
};

// A shape is written kind:precision:lengths, as in "r2c:f32:1920x1080".
[[nodiscard]] Problem parse_shape(std::string_view text);
[[nodiscard]] std::string shape_name(const Problem& problem);

// Calls `action` with a float or a double, whichever is the problem's precision.
template <class Action>
auto with_precision(const Problem& problem, const Action& action) {
  if (problem.is_double) return action(double{});
  return action(float{});
}

}  // namespace clfft::client

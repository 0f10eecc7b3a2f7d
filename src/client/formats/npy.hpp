#pragma once

#include <CL/cl_half.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "formats/input.hpp"
#include "formats/npy_header.hpp"
#include "system/path.hpp"

// NumPy's .npy files. Versions 1 to 3 are read, in either byte order and in C or Fortran order, with booleans, integers
// of 1 to 8 bytes, floats of 2, 4 or 8 bytes, or complex numbers of 8 or 16. Whatever follows the array is ignored, as
// NumPy ignores it.
namespace clfft::client {

inline constexpr std::size_t npy_most_axes = 64;
inline constexpr std::size_t npy_most_header_bytes = 65535;

struct NpyType {
  char kind = 'f';        // NumPy's letter: b, i, u, f or c.
  std::size_t bytes = 0;  // Of an element.

  [[nodiscard]] bool is_complex() const { return kind == 'c'; }
  [[nodiscard]] std::size_t scalar_bytes() const { return is_complex() ? bytes / 2 : bytes; }

  friend bool operator==(const NpyType&, const NpyType&) = default;
};

struct NpyArray {
  NpyType type;
  std::vector<std::size_t> shape;  // Slowest axis first.
  std::vector<std::byte> data;     // In C order and this machine's byte order.

  template <class T>
  [[nodiscard]] static NpyArray of(std::vector<std::size_t> axes, const std::vector<T>& values) {
    constexpr char integer = std::is_signed_v<T> ? 'i' : 'u';
    const auto bytes = std::as_bytes(std::span(values));
    return {{std::is_floating_point_v<T> ? 'f' : integer, sizeof(T)}, std::move(axes), {bytes.begin(), bytes.end()}};
  }

  // T must be the type of the scalars.
  template <class T>
  [[nodiscard]] T stored(std::size_t index) const {
    T value{};
    std::memcpy(&value, &data[index * sizeof value], sizeof value);
    return value;
  }

  // With its last two axes exchanged.
  [[nodiscard]] NpyArray transposed() const;

  // Converted by static_cast. A complex element gives two.
  template <class T>
  [[nodiscard]] std::vector<T> scalars() const {
    if (type.kind == 'i') return convert_by_size<T, std::int8_t, std::int16_t, std::int32_t, std::int64_t>();
    if (type.kind == 'u' || type.kind == 'b') {
      return convert_by_size<T, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>();
    }
    if (type.bytes == sizeof(cl_half)) return convert<T, cl_half>(cl_half_to_float);
    return convert_by_size<T, float, double>();
  }

 private:
  template <class T, class Stored, class... Others>
  [[nodiscard]] std::vector<T> convert_by_size() const {
    if constexpr (sizeof...(Others) > 0) {
      if (type.scalar_bytes() != sizeof(Stored)) return convert_by_size<T, Others...>();
    }
    return convert<T, Stored>([](Stored value) { return value; });
  }

  template <class T, class Stored, class Decode>
  [[nodiscard]] std::vector<T> convert(const Decode& decode) const {
    std::vector<T> values(data.size() / sizeof(Stored));
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number.
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(decode(stored<Stored>(i)));
    return values;
  }
};

// A failure names the file and the cause. Memory is taken only for data that is really there, and an array
// of more than `most_bytes` is refused unread.
[[nodiscard]] NpyArray read_npy(const std::string& path, std::size_t most_bytes = SIZE_MAX);
[[nodiscard]] NpyArray read_npy(Input& input, std::size_t most_bytes);
// By its first byte or its name.
[[nodiscard]] bool is_npy(Input& input);

// An array that may be too large to read at once. Its *items* are the arrays that its last `rank` axes span.
class NpyReader {
 public:
  explicit NpyReader(Input& file);

  [[nodiscard]] NpyType type() const { return type_; }
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return header_.shape; }

  // Throws if an item is larger.
  void limit_items(std::size_t rank, std::size_t most_bytes) const;

  [[nodiscard]] NpyArray all();

  // Items are numbered as they lie in the file, and place_of() gives their numbers in C order. A pipe or a gzip file
  // must be read from start to end, and be in C order.
  [[nodiscard]] NpyArray items(std::size_t rank, std::size_t first, std::size_t count);
  [[nodiscard]] std::size_t place_of(std::size_t rank, std::size_t item) const;

 private:
  void read_at(std::size_t offset, std::size_t count, std::vector<std::byte>& bytes);

  Input* file_;
  NpyHeader header_;
  NpyType type_;
  std::size_t offset_ = 0;  // from the start of the data
};

// What comes before the data in version 1, in C order.
[[nodiscard]] std::string npy_preamble(NpyType type, const std::vector<std::size_t>& shape);

// Writes atomically.
void write_npy(const Path& path, NpyType type, const std::vector<std::size_t>& shape, std::span<const std::byte> data);

}  // namespace clfft::client

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "formats/npy.hpp"
#include "formats/table_options.hpp"

// A user's matrices and images, in any of the formats that docs/dwarfs.md lists.
namespace clfft::client {

// The last two axes are rows and columns, and any before them a batch. A single axis is a column.
struct Matrix {
  NpyArray array;
  // NOLINTBEGIN(readability-redundant-member-init): GCC wants them, to let an initialiser leave these out.
  std::string name{};
  bool from_text = false;            // Its numbers are held as doubles, but the file named no precision.
  bool without_ids = false;          // The ids that the options tell of were passed over.
  unsigned white = 0;                // An image's largest possible pixel.
  std::size_t item_axes = 0;         // 2 of an image and 1 of a recording, whose other axes are a batch.
  unsigned sample_rate = 0;          // Of a recording, in hertz.
  std::vector<std::string> notes{};  // What the reader passed over, which the user should know.
  // NOLINTEND(readability-redundant-member-init)

  [[nodiscard]] bool is_vector() const { return array.shape.size() == 1; }
  [[nodiscard]] std::size_t rows() const { return array.shape[is_vector() ? 0 : array.shape.size() - 2]; }
  [[nodiscard]] std::size_t columns() const { return is_vector() ? 1 : array.shape.back(); }
  [[nodiscard]] std::size_t batch() const { return array.data.size() / array.type.bytes / rows() / columns(); }
  [[nodiscard]] std::vector<std::size_t> batch_axes() const {
    return {array.shape.begin(), array.shape.end() - (is_vector() ? 1 : 2)};
  }
  // Whether it is from a binary file, of a type that a float cannot hold.
  [[nodiscard]] bool wants_double() const {
    return !from_text && array.type.bytes > (array.type.kind == 'f' ? sizeof(float) : sizeof(std::int16_t));
  }
  // Such as "3 x 4".
  [[nodiscard]] std::string dimensions() const;
};

// "1", then "5" on the next line, is both a column and the classic form of a 1 x 1 matrix. What it is for may decide.
enum class Purpose : std::uint8_t { any, square, right_hand_side, signal };

// The content decides the format. A failure names the file, the line if there is one, and the cause.
[[nodiscard]] Matrix read_matrix(const std::string& path, Purpose purpose = Purpose::any,
                                 std::size_t most_npy_bytes = SIZE_MAX, const TableOptions& options = {});
[[nodiscard]] Matrix read_matrix(Input& input, Purpose purpose, std::size_t most_npy_bytes,
                                 const TableOptions& options = {});

// The same of bytes that have been read, and are not NumPy's.
[[nodiscard]] Matrix parse_matrix(std::string bytes, const std::string& path, Purpose purpose,
                                  const TableOptions& options);

// Throws unless the place can be written, and its extension names a format that holds such an array.
void require_storable(const std::string& path, NpyType type, const std::vector<std::size_t>& shape);

// Atomically. Returns a warning if the format could not hold every value, and otherwise nothing.
std::string write_matrix(const std::string& path, const Matrix& matrix);

}  // namespace clfft::client

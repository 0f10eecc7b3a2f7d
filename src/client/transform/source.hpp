#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "command_line/program.hpp"
#include "formats/matrix.hpp"

namespace clfft::client::transform {

// A user's array in any format: NumPy's, which is read as it is needed, or a recording, an image or a table.
class Source {
 public:
  // Prints what the reader warns of.
  Source(const Flags& flags, const std::string& path);

  [[nodiscard]] std::string_view name() const { return input_name(file_.path()); }
  [[nodiscard]] NpyType type() const { return reader_ ? reader_->type() : whole_.array.type; }
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  // The axes of one recording or image, or else all.
  [[nodiscard]] std::size_t item_axes() const { return whole_.item_axes > 0 ? whole_.item_axes : shape_.size(); }
  // A table whose one axis runs down the page.
  [[nodiscard]] bool is_column() const { return is_column_; }
  [[nodiscard]] unsigned white() const { return whole_.white; }
  [[nodiscard]] unsigned sample_rate() const { return whole_.sample_rate; }
  // Whether floats hold its values. NumPy's integers count as wide, as numpy.fft treats them.
  [[nodiscard]] bool is_narrow() const;

  // These are NpyReader's.
  void limit_items(std::size_t rank, std::size_t most_bytes) const;
  [[nodiscard]] NpyArray all();
  [[nodiscard]] NpyArray items(std::size_t rank, std::size_t first, std::size_t count);
  [[nodiscard]] std::size_t place_of(std::size_t rank, std::size_t item) const {
    return reader_ ? reader_->place_of(rank, item) : item;
  }

 private:
  Input file_;
  std::optional<NpyReader> reader_;
  Matrix whole_;  // Empty where there is a reader.
  std::vector<std::size_t> shape_;
  bool is_column_ = false;
};

void warn(std::string_view warning);

}  // namespace clfft::client::transform

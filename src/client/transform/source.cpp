#include "transform/source.hpp"

#include <cstdio>
#include <utility>

#include "command_line/table_flags.hpp"
#include "formats/sound/recordings.hpp"
#include "system/sizes.hpp"
#include "system/terminal.hpp"

namespace clfft::client::transform {
namespace {

Matrix read_whole(const Flags& flags, Input& file) {
  std::string bytes = file.rest({.advice = "; save it as .npy"});
  if (is_recording(bytes)) return read_recording(bytes, file.path());
  return parse_matrix(std::move(bytes), file.path(), Purpose::signal, table_options(flags, file.path()));
}

}  // namespace

void warn(std::string_view warning) { fmt::print(stderr, "Warning: {}\n", terminal_text(warning)); }

Source::Source(const Flags& flags, const std::string& path) : file_(path) {
  if (is_npy(file_)) {
    shape_ = reader_.emplace(file_).shape();
  } else {
    whole_ = read_whole(flags, file_);
    // As in numpy.loadtxt, a table of one row or one column has one axis.
    if (whole_.item_axes == 0 && (whole_.rows() == 1 || whole_.columns() == 1)) {
      is_column_ = whole_.rows() > 1;
      whole_.array.shape = {whole_.rows() * whole_.columns()};
    }
    shape_ = whole_.array.shape;
  }
  for (const std::string& note : whole_.notes) warn(note);
  if (shape_.empty()) throw Error("{} holds a scalar, which has no axis to transform", name());
  if (checked_product(shape_) == 0)
    throw Error("{} holds no elements: its shape is ({})", name(), fmt::join(shape_, ", "));
}

bool Source::is_narrow() const {
  if (type().kind == 'f' || type().is_complex()) return type().scalar_bytes() <= sizeof(float);
  return !reader_ && type().bytes <= sizeof(std::int16_t);
}

void Source::limit_items(std::size_t rank, std::size_t most_bytes) const {
  if (reader_) reader_->limit_items(rank, most_bytes);
}

NpyArray Source::all() { return reader_ ? reader_->all() : std::move(whole_.array); }

NpyArray Source::items(std::size_t rank, std::size_t first, std::size_t count) {
  if (reader_) return reader_->items(rank, first, count);
  const auto item_shape = std::span(shape_).last(rank);
  const std::size_t item_bytes = checked_product(item_shape) * type().bytes;
  const auto bytes = std::span(whole_.array.data).subspan(first * item_bytes, count * item_bytes);
  NpyArray part{type(), {count}, {bytes.begin(), bytes.end()}};
  part.shape.insert(part.shape.end(), item_shape.begin(), item_shape.end());
  return part;
}

}  // namespace clfft::client::transform

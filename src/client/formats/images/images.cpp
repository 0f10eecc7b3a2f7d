#include "formats/images/images.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "formats/text.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::client {

void admit_pixels(std::size_t rows, std::size_t columns, std::size_t planes, std::size_t sample_bytes) {
  if (rows == 0 || columns == 0 || planes == 0) throw Error("the image has no pixels");
  if (rows > most_elements / columns / planes)
    throw Error("{} x {} x {} is past the limit of {} elements", planes, rows, columns, most_elements);
  if (const std::size_t most = FileLimit{}.mebibytes; planes * rows * columns * sample_bytes > most * mebibyte)
    throw Error("it is larger than the limit of {} MiB when unpacked", most);
}

NpyArray planes_of(const NpyArray& pixels, std::size_t channels) {
  const std::size_t count = pixels.shape[0] * pixels.shape[1], samples = pixels.shape[2], size = pixels.type.bytes;
  NpyArray planes{
      pixels.type, {1, channels, pixels.shape[0], pixels.shape[1]}, std::vector<std::byte>(channels * count * size)};
  for (std::size_t channel = 0; channel < channels; ++channel) {
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(&planes.data[(channel * count + i) * size], &pixels.data[(i * samples + channel) * size], size);
  }
  return planes;
}

Matrix image_of(NpyArray planes, unsigned white, bool had_alpha, const std::string& path) {
  Matrix image{.array = std::move(planes), .white = white, .item_axes = 2};
  std::vector<std::size_t>& shape = image.array.shape;
  for (const auto& [axis, name] : {std::pair{1, "channels"}, {0, "pages"}}) {
    const auto length = shape.begin() + axis;
    if (*length == 1) {
      shape.erase(length);
    } else {
      image.notes.push_back(fmt::format("{}: its {} {} are read as a batch", input_name(path), *length, name));
    }
  }
  if (had_alpha) image.notes.push_back(fmt::format("{}: its transparency (alpha) is left out", input_name(path)));
  return image;
}

std::string write_image(const std::string& path, const Matrix& image) {
  std::vector<double> values = image.array.scalars<double>();
  for (double& value : values) value = std::round(value);
  const bool deep = std::ranges::any_of(values, [](double value) { return value > UINT8_MAX; });
  const unsigned fitting = deep ? UINT16_MAX : UINT8_MAX;
  const unsigned white = image.white != 0 ? image.white : fitting;
  std::vector<std::uint16_t> levels;
  std::size_t clipped = 0;
  for (const double value : values) {
    levels.push_back(static_cast<std::uint16_t>(std::fmin(std::fmax(value, 0), white)));
    if (levels.back() != value) ++clipped;
  }
  const std::vector<std::size_t> shape{image.batch(), image.rows(), image.columns()};
  const NpyArray planes = white > UINT8_MAX
                              ? NpyArray::of(shape, levels)
                              : NpyArray::of(shape, std::vector<std::uint8_t>(levels.begin(), levels.end()));
  if (extension_of(path) == ".png") {
    write_png(path, planes);
  } else {
    write_pgm(path, planes, white);
  }
  if (clipped == 0) return "";
  return fmt::format("{} pixels of {} were clipped to 0..{}; .npy keeps every value", clipped, path, white);
}

}  // namespace clfft::client

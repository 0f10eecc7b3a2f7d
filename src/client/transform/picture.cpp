#include "transform/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace clfft::client::transform {
namespace {

constexpr double shown_decibels = 100;
constexpr std::size_t longest_side = 65535;  // Many viewers take no more.
constexpr std::size_t most_graphs = 16, graph_width = 1024, graph_height = 256;
constexpr std::uint8_t brightest = 255;

using Pixels = std::vector<std::uint8_t>;

std::vector<double> shown_values(const NpyArray& result, Quantity quantity) {
  std::vector<double> values = result.scalars<double>();
  if (result.type.is_complex()) {
    for (std::size_t i = 0; i < values.size() / 2; ++i) values[i] = std::hypot(values[2 * i], values[2 * i + 1]);
    values.resize(values.size() / 2);
  }
  if (quantity == Quantity::amplitudes || quantity == Quantity::powers) {
    for (double& value : values) value = (quantity == Quantity::powers ? 10 : 20) * std::log10(std::abs(value));
  }
  return values;
}

struct Scale {
  double low, high;

  // What is not a number counts as low.
  [[nodiscard]] std::uint8_t level(double value) const {
    const double share = std::fmin(std::fmax((value - low) / (high - low), 0), 1);
    return static_cast<std::uint8_t>(std::lround(share * brightest));
  }
};

// An image that was filtered, or transformed back, keeps its brightness though some of its pixels overshoot.
bool are_pixels(const std::vector<double>& values, double high, double white) {
  const auto inside = std::ranges::count_if(values, [&](double value) { return value > -0.5 && value < white + 0.5; });
  return (high > 1.5 || white == 1) && 10 * inside >= 9 * std::ssize(values);
}

Scale scale_of(const std::vector<double>& values, const PictureStyle& style) {
  Scale scale{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  for (const double value : values)
    if (std::isfinite(value)) scale = {std::min(scale.low, value), std::max(scale.high, value)};
  if (scale.low > scale.high) return style.quantity == Quantity::samples ? Scale{0, 1} : Scale{-shown_decibels, 0};
  if (style.quantity != Quantity::samples) {
    const bool has_silence = std::ranges::count(values, -std::numeric_limits<double>::infinity()) > 0;
    if (has_silence || scale.high - scale.low > shown_decibels) scale.low = scale.high - shown_decibels;
  } else if (const double white = style.white > 0 ? style.white : brightest;
             !style.has_one_axis && are_pixels(values, scale.high, white)) {
    return {0, white};
  }
  if (scale.low == scale.high) scale.low -= std::max(1.0, std::abs(scale.high));
  return scale;
}

// Each column of a graph is lit between the least and the greatest value that it covers, and joins the one before.
NpyArray graphs_of(const Pixels& levels, std::size_t length) {
  const std::size_t count = levels.size() / length;
  Pixels pixels(count * graph_height * graph_width);
  for (std::size_t graph = 0; graph < count; ++graph) {
    for (std::size_t x = 0; x < graph_width; ++x) {
      const std::size_t first = (std::max<std::size_t>(x, 1) * length - 1) / graph_width * std::min<std::size_t>(x, 1);
      const std::size_t last = ((x + 1) * length - 1) / graph_width;
      const auto [low, high] = std::ranges::minmax(std::span(levels).subspan(graph * length + first, last - first + 1));
      for (std::size_t level = low; level <= high; ++level)
        pixels[((graph + 1) * graph_height - 1 - level) * graph_width + x] = brightest;
    }
  }
  return NpyArray::of({1, count * graph_height, graph_width}, pixels);
}

// The matrices stand one below another, unless there are three, which are red, green and blue. Along a side that is too
// long, a pixel shows the greatest of its values.
NpyArray image_from(const Pixels& levels, const std::vector<std::size_t>& shape, const PictureStyle& style) {
  const std::size_t channels = shape.size() == 3 && shape[0] == 3 && !style.has_frames && !style.has_one_axis ? 3 : 1;
  const std::size_t columns = shape.back(), rows = levels.size() / columns / channels;
  const std::size_t width = std::min(columns, longest_side), height = std::min(rows, longest_side);
  const std::size_t bins = style.has_frames ? shape[shape.size() - 2] : 1;
  Pixels pixels(channels * height * width);
  for (std::size_t row = 0; row < channels * rows; ++row) {
    const std::size_t upright = row - row % bins + (bins - 1 - row % bins);
    for (std::size_t column = 0; column < columns; ++column) {
      std::uint8_t& pixel = pixels[upright * height / rows * width + column * width / columns];
      pixel = std::max(pixel, levels[row * columns + column]);
    }
  }
  return NpyArray::of({channels, height, width}, pixels);
}

}  // namespace

Picture picture_of(const NpyArray& result, const PictureStyle& style) {
  const std::vector<double> values = shown_values(result, style.quantity);
  const Scale scale = scale_of(values, style);
  Pixels levels(values.size());
  std::ranges::transform(values, levels.begin(), [&](double value) { return scale.level(value); });
  const bool as_graphs = style.has_one_axis && values.size() <= most_graphs * result.shape.back();
  return {as_graphs ? graphs_of(levels, result.shape.back()) : image_from(levels, result.shape, style),
          fmt::format("{0} is {2:.5g}{4}, and {1} is {3:.5g}{4}", as_graphs ? "the bottom" : "black",
                      as_graphs ? "the top" : "white", scale.low, scale.high,
                      style.quantity == Quantity::samples ? "" : " dB")};
}

}  // namespace clfft::client::transform

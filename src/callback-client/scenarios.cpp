#include "scenarios.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "problems/layout.hpp"
#include "problems/noise.hpp"

namespace clfft::client::callbacks {
namespace {

std::string real_type(const Problem& problem) { return problem.is_double ? "double" : "float"; }

template <class T>
std::vector<std::byte> bytes_of(const std::vector<T>& values) {
  const std::span bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

Snippet pre_snippet(const Problem& problem, const std::string& name, const std::string& body) {
  return {name, fmt::format("{} {}(__global void* input, uint offset, __global void* userdata) {{\n{}}}\n",
                            input_type(problem), name, body)};
}

// Stores one real number for each bin.
Snippet post_snippet(const Problem& problem, const std::string& name, const std::string& value) {
  return {name, fmt::format("void {}(__global void* output, uint offset, __global void* userdata, {} bin) {{\n"
                            "  ((__global {}*)output)[offset] = {};\n}}\n",
                            name, output_type(problem), real_type(problem), value)};
}

template <class Wide>
std::vector<Wide> powers(const std::vector<Wide>& bins) {
  std::vector<Wide> result(bins.size() / 2);
  for (std::size_t i = 0; i < result.size(); ++i)
    result[i] = bins[2 * i] * bins[2 * i] + bins[2 * i + 1] * bins[2 * i + 1];
  return result;
}

// Along one axis the first `head` and the last `tail` elements are signal, and those between are padding.
struct PaddedAxis {
  std::size_t extent;
  std::size_t head;
  std::size_t tail;
};

std::vector<PaddedAxis> padded_axes(const Problem& problem) {
  std::vector<PaddedAxis> axes;
  for (const std::size_t extent : packed(problem).input.extents) {
    // After the halved axis, a spectrum keeps its symmetry only if it keeps -k along with k.
    const bool two_sided = problem.kind == Kind::c2r && !axes.empty();
    const std::size_t head = two_sided ? (extent + 3) / 4 : (extent + 1) / 2;
    axes.push_back({extent, head, two_sided ? head - 1 : 0});
  }
  return axes;
}

bool is_signal(const std::vector<PaddedAxis>& axes, std::size_t offset) {
  for (const auto& [extent, head, tail] : axes) {
    if (offset % extent >= head && offset % extent < extent - tail) return false;
    offset /= extent;
  }
  return true;
}

// Takes the offset apart axis by axis; what remains of it is the batch item.
std::string padding_body(const Problem& problem, const std::vector<PaddedAxis>& axes) {
  const std::string type = input_type(problem);
  std::string body = "  uint stored = 0, k;\n";
  std::size_t stride = 1;
  for (const auto& [extent, head, tail] : axes) {
    body += fmt::format(
        "  k = offset % {0}u;\n"
        "  offset /= {0}u;\n"
        "  if (k >= {1}u && k < {2}u) return ({3})(0);\n"
        "  stored += (k < {1}u ? k : k - {4}u) * {5}u;\n",
        extent, head, extent - tail, type, extent - head - tail, stride);
    stride *= head + tail;
  }
  return body + fmt::format("  return ((__global const {}*)userdata)[stored + offset * {}u];\n", type, stride);
}

template <class Real>
std::vector<Real> hann_window(const Problem& problem) {
  std::vector<Real> window(problem.points());
  for (std::size_t i = 0; i < window.size(); ++i) {
    double root = 1;
    std::size_t rest = i;
    for (const std::size_t length : problem.lengths) {
      root *= std::sin(std::numbers::pi * (static_cast<double>(rest % length) + 0.5) / static_cast<double>(length));
      rest /= length;
    }
    window[i] = static_cast<Real>(root * root);
  }
  return window;
}

}  // namespace

std::string input_type(const Problem& problem) { return real_type(problem) + (problem.kind == Kind::r2c ? "" : "2"); }

std::string output_type(const Problem& problem) { return real_type(problem) + (problem.kind == Kind::c2r ? "" : "2"); }

template <class Real>
Scenario<Real> zero_padding(const Problem& problem) {
  const std::vector<PaddedAxis> axes = padded_axes(problem);
  const std::size_t width = problem.kind == Kind::r2c ? 1 : 2;
  std::vector<Real> padded = random_input<Real>(problem);
  std::vector<Real> signal;
  for (std::size_t i = 0; i < padded.size(); ++i) {
    if (is_signal(axes, i / width)) {
      signal.push_back(padded[i]);
    } else {
      padded[i] = 0;
    }
  }
  return {.problem = problem,
          .pre = {{pre_snippet(problem, "pad", padding_body(problem, axes)), std::move(signal)}},
          .in_place = problem.kind == Kind::c2c,
          .expected = reference(problem, widen(padded))};
}

template <class Real>
Scenario<Real> samples_to_magnitudes(const Problem& problem) {
  std::vector<Wider<Real>> samples(problem.batch * problem.points());
  std::vector<std::byte> input;
  input.reserve(3 * samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto sample = static_cast<std::int32_t>(noise_at(i) * 0x7fffff);
    samples[i] = sample;
    for (const int shift : {16, 8, 0}) input.push_back(static_cast<std::byte>(sample >> shift));
  }
  std::vector<Wider<Real>> magnitudes = powers(reference(problem, std::move(samples)));
  for (auto& value : magnitudes) value = std::sqrt(value);

  const std::string body =
      "  __global const uchar* bytes = (__global const uchar*)input + 3 * (size_t)offset;\n"
      "  return as_char(bytes[0]) * 65536 + bytes[1] * 256 + bytes[2];\n";
  return {.problem = problem,
          .pre = {{pre_snippet(problem, "widen", body), {}}},
          .post = {{post_snippet(problem, "magnitude", "sqrt(bin.x * bin.x + bin.y * bin.y)"), {}}},
          .input = std::move(input),
          .expected = std::move(magnitudes)};
}

template <class Real>
Scenario<Real> window_to_power(const Problem& problem) {
  const std::vector<Real> input = random_input<Real>(problem);
  const std::vector<Real> window = hann_window<Real>(problem);
  const std::size_t width = problem.input_scalars() / problem.points();
  std::vector<Wider<Real>> windowed = widen(input);
  for (std::size_t i = 0; i < windowed.size(); ++i) windowed[i] *= window[i / width % window.size()];

  const std::string body =
      fmt::format("  return ((__global const {}*)input)[offset] * ((__global const {}*)userdata)[offset % {}u];\n",
                  input_type(problem), real_type(problem), window.size());
  return {.problem = problem,
          .pre = {{pre_snippet(problem, "window", body), window}},
          .post = {{post_snippet(problem, "power", "bin.x * bin.x + bin.y * bin.y"), {}}},
          .input = bytes_of(input),
          .expected = powers(reference(problem, std::move(windowed)))};
}

template <class Real>
Scenario<Real> user_snippets(const Problem& problem, const std::optional<Snippet>& pre,
                             const std::optional<Snippet>& post) {
  Scenario<Real> scenario{.problem = problem, .input = bytes_of(random_input<Real>(problem))};
  // With the exponent's top bit clear in every pair of bytes, the input is finite even if it is read as halves.
  for (std::size_t i = std::endian::native == std::endian::little ? 1 : 0; i < scenario.input.size(); i += 2) {
    scenario.input[i] &= ~std::byte{0x40};
  }
  const std::size_t count = 2 * problem.batch * problem.points();
  if (pre) scenario.pre = {*pre, noise<Real>(count, count)};
  if (post) scenario.post = {*post, noise<Real>(2 * count, count)};
  return scenario;
}

template Scenario<float> zero_padding(const Problem&);
template Scenario<double> zero_padding(const Problem&);
template Scenario<float> samples_to_magnitudes(const Problem&);
template Scenario<double> samples_to_magnitudes(const Problem&);
template Scenario<float> window_to_power(const Problem&);
template Scenario<double> window_to_power(const Problem&);
template Scenario<float> user_snippets(const Problem&, const std::optional<Snippet>&, const std::optional<Snippet>&);
template Scenario<double> user_snippets(const Problem&, const std::optional<Snippet>&, const std::optional<Snippet>&);

}  // namespace clfft::client::callbacks

#include "support/signals/pipeline.hpp"

#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include <cmath>

namespace clfft::test {

bool Pipeline::is_real(clfftSide side) const {
  if (kind == Kind::cosine || kind == Kind::real_filter) return true;
  return kind == (side == CLFFT_INPUT ? Kind::real_forward : Kind::real_backward);
}

clfftSide Pipeline::spectrum_side() const {
  return overlap_add || kind == Kind::real_backward ? CLFFT_INPUT : CLFFT_OUTPUT;
}

Count Pipeline::frame_length() const {
  return frames.value().window.empty() ? lengths[0] * frames.value().taps : std::ssize(frames.value().window);
}

Count Pipeline::frame_count() const {
  const Frames& own = frames.value();
  return static_cast<Count>(own.count > 0 ? own.count : (own.samples + 2 * own.padding - frame_length()) / own.hop + 1);
}

Counts Pipeline::shape(clfftSide side) const {
  Counts result = lengths;
  if (side != spectrum_side()) return frames ? Counts{static_cast<Count>(frames->samples)} : result;
  if (kind == Kind::real_forward || kind == Kind::real_backward) result[0] = result[0] / 2 + 1;
  if (bins > 0) result[0] = bins;
  for (std::size_t axis = 0; axis < filter.lengths.size(); ++axis) {
    if (filter.mode == CLFFT_LINEAR_FULL) result[axis] += static_cast<Count>(filter.lengths[axis]) - 1;
    if (filter.mode == CLFFT_LINEAR_VALID) result[axis] -= static_cast<Count>(filter.lengths[axis]) - 1;
  }
  const cl_ulong group = power && power->group > 0 ? power->group : 1;
  if (frames) result.push_back(static_cast<Count>((frame_count() - 1) / group + 1));
  return result;
}

std::ostream& operator<<(std::ostream& out, const Pipeline& p) {
  constexpr std::array kinds{"complex", "real forward", "real backward", "cosine", "real filter", "complex filter"};
  fmt::print(out, "{} {} times {} on {}", kinds.at(fmt::underlying(p.kind)), p.lengths, p.batch, name_of(p.pose));
  if (const std::optional<Frames>& f = p.frames)
    fmt::print(out, ", {} frames of {} by {} in {} samples, padding {} of kind {}, {} taps", p.frame_count(),
               p.frame_length(), f->hop, f->samples, f->padding, fmt::underlying(f->ends), f->taps);
  if (p.power) fmt::print(out, ", {} in groups of {}", p.power->magnitude ? "magnitude" : "power", p.power->group);
  if (p.is_filter())
    fmt::print(out, ", filter {} in mode {}, bank {}", p.filter.lengths, fmt::underlying(p.filter.mode),
               p.filter.bank_axes);
  if (p.bins > 0) fmt::print(out, ", {} bins from {}", p.bins, p.first_bin);
  for (const auto& [holds, name] : {std::pair{p.overlap_add, "overlap-add"},
                                    {p.frames && p.frames->remove_mean, "without means"},
                                    {p.frames && p.frames->plain_sum, "plain sum"},
                                    {p.frames_fastest, "frames fastest"},
                                    {p.power && p.power->one_sided, "one-sided"},
                                    {p.power && p.power->decibels, "decibels"},
                                    {p.filter.correlate, "correlation"},
                                    {p.filter.at_enqueue, "at enqueue"},
                                    {p.centred_input, "centred input"},
                                    {p.centred_output, "centred output"},
                                    {p.is_double, "double"},
                                    {p.backward, "backward"},
                                    {p.in_place, "in place"},
                                    {p.planar, "planar"}})
    if (holds) out << ", " << name;
  return out << fmt::format(", storage {}, callbacks {} {}, gap {}", fmt::underlying(p.storage), fmt::underlying(p.pre),
                            fmt::underlying(p.post), p.gap);
}

std::vector<double> uneven_window(Count length) {
  std::vector<double> window(length);
  for (Count n = 0; n < length; ++n) window[n] = 1 + std::sin(static_cast<double>(n * n)) / 2;
  return window;
}

}  // namespace clfft::test

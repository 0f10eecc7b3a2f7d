#include "fft/frames.hpp"

#include <algorithm>
#include <span>

#include "base/error.hpp"

namespace clfft::fft {
namespace {

// A sum of squared windows counts as zero below this share of the largest square.
constexpr double negligible = 1e-10;

// The squared windows that meet at each sample. Sample j of hop q has element j + r hop of frame q - r, where that
// frame exists.
class Squares {
 public:
  Squares(const Frames& frames, Taper taper)
      : length_(frames.length),
        hop_(frames.hop),
        count_(frames.count),
        overlaps_(frames.overlaps()),
        taper_(std::move(taper)) {
    if (!taper_) return;
    for (Count n = 0; n < length_; ++n) least_ = std::max(least_, negligible * square(n));
    for_each_sample([&](Count j, Sums before, Sums /*from*/) {
      if (before.back() <= least_)
        throw base::Error(CLFFT_INVALID_PLAN,
                          "the window cannot be inverted with a hop of {}: it is zero at element {}, and at all that "
                          "overlap with it",
                          hop_, j);
    });
  }

  void divided_window(const RealTable::Sink& sink) const {
    for_each_sample([&](Count j, Sums before, Sums /*from*/) {
      for (Count n = j; n < length_; n += hop_) sink(n, weight(n) / before.back());
    });
  }

  void corrections(const RealTable::Sink& sink) const {
    for_each_sample([&](Count j, Sums before, Sums from) {
      for (Count row = 0; row < 2 * overlaps_; ++row) {
        const Count q = row < overlaps_ ? row : count_ + row - overlaps_;
        const Count first = std::max<Count>(q - count_ + 1, 0), end = std::min(q, overlaps_) + 1;
        const double present = end > overlaps_ ? from[first] : before[end] - before[first];
        sink(row * hop_ + j, before.back() / (present > least_ ? present : 1));
      }
      sink(2 * overlaps_ * hop_ + j, 1);
    });
  }

 private:
  using Sums = std::span<const double>;

  [[nodiscard]] double weight(Count n) const { return taper_ ? (*taper_)[n] : 1; }
  [[nodiscard]] double square(Count n) const { return n < length_ ? weight(n) * weight(n) : 0; }

  // The squares are summed from both ends, so that a small sum is not the difference of large ones.
  void for_each_sample(const auto& visit) const {
    std::vector<double> before(overlaps_ + 2), from(overlaps_ + 2);
    for (Count j = 0; j < hop_; ++j) {
      for (Count r = 0; r <= overlaps_; ++r) {
        before[r + 1] = before[r] + square(j + r * hop_);
        from[overlaps_ - r] = from[overlaps_ - r + 1] + square(j + (overlaps_ - r) * hop_);
      }
      visit(j, before, from);
    }
  }

  Count length_, hop_, count_, overlaps_;
  Taper taper_;
  double least_ = 0;
};

Reals real_table(Count size, std::function<void(const RealTable::Sink&)> compute) {
  return std::make_shared<RealTable>(RealTable{size, std::move(compute)});
}

}  // namespace

Reals listed(const Taper& values) {
  if (!values) return {};
  return real_table(std::ssize(*values), [values](const RealTable::Sink& sink) {
    for (Count i = 0; i < std::ssize(*values); ++i) sink(i, (*values)[i]);
  });
}

Frames inverted(Frames frames, const Taper& taper) {
  const Squares squares(frames, taper);
  frames.window = real_table(frames.length, std::bind_front(&Squares::divided_window, squares));
  if (frames.overlaps() > 0)
    frames.corrections =
        real_table((2 * frames.overlaps() + 1) * frames.hop, std::bind_front(&Squares::corrections, squares));
  return frames;
}

}  // namespace clfft::fft

#include "fft/kernel/stages.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

// Joins a site to one element of the array. A site is the sum of its taps when read, and feeds them all when written.
struct Tap {
  std::size_t site;
  std::vector<Index> at;  // along each axis
  Mask mask;
  Exact factor{1};
  bool conjugate = false;
  std::function<Complex(const Complex&)> weigh;  // when read
  bool may_overread = false;                     // elements that exist, and that `weigh` then drops
};
using Taps = std::vector<Tap>;

void expand(Block& block, const Remap& remap, const Site&, const Tap& tap, Taps& taps) {
  const Index& coordinate = tap.at[remap.axis];
  for (const Piece& piece : remap.pieces) {
    Tap& part = taps.emplace_back(tap);
    part.mask = tap.mask & within(block, coordinate, piece.first, piece.end);
    part.at[remap.axis] = coordinate * piece.step + piece.shift;
    part.factor = part.factor * piece.sign;
  }
}

// y -> -y modulo the length, along axes `axis` and up.
void mirror(Block& block, const Fold& fold, std::size_t axis, Tap tap, Taps& taps) {
  if (axis > fold.other_lengths.size()) {
    taps.push_back(std::move(tap));
    return;
  }
  const Index y = tap.at[axis];
  const Count length = fold.other_lengths[axis - 1];
  if (y.lane_step() == 0) {
    tap.at[axis] = block.bounded(fmt::format("{0} > 0 ? {1} - ({0}) : 0", y.text(), length), length - 1);
  } else {
    Tap zero = tap;
    zero.mask = tap.mask & less(block, y, 1);
    mirror(block, fold, axis + 1, std::move(zero), taps);
    tap.mask = tap.mask & less(block, 0, y);
    tap.at[axis] = Index(length) - y;
  }
  mirror(block, fold, axis + 1, std::move(tap), taps);
}

// Rows 0 and rows / 2 are their own mirror images, so their upper halves are not stored. Reading gives zeros there and
// doubles the lower halves instead: the real part, which is all that the backward transform keeps of these rows, comes
// out the same, and no callback sees an element twice.
void expand(Block& block, const Fold& fold, const Site& site, const Tap& tap, Taps& taps) {
  const Index k = tap.at[0];
  const Mask paired_row = within(block, evaluate(fold.row, site), 1, (fold.rows + 1) / 2);
  const Mask inner = within(block, k, 1, (fold.length + 1) / 2);
  const Mask first = less(block, k, 1), last = within(block, k, (fold.length + 1) / 2, fold.length / 2 + 1);
  const bool real_ends = fold.other_lengths.empty();

  Tap& lower = taps.emplace_back(tap);
  lower.mask = tap.mask & less(block, k, fold.length / 2 + 1);
  lower.weigh = [=](const Complex& v) {
    const Complex end{v.re, real_ends ? Real() : v.im};
    return masked(inner, v * 2 - masked(paired_row, v)) + masked(first, end) + masked(last, end);
  };

  Tap upper = tap;
  const Mask wanted = paired_row & less(block, fold.length / 2, k);
  upper.mask = tap.mask & wanted;
  if (tap.may_overread && !upper.mask.never && !wanted.lane_bits.empty()) {  // whole vectors load far faster
    upper.mask = tap.mask & less(block, (fold.length - 1) / 2, k);
    upper.weigh = [=](const Complex& v) { return masked(wanted, v); };
  }
  upper.at[0] = Index(fold.length) - k;
  upper.conjugate = true;
  if (!upper.mask.never) mirror(block, fold, 1, std::move(upper), taps);
}

Taps taps_of(Block& block, const View& view, const std::vector<Site>& sites, bool may_overread) {
  Taps taps;
  for (std::size_t i = 0; i < sites.size(); ++i)
    for (int part = 0; part < (view.pairing ? 2 : 1); ++part) {
      Site site = sites[i];
      if (view.pairing) site.coordinates[*view.pairing] = site.coordinates[*view.pairing] * 2 + part;
      Tap& tap = taps.emplace_back(Tap{i, {}, site.mask, {1 - part, part}, false, {}, may_overread});
      for (const Form& form : view.coordinates) tap.at.push_back(evaluate(form, site));
    }
  for (const Stage& stage : view.stages) {
    Taps expanded;
    for (const Tap& tap : taps)
      if (!tap.mask.never) std::visit([&](const auto& s) { expand(block, s, sites[tap.site], tap, expanded); }, stage);
    taps = std::move(expanded);
  }
  return taps;
}

std::vector<Access> accesses_of(const Taps& taps, const Array& array) {
  std::vector<Access> accesses;
  for (const Tap& tap : taps) {
    Index offset;
    for (std::size_t axis = 0; axis < tap.at.size(); ++axis) offset = offset + tap.at[axis] * array.strides[axis];
    accesses.push_back({offset, tap.mask});
  }
  return accesses;
}

Complex amplified(const Terminal& terminal, const Complex& value) {
  return {terminal.real_gain ? value.re * *terminal.real_gain : value.re,
          terminal.imaginary_gain ? value.im * *terminal.imaginary_gain : value.im};
}

}  // namespace

Index evaluate(const Form& form, const Site& site) {
  Index sum;
  for (std::size_t dim = 0; dim < form.size(); ++dim) sum = sum + site.coordinates[dim] * form[dim];
  return sum;
}

Values Terminal::read(Block& block, const std::vector<Site>& sites) const {
  const Taps taps = taps_of(block, *view, sites, !port.callback);
  const Values loaded = port.load(block, accesses_of(taps, view->array));
  Values values(sites.size());
  for (std::size_t i = 0; i < taps.size(); ++i) {
    Complex value = amplified(*this, loaded[i]) * taps[i].factor;
    if (taps[i].weigh) value = taps[i].weigh(value);
    values[taps[i].site] = values[taps[i].site] + (taps[i].conjugate ? conj(value) : value);
  }
  return values;
}

void Terminal::write(Block& block, const std::vector<Site>& sites, const Values& values) const {
  const Taps taps = taps_of(block, *view, sites, false);
  Values outgoing;
  for (const Tap& tap : taps) {
    const Complex value = values[tap.site] * tap.factor;
    outgoing.push_back(amplified(*this, tap.conjugate ? conj(value) : value));
  }
  port.store(block, accesses_of(taps, view->array), outgoing);
}

}  // namespace clfft::fft

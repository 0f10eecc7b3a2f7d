// Reduces reading or writing the points of a sweep to accesses of its array. Each point starts as one term, or as two
// where it is a pair of reals, and each stage of the view replaces every term by others. A condition becomes a mask and
// not a branch, so that the same code serves scalars and vectors.
#include "fft/kernel/stages.hpp"

#include <utility>

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

// Joins a point to one element of the array. A point is the sum of its terms when read, and feeds them all when
// written.
struct Term : Element {
  std::size_t point;
  Exact factor{1};
  bool conjugate = false;
  std::function<Complex(const Complex&)> weigh{};  // applied to an element that is read
};
using Terms = std::vector<Term>;

enum class Use : std::uint8_t {
  write,
  read,         // exactly the elements that are needed, since a callback sees each
  read_freely,  // any element that exists, if that is faster
};

// Appends to `terms` what a stage makes of one term.
struct StageWriter {
  Block& block;
  Use use;
  const Point& point;
  const Term& term;
  Terms& terms;

  void operator()(const Remap& remap) const {
    const Index& coordinate = term.at[remap.axis];
    for (const Piece& piece : remap.pieces) {
      Term& part = terms.emplace_back(term);
      part.mask = term.mask & within(block, coordinate, piece.first, piece.end);
      part.at[remap.axis] = coordinate * piece.step + piece.shift;
      part.factor = part.factor * piece.sign;
    }
  }

  // The spectrum of N reals has X[N - k] = conj X[k], and the array stores k <= N / 2. The sweeps hold another half:
  // the rows r = k mod R with r <= R / 2. Bin N - k lies in row R - r. So a row with 0 < r < R / 2 is paired with a
  // missing one, and its upper bins stand for that row's lower bins; rows 0 and R / 2 are their own mirror images.
  // For N = 24 and R = 4, row 1 holds 1, 5, 9, 13, 17 and 21, and the last three give the bins 11, 7 and 3.
  //
  //                   paired row      rows 0 and R / 2: written   read
  //   k = 0, N / 2    does not occur  X[k]                        X[k]
  //   0 < k < N / 2   X[k]            X[k]                        2 X[k]
  //   k > N / 2       conj X[N - k]   dropped                     0
  //
  // The last column is right because a backward transform keeps only the real part of those rows, to which a bin and
  // its mirror image add the same. No callback then sees an element twice.
  struct Bins {
    Mask in_paired_row, inner, zero, nyquist;
  };

  void operator()(const Fold& fold) const {
    const Index& k = term.at[0];
    const Count half = fold.length / 2, inner_end = (fold.length + 1) / 2;
    const Bins bins{within(block, index_of(fold.row, point), 1, (fold.rows + 1) / 2), within(block, k, 1, inner_end),
                    less(block, k, 1), within(block, k, inner_end, half + 1)};
    Term lower = term, upper = term;
    lower.mask = term.mask & less(block, k, half + 1);
    const Mask upper_bins = bins.in_paired_row & less(block, half, k);
    upper.mask = term.mask & upper_bins;
    upper.at[0] = Index(fold.length) - k;
    upper.conjugate = true;
    if (use != Use::write) weigh_for_reading(fold, bins, upper_bins, lower, upper);
    terms.push_back(std::move(lower));
    if (!upper.mask.never) negate_axes(fold, 1, std::move(upper));
  }

  void weigh_for_reading(const Fold& fold, const Bins& bins, const Mask& upper_bins, Term& lower, Term& upper) const {
    // Bins 0 and N / 2 are real, whatever the array holds, unless other axes are transformed already.
    lower.weigh = [bins, real_ends = fold.other_lengths.empty()](const Complex& v) {
      const Complex end{v.re, real_ends ? Real() : v.im};
      return masked(bins.inner, v * 2 - masked(bins.in_paired_row, v)) + masked(bins.zero, end) +
             masked(bins.nyquist, end);
    };
    if (use != Use::read_freely || upper.mask.never || upper_bins.lane_bits.empty()) return;
    // Whole vectors load far faster than some of their lanes, so load all that exist and drop the others afterwards.
    upper.mask = term.mask & less(block, (fold.length - 1) / 2, term.at[0]);
    upper.weigh = [=](const Complex& v) { return masked(upper_bins, v); };
  }

  // With several axes the symmetry is X[-k, -y] = conj X[k, y]. Negates y modulo its length, along `axis` and up.
  void negate_axes(const Fold& fold, std::size_t axis, Term image) const {
    if (axis > fold.other_lengths.size()) return terms.push_back(std::move(image));
    const Index y = image.at[axis];
    const Count length = fold.other_lengths[axis - 1];
    if (y.lane_step() == 0) {
      image.at[axis] = block.bounded(fmt::format("{0} > 0 ? {1} - ({0}) : 0", y.text(), length), length - 1);
    } else {  // an index must be linear in the lane's number, so y = 0 is a term of its own
      Term zero = image;
      zero.mask = image.mask & less(block, y, 1);
      negate_axes(fold, axis + 1, std::move(zero));
      image.mask = image.mask & less(block, 0, y);
      image.at[axis] = Index(length) - y;
    }
    negate_axes(fold, axis + 1, std::move(image));
  }
};

Terms terms_of(Block& block, const BoundView& bound, const std::vector<Point>& points, Use use) {
  const View& view = *bound.view;
  Terms terms;
  for (std::size_t i = 0; i < points.size(); ++i)
    for (int part = 0; part < (view.pairing ? 2 : 1); ++part) {  // a pair of reals is x[2n] + i x[2n + 1]
      Point point = points[i];
      if (view.pairing) point.coordinates[*view.pairing] = point.coordinates[*view.pairing] * 2 + part;
      const Index column = index_of(bound.columns, point) - bound.first_column;
      Term& term = terms.emplace_back(Term{{{}, point.in_array, point.wanted, column}, i, {1 - part, part}});
      for (const Strides& strides : view.coordinates) term.at.push_back(index_of(strides, point));
      if (view.first_turn) term.at[1] = term.at[1] + bound.array.turn + *view.first_turn;
    }
  for (const Stage& stage : view.stages)
    for (const Term& term : std::exchange(terms, {}))
      if (!term.mask.never) std::visit(StageWriter{block, use, points[term.point], term, terms}, stage);
  std::erase_if(terms, [](const Term& term) { return term.mask.never; });
  return terms;
}

}  // namespace

Index index_of(const Strides& strides, const Point& point) {
  Index sum;
  for (std::size_t dim = 0; dim < strides.size(); ++dim) sum = sum + point.coordinates[dim] * strides[dim];
  return sum;
}

Index offset_of(Block& block, Index number, std::span<const Digit> digits) {
  Index sum;
  for (const Digit& digit : digits.first(digits.size() - 1)) {
    const auto [higher, value] = block.divide(number, digit.radix);
    sum = sum + value * digit.stride;
    number = higher;
  }
  return sum + number * digits.back().stride;
}

Values BoundView::read(Block& block, const std::vector<Point>& points) const {
  const Terms terms = terms_of(block, *this, points, array.port.callback ? Use::read : Use::read_freely);
  const Values loaded = array.read(block, {terms.begin(), terms.end()});
  Values values(points.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Complex value = loaded[i] * terms[i].factor;
    if (terms[i].weigh) value = terms[i].weigh(value);
    values[terms[i].point] = values[terms[i].point] + (terms[i].conjugate ? conj(value) : value);
  }
  return values;
}

void BoundView::write(Block& block, const std::vector<Point>& points, const Values& values) const {
  const Terms terms = terms_of(block, *this, points, Use::write);
  Values outgoing;
  for (const Term& term : terms) {
    const Complex value = values[term.point] * term.factor;
    outgoing.push_back(term.conjugate ? conj(value) : value);
  }
  array.write(block, {terms.begin(), terms.end()}, outgoing);
}

}  // namespace clfft::fft

#include "fft/kernel/stages.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

// Joins a site to one element of the array. A site is the sum of its terms when read, and feeds them all when written.
struct Term {
  std::size_t site;
  std::vector<Index> at;  // along each axis
  Mask mask;
  Exact factor{1};
  bool conjugate = false;
  std::function<Complex(const Complex&)> weigh;  // when read
  bool may_overread = false;                     // elements that exist, and that `weigh` then drops
};
using Terms = std::vector<Term>;

void expand(Block& block, const Remap& remap, const Site&, const Term& term, Terms& terms) {
  const Index& coordinate = term.at[remap.axis];
  for (const Piece& piece : remap.pieces) {
    Term& part = terms.emplace_back(term);
    part.mask = term.mask & within(block, coordinate, piece.first, piece.end);
    part.at[remap.axis] = coordinate * piece.step + piece.shift;
    part.factor = part.factor * piece.sign;
  }
}

// y -> -y modulo the length, along axes `axis` and up.
void mirror(Block& block, const Fold& fold, std::size_t axis, Term term, Terms& terms) {
  if (axis > fold.other_lengths.size()) {
    terms.push_back(std::move(term));
    return;
  }
  const Index y = term.at[axis];
  const Count length = fold.other_lengths[axis - 1];
  if (y.lane_step() == 0) {
    term.at[axis] = block.bounded(fmt::format("{0} > 0 ? {1} - ({0}) : 0", y.text(), length), length - 1);
  } else {
    Term zero = term;
    zero.mask = term.mask & less(block, y, 1);
    mirror(block, fold, axis + 1, std::move(zero), terms);
    term.mask = term.mask & less(block, 0, y);
    term.at[axis] = Index(length) - y;
  }
  mirror(block, fold, axis + 1, std::move(term), terms);
}

// Rows 0 and rows / 2 are their own mirror images, so their upper halves are not stored. Reading gives zeros there and
// doubles the lower halves instead: the real part, which is all that the backward transform keeps of these rows, comes
// out the same, and no callback sees an element twice.
void expand(Block& block, const Fold& fold, const Site& site, const Term& term, Terms& terms) {
  const Index k = term.at[0];
  const Mask paired_row = within(block, evaluate(fold.row, site), 1, (fold.rows + 1) / 2);
  const Mask inner = within(block, k, 1, (fold.length + 1) / 2);
  const Mask first = less(block, k, 1), last = within(block, k, (fold.length + 1) / 2, fold.length / 2 + 1);
  const bool real_ends = fold.other_lengths.empty();

  Term& lower = terms.emplace_back(term);
  lower.mask = term.mask & less(block, k, fold.length / 2 + 1);
  lower.weigh = [=](const Complex& v) {
    const Complex end{v.re, real_ends ? Real() : v.im};
    return masked(inner, v * 2 - masked(paired_row, v)) + masked(first, end) + masked(last, end);
  };

  Term upper = term;
  const Mask wanted = paired_row & less(block, fold.length / 2, k);
  upper.mask = term.mask & wanted;
  if (term.may_overread && !upper.mask.never && !wanted.lane_bits.empty()) {  // whole vectors load far faster
    upper.mask = term.mask & less(block, (fold.length - 1) / 2, k);
    upper.weigh = [=](const Complex& v) { return masked(wanted, v); };
  }
  upper.at[0] = Index(fold.length) - k;
  upper.conjugate = true;
  if (!upper.mask.never) mirror(block, fold, 1, std::move(upper), terms);
}

Terms terms_of(Block& block, const View& view, const std::vector<Site>& sites, bool may_overread) {
  Terms terms;
  for (std::size_t i = 0; i < sites.size(); ++i)
    for (int part = 0; part < (view.pairing ? 2 : 1); ++part) {
      Site site = sites[i];
      if (view.pairing) site.coordinates[*view.pairing] = site.coordinates[*view.pairing] * 2 + part;
      Term& term = terms.emplace_back(Term{i, {}, site.mask, {1 - part, part}, false, {}, may_overread});
      for (const Strides& form : view.coordinates) term.at.push_back(evaluate(form, site));
    }
  for (const Stage& stage : view.stages) {
    Terms expanded;
    for (const Term& term : terms)
      if (!term.mask.never)
        std::visit([&](const auto& s) { expand(block, s, sites[term.site], term, expanded); }, stage);
    terms = std::move(expanded);
  }
  return terms;
}

std::vector<Access> accesses_of(const Terms& terms, const Array& array) {
  std::vector<Access> accesses;
  for (const Term& term : terms) {
    Index offset;
    for (std::size_t axis = 0; axis < term.at.size(); ++axis) offset = offset + term.at[axis] * array.strides[axis];
    accesses.push_back({offset, term.mask});
  }
  return accesses;
}

Complex amplified(const Terminal& terminal, const Complex& value) {
  return {terminal.real_gain ? value.re * *terminal.real_gain : value.re,
          terminal.imaginary_gain ? value.im * *terminal.imaginary_gain : value.im};
}

}  // namespace

Index evaluate(const Strides& form, const Site& site) {
  Index sum;
  for (std::size_t dim = 0; dim < form.size(); ++dim) sum = sum + site.coordinates[dim] * form[dim];
  return sum;
}

Values Terminal::read(Block& block, const std::vector<Site>& sites) const {
  const Terms terms = terms_of(block, *view, sites, !port.callback);
  const Values loaded = port.load(block, accesses_of(terms, view->array));
  Values values(sites.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    Complex value = amplified(*this, loaded[i]) * terms[i].factor;
    if (terms[i].weigh) value = terms[i].weigh(value);
    values[terms[i].site] = values[terms[i].site] + (terms[i].conjugate ? conj(value) : value);
  }
  return values;
}

void Terminal::write(Block& block, const std::vector<Site>& sites, const Values& values) const {
  const Terms terms = terms_of(block, *view, sites, false);
  Values outgoing;
  for (const Term& term : terms) {
    const Complex value = values[term.site] * term.factor;
    outgoing.push_back(amplified(*this, term.conjugate ? conj(value) : value));
  }
  port.store(block, accesses_of(terms, view->array), outgoing);
}

}  // namespace clfft::fft

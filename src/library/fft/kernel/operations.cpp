#include "fft/kernel/operations.hpp"

#include <algorithm>
#include <cmath>

#include "fft/kernel/butterfly.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

// The powers w^(k n step) that a set of values is multiplied by.
struct Powers {
  Count order, step;
  Count k_extent, n_extent;
  bool n_fastest;  // neighbouring work-items, or lanes, differ in n
  Count base;      // k = low + base * high, from two small tables; k_extent for a single one
};

class OperationWriter {
 public:
  OperationWriter(const TileContext& context, const Step& step, const Repetition& repetition,
                  const Operation& operation, Values& values)
      : context_(context),
        block_(context.block),
        step_(step),
        repetition_(repetition),
        domain_(operation.domain),
        transposed_(operation.transposed),
        values_(values) {}

  void operator()(const Butterfly&) {
    if (!transposed_) values_ = butterfly(values_);
    if (step_.rest > 1) {
      const Count order = step_.radix * step_.rest;
      const bool n_fastest = !context_.is_cpu && step_.loops.front().dim == step_.dim;
      const Powers powers{order, 1, step_.radix, step_.rest, n_fastest, base_for(step_.radix, order, 1)};
      for (Count r = 1; r < step_.radix; ++r) values_[r] = values_[r] * power(powers, r, repetition_.rest(), {});
    }
    if (transposed_) values_ = butterfly(values_);
  }

  void operator()(const Twiddle& twiddle) {
    const Sweep& sweep = context_.sweep;
    const Count k_extent = sweep.dims[twiddle.k_dim].extent, n_extent = sweep.dims[twiddle.n_dim].extent;
    const std::size_t fastest = sweep.tiling.lane_dim.value_or(step_.loops.empty() ? 0 : step_.loops.front().dim);
    const Count base = sweep.transforms(twiddle.k_dim)
                           ? base_for(k_extent, k_extent * n_extent, domain_.frequency ? step_.done : step_.rest)
                           : k_extent;
    const Powers powers{twiddle.order, twiddle.step, k_extent, n_extent, fastest != twiddle.k_dim, base};
    Strides both(sweep.dims.size());
    both[twiddle.k_dim] = both[twiddle.n_dim] = 1;
    const std::vector<Site> sites = repetition_.sites(domain_);
    const std::vector<Access> lookups = repetition_.lookups(domain_, both);
    for (std::size_t i = 0; i < sites.size(); ++i)
      if (const Index& k = sites[i].coordinates[twiddle.k_dim]; k != 0 && !lookups[i].mask.never)
        values_[i] = values_[i] * power(powers, k, sites[i].coordinates[twiddle.n_dim], lookups[i].mask);
  }

  void operator()(const Multiply& multiply) {
    scale_by(read(multiply.table, repetition_.lookups(domain_, multiply.index)));
  }

  void operator()(const ApplyFilter& filter) {
    scale_by(context_.spectrum.load(block_, repetition_.lookups(domain_, filter.index)));
    for (Complex& value : values_) value = conj(value);
  }

  // Bin 0 is x[0] plus the sum of the others, which frequency 0 holds now. Every other bin lacks x[0], and adding it to
  // frequency 0 of the product gives it to them all.
  void operator()(const RaderProduct& rader) {
    Strides along(context_.sweep.dims.size());
    along[step_.dim] = 1;
    const std::vector<Access> lookups = repetition_.lookups(domain_, along);
    const Access spare = repetition_.spare(less(block_, lookups.front().offset, 1));
    const Complex first = context_.tile.load(block_, {spare}).front();
    context_.tile.store(block_, {spare}, {first + values_.front()});
    scale_by(read(rader_diagonal(rader.prime), lookups));
    values_.front() = values_.front() + first;
  }

  // Z is the transform of z[n] = x[2n] + i x[2n + 1], of length M. With S, D = Z[j] +- conj Z[M - j], the even samples'
  // transform is S / 2 and the odd ones' -i D / 2, so X[j] = S / 2 + P and conj X[M - j] = S / 2 - P, where
  // P = -i w^j D / 2. The transpose is the same map, times 2 for the bins that stand for their mirror images too.
  void operator()(const Untangle&) {
    const int gain = transposed_ ? 2 : 1;
    if (!repetition_.at_ends()) {
      const Index j = repetition_.sites(domain_).front().coordinates[step_.dim];
      const Complex w = read(untangle_table(context_.sweep.dims[step_.dim].extent, gain), {{j, {}}}).front();
      const Complex sum = (values_[0] + conj(values_[1])) * (0.5 * gain), odd = (values_[0] - conj(values_[1])) * w;
      values_ = {sum + odd, conj(sum - odd)};
      return;
    }
    const Values in = values_;
    if (transposed_)
      values_ = {{in[0].re + in[1].re, in[1].re - in[0].re}};
    else
      values_ = {{in[0].re + in[0].im, {}}, {in[0].re - in[0].im, {}}};
    if (context_.sweep.dims[step_.dim].extent % 4 == 0) values_.push_back(conj(in.back()) * gain);
  }

  void operator()(const Halve&) {
    const std::vector<Site> sites = repetition_.sites(domain_);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      const Index& k = sites[i].coordinates[step_.dim];
      const Complex others = masked(within(block_, k, 1, domain_.limit.value_or(0)), values_[i]);
      values_[i] = others * (transposed_ ? 2 : 1) + masked(less(block_, k, 1), Complex{values_[i].re, {}});
    }
  }

 private:
  // A table too large to stay in the nearest cache is split in two, at the price of one more product. The base divides
  // the distance between the values in hand, so that they share their low factor.
  [[nodiscard]] Count base_for(Count k_extent, Count entries, Count distance) const {
    const Count most_bytes = context_.is_cpu ? 64 << 10 : 16 << 10;
    if (entries * 2 * block_.scalar_bytes() <= most_bytes || k_extent < 6) return k_extent;
    const double root = std::sqrt(static_cast<double>(k_extent));
    if (distance == 1) return static_cast<Count>(std::ceil(root));
    return std::ranges::min(divisors(distance), {}, [&](Count d) { return d + ceil_div(k_extent, d); });
  }

  [[nodiscard]] Complex power(const Powers& powers, const Index& k, const Index& n, const Mask& mask) const {
    const auto entry = [&](const Index& digit, Count extent, Count weight) {
      const Count columns = powers.n_fastest ? powers.n_extent : extent, rows = extent * powers.n_extent / columns;
      const Index offset = powers.n_fastest ? n + digit * columns : digit + n * columns;
      return read(twiddle_table(powers.order, powers.step * weight, columns, rows), {{offset, mask}}).front();
    };
    if (powers.base >= powers.k_extent) return entry(k, powers.k_extent, 1);
    const auto [high, low] = block_.divide(k, powers.base);
    const Count highs = ceil_div(powers.k_extent, powers.base);
    if (high == 0) return entry(low, powers.base, 1);
    if (low == 0) return entry(high, highs, powers.base);
    return entry(low, powers.base, 1) * entry(high, highs, powers.base);
  }

  // Vectors read real and imaginary parts from separate planes.
  [[nodiscard]] Values read(const Table& table, const std::vector<Access>& accesses) const {
    const bool interleaved = accesses.front().offset.lane_step() == 0;
    const Constants::Place place = context_.constants.place(table, interleaved);
    // Under one name, a compiler would hold the way out's factors in registers all through to the way back.
    const Plane plane{transposed_ ? "constants_again" : "constants", "__global", false, true, true};
    return Port{
        interleaved ? Layout::interleaved : Layout::planar, plane, plane, place.real, place.imaginary, false, {}}
        .load(block_, accesses);
  }

  void scale_by(const Values& factors) {
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] = values_[i] * factors[i];
  }

  const TileContext& context_;
  Block& block_;
  const Step& step_;
  const Repetition& repetition_;
  const Domain& domain_;
  bool transposed_;
  Values& values_;
};

}  // namespace

Values operate(const TileContext& context, const Step& step, const Repetition& repetition, Values values) {
  for (const Operation& operation : step.operations)
    std::visit(OperationWriter(context, step, repetition, operation, values), operation.what);
  return values;
}

}  // namespace clfft::fft

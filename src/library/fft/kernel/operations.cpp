// Reduces each operation of step.hpp, and its transpose, to arithmetic on the values of one iteration.
#include "fft/kernel/operations.hpp"

#include "fft/kernel/butterfly.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

struct OperationWriter {
  const TileContext& context;
  const Step& step;
  const Iteration& iteration;
  const Domain& domain;
  bool transposed;
  Values& values;
  Block& block = context.block;

  // Result r of the butterfly is multiplied by w^(r n), where n counts the digits still to come.
  void operator()(const Butterfly& what) {
    if (!transposed) values = butterfly(values);
    for (Count r = 1; r < step.radix && step.twiddled; ++r)
      values[r] = values[r] * twiddle(what.twiddles, r, iteration.rest(), {});
    if (transposed) values = butterfly(values);
  }

  // A diagonal matrix is its own transpose.
  void operator()(const Twiddle& what) {
    Strides both(context.sweep.dims.size());
    both[what.k_dim] = both[what.n_dim] = 1;
    const std::vector<Point> points = iteration.points(domain);
    const std::vector<Access> lookups = iteration.lookups(domain, both);  // for their masks
    for (std::size_t i = 0; i < points.size(); ++i)
      if (const Index& k = points[i].coordinates[what.k_dim]; k != 0 && !lookups[i].mask.never)
        values[i] = values[i] * twiddle(what.table, k, points[i].coordinates[what.n_dim], lookups[i].mask);
  }

  void operator()(const Multiply& what) { scale_by(read(what.table, iteration.lookups(domain, what.index))); }

  void operator()(const ApplyFilter& filter) {
    scale_by(context.spectrum.load(block, iteration.lookups(domain, filter.index)));
    for (Complex& value : values) value = conj(value);
  }

  // Bin 0 is x[0] plus the sum of the others, which frequency 0 holds now. Every other bin lacks x[0], and adding it to
  // frequency 0 of the product gives it to them all.
  void operator()(const RaderProduct& rader) {
    Strides along(context.sweep.dims.size());
    along[step.dim] = 1;
    const std::vector<Access> lookups = iteration.lookups(domain, along);
    const Access spare = iteration.spare(less(block, lookups.front().offset, 1));
    const Complex first = context.tile.load(block, {spare}).front();
    context.tile.store(block, {spare}, {first + values.front()});
    scale_by(read(rader_diagonal(rader.lengths), lookups));
    values.front() = values.front() + first;
  }

  // Z is the transform of z[n] = x[2n] + i x[2n + 1], of length M. With S, D = Z[j] +- conj Z[M - j], the even samples'
  // transform is S / 2 and the odd ones' -i D / 2, so X[j] = S / 2 + P and conj X[M - j] = S / 2 - P, where
  // P = -i w^j D / 2. The transpose is the same map, times 2 for the bins that stand for their mirror images too.
  void operator()(const Untangle&) {
    const int gain = transposed ? 2 : 1;
    if (!iteration.is_unpaired()) {
      const Index j = iteration.points(domain).front().coordinates[step.dim];
      const Complex w = read(untangle_table(context.sweep.dims[step.dim].extent, gain), {{j, {}}}).front();
      const Complex sum = (values[0] + conj(values[1])) * (0.5 * gain), odd = (values[0] - conj(values[1])) * w;
      values = {sum + odd, conj(sum - odd)};
      return;
    }
    // Z[0] gives the real bins 0 and M. Z[M / 2], if there is one, is its own partner.
    const Values in = values;
    if (transposed)
      values = {{in[0].re + in[1].re, in[1].re - in[0].re}};
    else
      values = {{in[0].re + in[0].im, {}}, {in[0].re - in[0].im, {}}};
    if (context.sweep.dims[step.dim].extent % 4 == 0) values.push_back(conj(in.back()) * gain);
  }

  // The domain's limit drops the upper half. Bin 0 is real. Transposed, the others count twice.
  void operator()(const Halve&) {
    const std::vector<Point> points = iteration.points(domain);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Index& k = points[i].coordinates[step.dim];
      const Complex others = masked(within(block, k, 1, domain.limit.value_or(0)), values[i]);
      values[i] = others * (transposed ? 2 : 1) + masked(less(block, k, 1), Complex{values[i].re, {}});
    }
  }

  // w^(k n step), from one table or as w^(low n step) * w^(high n base step): see planner/twiddles.cpp.
  [[nodiscard]] Complex twiddle(const TwiddleTable& table, const Index& k, const Index& n, const Mask& mask) const {
    // w^(digit n weight step), from a table of all digits below `extent`.
    const auto entry = [&](const Index& digit, Count extent, Count weight) {
      const Count columns = table.n_fastest ? table.n_extent : extent, rows = extent * table.n_extent / columns;
      const Index offset = table.n_fastest ? n + digit * columns : digit + n * columns;
      return read(twiddle_table(table.order, table.step * weight, columns, rows), {{offset, mask}}).front();
    };
    if (table.base >= table.k_extent) return entry(k, table.k_extent, 1);
    const auto [high, low] = block.divide(k, table.base);
    const Count highs = ceil_div(table.k_extent, table.base);
    if (high == 0) return entry(low, table.base, 1);
    if (low == 0) return entry(high, highs, table.base);
    return entry(low, table.base, 1) * entry(high, highs, table.base);
  }

  // Vectors read real and imaginary parts from separate planes.
  [[nodiscard]] Values read(const Table& table, const std::vector<Access>& accesses) const {
    const bool interleaved = accesses.front().offset.lane_step() == 0;
    const auto [real, imaginary] = context.constants.place(table, interleaved);
    // Under one name, a compiler would hold the way out's factors in registers all through to the way back.
    const bool is_way_back = transposed != context.sweep.transposed;
    const Plane plane{is_way_back ? "constants_again" : "constants", "__global", Storage::native, true, true};
    const Layout layout = interleaved ? Layout::interleaved : Layout::planar;
    return Port{layout, plane, plane, real, imaginary, false, {}}.load(block, accesses);
  }

  void scale_by(const Values& factors) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = values[i] * factors[i];
  }
};

}  // namespace

Values operate(const TileContext& context, const Step& step, const Iteration& iteration, Values values) {
  for (const Operation& operation : step.operations)
    std::visit(OperationWriter{context, step, iteration, operation.domain, operation.transposed, values},
               operation.what);
  return values;
}

}  // namespace clfft::fft

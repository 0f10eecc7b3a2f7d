// Reduces reading and writing the elements of an array to accesses of its port. The optional parts of an Array lie on
// the way, in this order:
//
//   read    port -> framing -> less the mean -> weights -> sum -> gains
//   write   detection -> weights -> carry -> gains -> finish -> framing -> port
#include "fft/kernel/array_access.hpp"

#include <algorithm>

#include "fft/kernel/signal_access.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

Real applied(Block& block, const Real& x, const std::function<std::string(const std::string&)>& function) {
  return {block, block.let(block.real_type(x.width), function(x.text(block, x.width))), x.width};
}

struct ArrayWriter {
  const BoundArray& bound;
  Block& block;
  const Array& array = *bound.array;

  [[nodiscard]] static std::vector<Access> accesses(const Strides& strides, const Elements& elements) {
    std::vector<Access> result;
    for (const Element& element : elements)
      result.push_back({offset_in(strides, element), element.in_array & element.mask});
    return result;
  }

  void weigh(const Elements& elements, Values& values) const {
    if (!array.weights) return;
    std::vector<Index> along;
    for (const Element& element : elements) along.push_back(element.at[0]);
    const std::vector<Real> weights = look_up(block, *bound.constants, array.weights, along);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = {values[i].re * weights[i], values[i].im * weights[i]};
  }

  [[nodiscard]] Values with_gains(Values values) const {
    for (Complex& value : values)
      value = {bound.real_gain ? value.re * *bound.real_gain : value.re,
               bound.imaginary_gain ? value.im * *bound.imaginary_gain : value.im};
    return values;
  }

  // The array of means holds sums.
  void subtract_means(const Framing& framing, const Elements& elements, Values& values) const {
    const Values sums = bound.means.load(block, accesses(framing.means, elements));
    const Extended share = Extended(1) / static_cast<double>(framing.frames.length);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = values[i] - sums[i] * share;
  }

  [[nodiscard]] Values read_addends(const Elements& elements, Reach reach) const {
    Values values = array.framing ? read_samples(block, bound, elements, reach)
                                  : bound.port.load(block, accesses(array.strides, elements));
    if (array.framing && !array.framing->means.empty()) subtract_means(*array.framing, elements, values);
    weigh(elements, values);
    return values;
  }

  [[nodiscard]] Values read_sums(const Elements& elements, Reach reach) const {
    if (!array.sum) return read_addends(elements, reach);
    const Sum& sum = *array.sum;
    const auto plus_addend = [&](Values totals, const Index& number) {
      Elements moved = elements;
      for (Element& element : moved)
        for (const auto& [axis, step, end] : sum.walks) {
          element.at[axis] = element.at[axis] + number * step;
          element.mask = element.mask & within(block, element.at[axis], 0, end);
        }
      std::ranges::transform(totals, read_addends(moved, reach), totals.begin(), std::plus());
      return totals;
    };
    // Written out, the taps of neighbouring frames share their samples and their weights.
    constexpr Count most_written_out = 16;
    if (array.framing && reach == Reach::interior && block.lanes() == 1 && sum.count <= most_written_out) {
      Values totals(elements.size());
      for (Count number = 0; number < sum.count; ++number) totals = plus_addend(totals, number);
      return totals;
    }
    const Variables totals(block, elements.size(), block.lanes(), array.layout != Layout::real);
    block.repeat(sum.count, reach == Reach::ends || block.lanes() > 1,
                 [&](const Index& number) { totals.assign(plus_addend(totals.values(), number)); });
    return totals.values();
  }

  [[nodiscard]] Complex detected(const Detection& detection, const Complex& value) const {
    const Complex z{value.re, detection.of_reals ? Real() : value.im};
    const Real power = (z * conj(z)).re;
    if (!detection.magnitude) return {power, {}};
    if (z.im.is_zero()) return {applied(block, z.re, [](const std::string& x) { return "fabs(" + x + ")"; }), {}};
    return {applied(block, power, [](const std::string& x) { return "sqrt(" + x + ")"; }), {}};
  }

  // Leaves in `elements` and `values` those that go on to the array.
  void pass_through_carry(const Carry& carry, Elements& elements, Values& values) const {
    const BoundCarry& place = bound.carry;
    std::vector<Access> loads, stores;
    for (Element& element : elements) {
      const Index& n = element.at[0];
      const Index offset = n * place.element_stride + element.column * place.column_stride;
      // A frame past the array's end has a row too.
      Mask from = place.columns_are_frames ? element.mask : element.in_array & element.mask, to = from;
      if (carry.shift != 0) {
        from = from & less(block, n, carry.extent);
        to = to & less(block, carry.shift - 1, n);
        element.mask = element.mask & less(block, n, carry.emitted);
      }
      loads.push_back({place.last + offset, from});
      stores.push_back({place.next + offset - carry.shift * place.element_stride, to});
    }
    std::ranges::transform(values, place.port.load(block, loads), values.begin(), std::plus());
    place.port.store(block, stores, values);
    for (std::size_t i = elements.size(); i-- > 0;)
      if (elements[i].mask.never) {
        elements.erase(elements.begin() + static_cast<std::ptrdiff_t>(i));
        values.erase(values.begin() + static_cast<std::ptrdiff_t>(i));
      }
  }

  [[nodiscard]] Real finished(const Finish& finish, const Index& bin, Real value) const {
    const Window& doubled = finish.doubled;
    value = value + masked(within(block, bin, doubled.first, doubled.first + doubled.count), value);
    if (finish.decibels_factor == 0) return value;
    const std::string floor = fmt::format("({})({})", block.real_type(value.width), block.literal(finish.floor));
    const auto logarithm = [&](const std::string& x) { return fmt::format("log10({0} < {1} ? {1} : {0})", x, floor); };
    return applied(block, value, logarithm) * finish.decibels_factor;
  }

  void store(const Elements& elements, Values values) const {
    values = with_gains(std::move(values));
    for (std::size_t i = 0; array.finish && i < values.size(); ++i)
      values[i].re = finished(*array.finish, elements[i].at[0], values[i].re);
    if (array.framing)
      write_samples(block, bound, elements, values);
    else
      bound.port.store(block, accesses(array.strides, elements), values);
  }
};

}  // namespace

Index offset_in(const Strides& strides, const Element& element) {
  Index offset;
  for (std::size_t axis = 0; axis < strides.size(); ++axis) offset = offset + element.at[axis] * strides[axis];
  return offset;
}

std::vector<Real> look_up(Block& block, Constants& constants, const Reals& table, std::vector<Index> indices) {
  Count before = 0, end = table->size;
  for (const Index& index : indices) {
    before = std::max(before, round_up(std::max<Count>(-index.min(), 0), 2));
    end = std::max(end, index.max() + 1);
  }
  const Count first = constants.place(table, before, end - table->size);
  for (Index& index : indices) index = index + first;
  return Plane{"constants", "__global", Storage::native, true, true}.load(block, indices);
}

Values BoundArray::read(Block& block, const Elements& elements) const {
  const ArrayWriter writer{*this, block};
  if (elements.empty()) return {};
  if (!array->framing) return writer.with_gains(writer.read_sums(elements, Reach::interior));
  return writer.with_gains(read_frames(block, *this, elements,
                                       [&](const Elements& own, Reach reach) { return writer.read_sums(own, reach); }));
}

void BoundArray::write(Block& block, Elements elements, Values values) const {
  const ArrayWriter writer{*this, block};
  if (array->detection)
    for (Complex& value : values) value = writer.detected(*array->detection, value);
  if (array->layout == Layout::real)
    for (Complex& value : values) value.im = {};
  writer.weigh(elements, values);
  if (!array->carry) return writer.store(elements, values);
  writer.pass_through_carry(*array->carry, elements, values);
  when(block, less(block, array->carry->first_turn - 1, turn), [&] { writer.store(elements, values); });
}

}  // namespace clfft::fft

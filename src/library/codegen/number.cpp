#include "codegen/number.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace clfft::codegen {
namespace {

Real define(Block& block, int width, const std::string& expression) {
  return {block, block.let(block.real_type(width), expression), width};
}

// The same number with a factor of 1 or -1.
Real settled(const Real& a) {
  if (abs(a.factor) == 1) return a;
  return define(*a.block, a.width, a.text(*a.block, a.width));
}

// a b + c d in one expression, which the compiler contracts.
Real dot(const Real& a, const Real& b, const Real& c, const Real& d) {
  if (a.is_zero() || b.is_zero()) return c * d;
  if (c.is_zero() || d.is_zero()) return a * b;
  const Real p = settled(a), q = settled(b), r = settled(c), s = settled(d);
  const Extended sign = p.factor * q.factor;
  const char operation = sign == r.factor * s.factor ? '+' : '-';
  return define(*a.block, std::max({a.width, b.width, c.width, d.width}),
                fmt::format("{} * {} {} {} * {}", p.name, q.name, operation, r.name, s.name)) *
         sign;
}

}  // namespace

std::string Real::text(const Block& in, int wanted_width) const {
  std::string value = name;
  if (is_zero())
    value = in.literal(0);
  else if (factor == -1)
    value = '-' + name;
  else if (factor != 1)
    value = fmt::format("{} * {}", in.literal(static_cast<double>(factor)), name);
  return width == wanted_width ? value : fmt::format("({})({})", in.real_type(wanted_width), value);
}

// p x + q y = p (x + (q / p) y). With the larger factor outside, the ratio is at most 1 and adds no error to speak of.
Real operator+(const Real& a, const Real& b) {
  if (b.is_zero()) return a;
  if (a.is_zero()) return b;
  const bool b_leads = abs(b.factor) > abs(a.factor) || (b.factor == -a.factor && b.factor > 0);
  const Real& outer = b_leads ? b : a;
  const Real& inner = b_leads ? a : b;
  const Extended ratio = inner.factor / outer.factor;
  const std::string multiplier = abs(ratio) == 1 ? "" : a.block->literal(static_cast<double>(abs(ratio))) + " * ";
  return define(*a.block, std::max(a.width, b.width),
                fmt::format("{} {} {}{}", outer.name, ratio < 0 ? '-' : '+', multiplier, inner.name)) *
         outer.factor;
}

Real operator*(Real a, Extended factor) {
  a.factor = a.factor * factor;
  return a.is_zero() ? Real() : a;
}

Real operator*(const Real& a, const Real& b) {
  if (a.is_zero() || b.is_zero()) return {};
  return define(*a.block, std::max(a.width, b.width), fmt::format("{} * {}", a.name, b.name)) * (a.factor * b.factor);
}

Real masked(const Mask& mask, const Real& a) {
  if (mask.never || a.is_zero()) return {};
  Block& block = *a.block;
  Real kept(block, a.name, a.width);
  if (!mask.condition.empty())
    kept = define(block, a.width, fmt::format("{} ? {} : {}", mask.condition, a.name, Real().text(block, a.width)));
  if (!mask.lane_bits.empty()) {
    const int lanes = block.lanes();
    std::vector<int> bits(lanes);
    for (int lane = 0; lane < lanes; ++lane) bits[lane] = 1 << lane;
    kept = define(
        block, lanes,
        fmt::format("(({0}{1})({2}) & ({0}{1})({3})) != 0 ? {4} : {5}", block.scalar_bytes() == 8 ? "ulong" : "uint",
                    lanes, mask.lane_bits, fmt::join(bits, ", "), kept.text(block, lanes), Real().text(block, lanes)));
  }
  return kept * a.factor;
}

Complex operator*(const Complex& a, Exact constant) {
  return {a.re * constant.re - a.im * constant.im, a.im * constant.re + a.re * constant.im};
}

Complex operator*(const Complex& a, const Complex& b) {
  return {dot(a.re, b.re, -a.im, b.im), dot(a.re, b.im, a.im, b.re)};
}

Variables::Variables(Block& block, std::size_t count, int width, bool imaginary) : values_(count) {
  const auto declare = [&] {
    Real variable(block, block.fresh_name(), width);
    block.line("{} {} = 0;", block.real_type(width), variable.name);
    return variable;
  };
  for (Complex& value : values_) value = {declare(), imaginary ? declare() : Real()};
}

void Variables::assign(const Values& values) const {
  const auto set = [](const Real& variable, const Real& value) {
    if (!variable.is_zero())
      variable.block->line("{} = {};", variable.name, value.text(*variable.block, variable.width));
  };
  for (std::size_t i = 0; i < values.size(); ++i) {
    set(values_[i].re, values[i].re);
    set(values_[i].im, values[i].im);
  }
}

}  // namespace clfft::codegen

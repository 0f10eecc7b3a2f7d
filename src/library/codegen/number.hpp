#pragma once

#include <string>
#include <vector>

#include "base/extended.hpp"
#include "codegen/mask.hpp"

namespace clfft::codegen {

using base::Exact, base::Extended;

// A real number of the kernel: a constant factor times a named value. The factor stays pending until a sum absorbs it
// in a fused multiply-add, so that negations and most constant multiplications cost nothing. The default is zero.
struct Real {
  Block* block = nullptr;
  std::string name;
  int width = 1;  // 1 where all lanes share the value
  Extended factor = 0;

  Real() = default;
  Real(Block& owner, std::string value, int value_width)
      : block(&owner), name(std::move(value)), width(value_width), factor(1) {}

  [[nodiscard]] bool is_zero() const { return factor == 0; }
  // An expression with the factor applied, as wide as asked.
  [[nodiscard]] std::string text(const Block& in, int wanted_width) const;
};

[[nodiscard]] Real operator+(const Real& a, const Real& b);
[[nodiscard]] Real operator*(Real a, Extended factor);
[[nodiscard]] Real operator*(const Real& a, const Real& b);
[[nodiscard]] inline Real operator-(const Real& a) { return a * -1; }
[[nodiscard]] inline Real operator-(const Real& a, const Real& b) { return a + -b; }

// The value where the mask holds, and zero elsewhere.
[[nodiscard]] Real masked(const Mask& mask, const Real& a);

struct Complex {
  Real re, im;
};
using Values = std::vector<Complex>;

[[nodiscard]] inline Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
[[nodiscard]] inline Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }
[[nodiscard]] inline Complex operator*(const Complex& a, Extended factor) { return {a.re * factor, a.im * factor}; }
[[nodiscard]] inline Complex conj(const Complex& a) { return {a.re, -a.im}; }
[[nodiscard]] inline Complex times_i(const Complex& a) { return {-a.im, a.re}; }
[[nodiscard]] inline Complex masked(const Mask& mask, const Complex& a) {
  return {masked(mask, a.re), masked(mask, a.im)};
}
[[nodiscard]] Complex operator*(const Complex& a, Exact constant);
[[nodiscard]] Complex operator*(const Complex& a, const Complex& b);

// Variables that start as zeros and are assigned inside branches.
class Variables {
 public:
  Variables(Block& block, std::size_t count, int width, bool imaginary);

  void assign(const Values& values) const;
  [[nodiscard]] const Values& values() const { return values_; }

 private:
  Values values_;
};

}  // namespace clfft::codegen

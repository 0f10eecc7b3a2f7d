#pragma once

#include <bit>
#include <cmath>
#include <compare>
#include <cstdint>

namespace clfft::base {

// A real number of about 76 bits, held as the sum of two doubles. Constants that are computed in it round correctly to
// double precision. It stands in for long double, which has only 53 bits on some systems and is emulated on others.
class Extended {
 public:
  constexpr Extended(double high = 0, double low = 0)
      : high_(high), low_(low) {}  // NOLINT(google-explicit-constructor)

  explicit operator double() const { return high_ + low_; }

  friend Extended operator-(Extended a) { return {-a.high_, -a.low_}; }
  friend Extended operator-(Extended a, Extended b) { return a + -b; }

  // Knuth's two-sum: what rounding drops from the sum of two doubles is itself a double, and can be recovered.
  friend Extended operator+(Extended a, Extended b) {
    const double sum = a.high_ + b.high_, b_taken = sum - a.high_;
    return {sum, (a.high_ - (sum - b_taken)) + (b.high_ - b_taken) + (a.low_ + b.low_)};
  }

  // The product of two heads of 26 bits is exact. The other terms are 2^25 times smaller, and so is their rounding. No
  // step relies on an intermediate rounding, so the compiler may fuse multiplications with additions.
  friend Extended operator*(Extended a, Extended b) {
    const double a_head = a.head(), a_tail = (a.high_ - a_head) + a.low_;
    const double b_head = b.head(), b_tail = (b.high_ - b_head) + b.low_;
    return sum_of(a_head * b_head, a_head * b_tail + a_tail * static_cast<double>(b));
  }

  // A quotient in double precision, corrected by that of its remainder.
  friend Extended operator/(Extended a, Extended b) {
    const double quotient = static_cast<double>(a) / static_cast<double>(b);
    return sum_of(quotient, static_cast<double>(a - b * quotient) / static_cast<double>(b));
  }

  // Numbers that round to the same double are equal, however they were computed.
  friend bool operator==(Extended a, Extended b) { return static_cast<double>(a) == static_cast<double>(b); }
  friend auto operator<=>(Extended a, Extended b) { return static_cast<double>(a) <=> static_cast<double>(b); }
  friend Extended abs(Extended a) { return a < 0 ? -a : a; }

 private:
  static Extended sum_of(double large, double small) {
    const double sum = large + small;
    return {sum, small - (sum - large)};
  }

  [[nodiscard]] double head() const {
    constexpr unsigned dropped_bits = 27;
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(high_) >> dropped_bits << dropped_bits);
  }

  double high_, low_;
};

// A complex number on the host. std::complex takes only the built-in types, and spends time on infinities.
template <class T>
struct Cartesian {
  T re = 0, im = 0;

  template <class Other>
  [[nodiscard]] Cartesian<Other> as() const {
    return {static_cast<Other>(re), static_cast<Other>(im)};
  }

  friend Cartesian conj(const Cartesian& a) { return {a.re, -a.im}; }
  friend Cartesian operator+(const Cartesian& a, const Cartesian& b) { return {a.re + b.re, a.im + b.im}; }
  friend Cartesian operator-(const Cartesian& a, const Cartesian& b) { return {a.re - b.re, a.im - b.im}; }
  friend Cartesian operator*(const Cartesian& a, T factor) { return {a.re * factor, a.im * factor}; }
  friend Cartesian operator*(const Cartesian& a, const Cartesian& b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

using Exact = Cartesian<Extended>;

}  // namespace clfft::base

#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "transform/source.hpp"

namespace clfft::client::transform {

// Converts the parts of a user's array, and notices what single precision loses of them.
class RangeWatch {
 public:
  RangeWatch(std::string_view name, bool is_double) : name_(name), is_double_(is_double) {}

  // Real numbers become pairs if complex ones are wanted.
  template <class Real>
  [[nodiscard]] std::vector<Real> scalars_of(const NpyArray& part, bool as_complex) {
    if (!is_double_) {
      for (const double value : part.scalars<double>()) {
        if (std::isfinite(value)) largest_ = std::max(largest_, std::abs(value));
        if (value != 0 && static_cast<float>(value) == 0) ++flushed_;
      }
    }
    std::vector<Real> scalars = part.scalars<Real>();
    if (part.type.is_complex() || !as_complex) return scalars;
    std::vector<Real> pairs(2 * scalars.size());
    for (std::size_t i = 0; i < scalars.size(); ++i) pairs[2 * i] = scalars[i];
    return pairs;
  }

  // Of the finite magnitudes so far; 0 in double precision.
  [[nodiscard]] double largest() const { return largest_; }

  void require_range() const {
    if (largest_ != 0 && !std::isnormal(static_cast<float>(largest_)))
      throw Error("{}: its largest value, {}, is outside the range of single precision; use --double", name_, largest_);
  }

  // After the last part.
  void conclude() const {
    require_range();
    if (flushed_ > 0)
      warn(fmt::format("{}: single precision makes zero of {} of its values; --double keeps them", name_, flushed_));
  }

 private:
  std::string name_;
  bool is_double_;
  double largest_ = 0;
  std::size_t flushed_ = 0;
};

}  // namespace clfft::client::transform

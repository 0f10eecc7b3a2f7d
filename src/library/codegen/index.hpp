#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace clfft::codegen {

// An integer of the kernel: a constant plus multiples of variables with known ranges. Keeping it in this form settles
// many comparisons and divisions while baking, shows which accesses are neighbours, and tells where 32 bits will do.
// In vector code one variable may be the lane's number, and the index then has a value for each lane.
class Index {
 public:
  Index(std::int64_t constant = 0) : constant_(constant) {}  // NOLINT(google-explicit-constructor)

  // A variable of the kernel with values from 0 to `max`.
  [[nodiscard]] static Index variable(const std::string& name, std::int64_t max);
  [[nodiscard]] static Index lane(int lanes);

  friend Index operator+(Index a, const Index& b);
  friend Index operator*(Index a, std::int64_t factor);
  friend Index operator-(const Index& a, const Index& b) { return a + b * -1; }
  bool operator==(const Index&) const = default;

  [[nodiscard]] std::int64_t min() const;
  [[nodiscard]] std::int64_t max() const;
  [[nodiscard]] bool is_constant() const { return terms_.empty(); }
  [[nodiscard]] bool is_wide() const;
  [[nodiscard]] std::int64_t constant() const { return constant_; }

  // The difference between neighbouring lanes, and the index in one lane.
  [[nodiscard]] std::int64_t lane_step() const;
  [[nodiscard]] Index in_lane(const Index& lane) const;

  // The multiples of `divisor` that can be seen without knowing the variables, divided by it.
  [[nodiscard]] Index evident_quotient(std::int64_t divisor) const;
  [[nodiscard]] bool is_multiple_of(std::int64_t divisor) const { return evident_quotient(divisor) * divisor == *this; }

  [[nodiscard]] std::string text() const;

 private:
  struct Term {
    std::string name;
    std::int64_t max;
    std::int64_t factor;
    bool operator==(const Term&) const = default;
  };
  std::vector<Term> terms_;  // ordered by name
  std::int64_t constant_;
};

}  // namespace clfft::codegen

#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "codegen/index.hpp"

namespace clfft::codegen {

// The body of a kernel, written statement by statement.
class Block {
 public:
  // Its numbers are floats or doubles, and its vectors hold `lanes` of them.
  Block(bool is_double, int lanes) : is_double_(is_double), lanes_(lanes) {}

  [[nodiscard]] int lanes() const { return lanes_; }
  [[nodiscard]] int scalar_bytes() const { return is_double_ ? 8 : 4; }
  [[nodiscard]] std::string real_type(int width = 1) const;
  [[nodiscard]] std::string literal(double value) const;
  [[nodiscard]] const std::string& text() const { return text_; }

  template <class... Args>
  void line(fmt::format_string<Args...> statement, Args&&... args) {
    append(fmt::format(statement, std::forward<Args>(args)...));
  }

  [[nodiscard]] std::string fresh_name() { return fmt::format("t{}", names_++); }

  // A constant for a value that may differ each time, such as a load.
  std::string capture(const std::string& type, const std::string& expression);
  // A constant for a pure expression: the same one as before, where that is still in scope.
  std::string let(const std::string& type, const std::string& expression);
  // A variable for an integer that the caller knows to lie in 0..max.
  Index bounded(const std::string& expression, std::int64_t max);

  struct Division {
    Index quotient, remainder;
  };
  // Of an index that is not negative and is the same in all lanes.
  Division divide(const Index& dividend, std::int64_t divisor);

  // `head { body }`
  void scope(const std::string& head, const std::function<void()>& body);
  // Runs the body for 0..count-1. A rolled loop is one that the compiler is asked not to unroll.
  void repeat(std::int64_t count, bool rolled, const std::function<void(const Index&)>& body);
  // Runs the body, as scalar code, for each lane.
  void for_each_lane(const std::function<void(const Index&)>& body);

 private:
  void append(const std::string& statement);

  bool is_double_;
  int lanes_;
  int names_ = 0;
  std::string text_;
  std::vector<std::unordered_map<std::string, std::string>> scopes_{1};  // expression -> constant
};

[[nodiscard]] inline const char* index_type(const Index& index) { return index.is_wide() ? "long" : "int"; }

}  // namespace clfft::codegen

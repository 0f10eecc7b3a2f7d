#include "codegen/block.hpp"

#include <algorithm>

namespace clfft::codegen {

std::string Block::real_type(int width) const {
  return (is_double_ ? "double" : "float") + (width == 1 ? "" : std::to_string(width));
}

std::string Block::literal(double value) const {
  return is_double_ ? fmt::format("{:#}", value) : fmt::format("{:#}f", static_cast<float>(value));
}

void Block::append(const std::string& statement) {
  text_.append(2 * scopes_.size(), ' ').append(statement).push_back('\n');
}

std::string Block::capture(const std::string& type, const std::string& expression) {
  std::string name = fresh_name();
  line("{} const {} = {};", type, name, expression);
  return name;
}

std::string Block::let(const std::string& type, const std::string& expression) {
  const std::string key = type + ' ' + expression;
  for (const auto& known : scopes_)
    if (const auto found = known.find(key); found != known.end()) return found->second;
  return scopes_.back()[key] = capture(type, expression);
}

Index Block::bounded(const std::string& expression, std::int64_t max) {
  return max == 0 ? Index() : Index::variable(let(index_type(max), expression), max);
}

Block::Division Block::divide(const Index& dividend, std::int64_t divisor) {
  Index evident = dividend.evident_quotient(divisor);
  Index rest = dividend - evident * divisor;
  if (rest.min() < 0) {
    evident = 0;
    rest = dividend;
  }
  if (rest.max() < divisor) return {evident, rest};
  const std::string natural = fmt::format("(u{})({})", index_type(rest), rest.text());
  return {evident + bounded(fmt::format("{} / {}", natural, divisor), rest.max() / divisor),
          bounded(fmt::format("{} % {}", natural, divisor), divisor - 1)};
}

void Block::scope(const std::string& head, const std::function<void()>& body) {
  append(head.empty() ? "{" : head + " {");
  scopes_.emplace_back();
  body();
  scopes_.pop_back();
  append("}");
}

void Block::repeat(std::int64_t count, bool rolled, const std::function<void(const Index&)>& body) {
  if (count <= 1) {
    if (count == 1) body(0);
    return;
  }
  const std::string name = fresh_name();
  if (rolled) append("#pragma unroll 1");
  scope(fmt::format("for ({0} {1} = 0; {1} < {2}; ++{1})", index_type(count), name, count),
        [&] { body(Index::variable(name, count - 1)); });
}

void Block::for_each_lane(const std::function<void(const Index&)>& body) {
  const int lanes = std::exchange(lanes_, 1);
  repeat(lanes, true, body);
  lanes_ = lanes;
}

}  // namespace clfft::codegen

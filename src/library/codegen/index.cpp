#include "codegen/index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace clfft::codegen {
namespace {

constexpr const char* lane_name = "lane";

}  // namespace

Index Index::variable(const std::string& name, std::int64_t max) {
  Index index;
  if (max > 0) index.terms_.push_back({name, max, 1});
  return index;
}

Index Index::lane(int lanes) { return variable(lane_name, lanes - 1); }

Index operator+(Index a, const Index& b) {
  a.constant_ += b.constant_;
  for (const Index::Term& term : b.terms_) {
    const auto place = std::ranges::lower_bound(a.terms_, term.name, {}, &Index::Term::name);
    if (place == a.terms_.end() || place->name != term.name) {
      a.terms_.insert(place, term);
      continue;
    }
    place->factor += term.factor;
    if (place->factor == 0) a.terms_.erase(place);
  }
  return a;
}

Index operator*(Index a, std::int64_t factor) {
  if (factor == 0) return {};
  a.constant_ *= factor;
  for (Index::Term& term : a.terms_) term.factor *= factor;
  return a;
}

std::int64_t Index::min() const { return -(*this * -1).max(); }

std::int64_t Index::max() const {
  std::int64_t sum = constant_;
  for (const Term& term : terms_) sum += std::max<std::int64_t>(term.factor, 0) * term.max;
  return sum;
}

bool Index::is_wide() const {
  std::int64_t reach = std::abs(constant_);  // bounds every partial sum
  for (const Term& term : terms_) reach += std::abs(term.factor) * term.max;
  return reach > std::numeric_limits<std::int32_t>::max();
}

std::int64_t Index::lane_step() const {
  const auto term = std::ranges::find(terms_, lane_name, &Term::name);
  return term == terms_.end() ? 0 : term->factor;
}

Index Index::in_lane(const Index& lane) const {
  Index rest = *this;
  std::erase_if(rest.terms_, [](const Term& term) { return term.name == lane_name; });
  return rest + lane * lane_step();
}

Index Index::evident_quotient(std::int64_t divisor) const {
  Index quotient(constant_ / divisor);
  for (const Term& term : terms_)
    if (term.factor % divisor == 0) quotient.terms_.push_back({term.name, term.max, term.factor / divisor});
  return quotient;
}

std::string Index::text() const {
  const char* const widen = is_wide() ? "(long)" : "";
  std::string sum;
  const auto append = [&](bool negative, const std::string& magnitude) {
    if (!sum.empty())
      sum += negative ? " - " : " + ";
    else if (negative)
      sum += '-';
    sum += magnitude;
  };
  for (const Term& term : terms_) {
    const std::int64_t size = std::abs(term.factor);
    append(term.factor < 0, size == 1 ? widen + term.name : fmt::format("{}{} * {}", widen, term.name, size));
  }
  if (constant_ != 0 || sum.empty()) append(constant_ < 0, std::to_string(std::abs(constant_)));
  return sum;
}

}  // namespace clfft::codegen

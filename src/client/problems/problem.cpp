#include "problems/problem.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "system/error.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

constexpr std::array<std::string_view, 3> kind_names{"c2c", "r2c", "c2r"};

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

}  // namespace

std::size_t Problem::points() const { return checked_product(lengths); }

std::size_t Problem::bins() const {
  return kind == Kind::c2c ? points() : points() / lengths[0] * (lengths[0] / 2 + 1);
}

std::size_t Problem::input_scalars() const { return kind == Kind::r2c ? points() : checked_product(2, bins()); }

std::size_t Problem::output_scalars() const { return kind == Kind::c2r ? points() : checked_product(2, bins()); }

double Problem::flops() const {
  const auto size = static_cast<double>(points());
  return static_cast<double>(batch) * (kind == Kind::c2c ? 5 : 2.5) * size * std::log2(size);
}

double Problem::traffic_bytes() const {
  return static_cast<double>(batch) * static_cast<double>((input_scalars() + output_scalars()) * scalar_bytes());
}

Problem Problem::with_batch(std::size_t count) const {
  Problem other = *this;
  other.batch = count;
  return other;
}

Problem parse_shape(std::string_view text) {
  const auto bad = [&](std::string_view cause) {
    return Error("shape '{}': {}; write it like c2c:f32:1024 or r2c:f64:64x32", text, cause);
  };
  const std::vector<std::string_view> fields = split(text, ':');
  if (fields.size() != 3) throw bad("it is not kind:precision:lengths");
  const auto kind = std::ranges::find(kind_names, fields[0]) - kind_names.begin();
  if (kind == std::ssize(kind_names)) throw bad("the kind is not c2c, r2c or c2r");
  if (fields[1] != "f32" && fields[1] != "f64") throw bad("the precision is not f32 or f64");

  Problem problem{.kind = static_cast<Kind>(kind), .is_double = fields[1] == "f64", .lengths = {}};
  for (const std::string_view digits : split(fields[2], 'x')) {
    std::size_t length = 0;
    const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), length);
    if (status != std::errc{} || end != digits.data() + digits.size() || length == 0)
      throw bad("a length is not a positive integer");
    problem.lengths.push_back(length);
  }
  if (problem.lengths.size() > 3) throw bad("it has more than three lengths");
  return problem;
}

std::string shape_name(const Problem& problem) {
  return fmt::format("{}:{}:{}", kind_names.at(static_cast<std::size_t>(problem.kind)),
                     problem.is_double ? "f64" : "f32", fmt::join(problem.lengths, "x"));
}

}  // namespace clfft::client

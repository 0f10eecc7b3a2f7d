#include "bench/request.hpp"

#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <cmath>

#include "system/error.hpp"

namespace clfft::client::bench {

Words split(const std::string& text, char separator) {
  Words words;
  return boost::split(words, text, [&](char letter) { return letter == separator; });
}

std::size_t number_in(std::string_view word, std::size_t least, std::size_t most, const char* meaning) {
  std::size_t value = 0;
  const auto [end, status] = std::from_chars(word.begin(), word.end(), value);
  if (status != std::errc{} || end != word.end() || value < least || value > most) {
    throw Error("{} is from {} to {}, not '{}'", meaning, least, most, word);
  }
  return value;
}

std::string Request::text() const { return fmt::format("{}", fmt::join(fields, ":")); }

void Request::require_precision_and_size(std::size_t others) const {
  if (fields.size() <= 3 + others && (fields.size() == 1 || is_double() || fields[1] == "f32")) return;
  throw Error("'{}' is not operator:precision:size, as in gemm:f32:4096, or with a radius box:f64:900x700:7", text());
}

std::vector<std::size_t> Request::sides(std::size_t rank, std::size_t fallback, bool square) const {
  constexpr std::size_t longest_side = std::size_t{1} << 30U;
  const std::string size = field(2, fallback);
  std::vector<std::size_t> sides;
  for (const std::string& word : split(size, 'x')) sides.push_back(number_in(word, 1, longest_side, "a side"));
  if (sides.size() == 1) sides.resize(rank, sides[0]);
  if (sides.size() == rank && (!square || sides[0] == sides[1])) return sides;
  throw Error("'{}' is no size of {}: gemm takes N or MxNxK, lud and inverse N, and the others N or ROWSxCOLUMNS", size,
              fields[0]);
}

std::size_t Request::default_side() const {
  constexpr std::size_t grain = 64;
  const double side = std::sqrt(static_cast<double>(bytes) / static_cast<double>(scalar_bytes()));
  return static_cast<std::size_t>(std::ceil(side / grain)) * grain;
}

}  // namespace clfft::client::bench

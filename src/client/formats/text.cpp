#include "formats/text.hpp"

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "formats/input.hpp"

namespace clfft::client {
namespace {

template <class Number>
std::from_chars_result read_number(const char* first, const char* last, Number& value) {
  return std::from_chars(first, last, value);
}

// strtod makes zero of what is too small, where from_chars refuses it; and Apple's standard library has from_chars for
// integers only. But strtod is slower, and takes more: a space, a plus sign and hexadecimal.
std::from_chars_result read_number(const char* first, const char* last, double& value) {
#ifndef _LIBCPP_VERSION
  if (const auto result = std::from_chars(first, last, value); result.ec != std::errc::result_out_of_range)
    return result;
#endif
  const std::string text(first, last);
  if (text.empty() || text[0] == '+' || text.find_first_of("xX \t\n\v\f\r") != std::string::npos)
    return {first, std::errc::invalid_argument};
  char* end = nullptr;
  errno = 0;
  value = std::strtod(text.c_str(), &end);
  const bool overflowed = errno == ERANGE && std::isinf(value);
  return {first + (end - text.c_str()), overflowed ? std::errc::result_out_of_range : std::errc{}};
}

// Fortran leaves out the E before an exponent of three digits, as in 0.25-101. Its mantissa is below 10.
bool lacks_exponent_letter(std::string_view word) {
  const std::string_view digits = word.substr(word.find_first_of("+-") == 0 ? 1 : 0);
  const std::size_t sign = digits.find_first_not_of("0123456789.");
  return digits.find('.') <= 1 && sign != std::string_view::npos && sign + 4 == digits.size() &&
         (digits[sign] == '+' || digits[sign] == '-') && digits[sign + 1] != '0';
}

template <class Number>
std::optional<Number> parse_whole(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number value{};
  const auto [end, status] = read_number(word.data(), word.data() + word.size(), value);
  if (status != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trim(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return lower;
}

std::string excerpt(std::string_view word) {
  constexpr std::size_t longest = 40;
  return fmt::format("{:?}{}", word.substr(0, longest), word.size() > longest ? "..." : "");
}

std::optional<double> to_number(std::string_view word) {
  if (const auto value = parse_whole<double>(word)) return value;
  std::string respelled = lower_case(word);
  std::ranges::replace(respelled, 'd', 'e');
  if (lacks_exponent_letter(respelled)) respelled.insert(respelled.size() - 4, 1, 'e');
  return parse_whole<double>(respelled);
}

std::optional<std::size_t> to_count(std::string_view word) { return parse_whole<std::size_t>(word); }

bool is_empty_row(std::string_view line) { return line.find_first_not_of(" \t,;\"") == std::string_view::npos; }

Lines::Lines(std::string_view text, std::string_view path) : rest_(text), path_(input_name(path)) {}

bool Lines::next() {
  if (rest_.empty()) return false;
  line_before_ = whole_line_;
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  whole_line_ = line_ = {rest_.begin(), std::ranges::find_if(rest_, ends_line)};
  rest_.remove_prefix(line_.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  ++number_;
  return true;
}

bool Lines::next_without_comment() {
  if (!next()) return false;
  line_ = line_.substr(0, comment_start());
  if (!is_empty_row(line_)) row_before_ = line_;
  return true;
}

bool Lines::next_content() {
  while (next_without_comment())
    if (!is_empty_row(line_)) return true;
  return false;
}

double Lines::parse_number(std::string_view word) const {
  const auto value = to_number(word);
  if (!value && word.starts_with('#'))
    fail("{} is not a number but a spreadsheet's error cell; if it is a comment, put a space after the #",
         excerpt(word));
  if (!value) fail("{} is not a number, or is outside the range of double precision", excerpt(word));
  return *value;
}

std::size_t Lines::parse_count(std::string_view word, std::string_view meaning) const {
  const auto value = to_count(word);
  if (!value) fail("{} must be a whole number from 0 up, and is {}", meaning, excerpt(word));
  return *value;
}

void Lines::require_dense_size(std::size_t rows, std::size_t columns) const {
  if (rows == 0 || columns == 0) fail("a matrix of {} x {} holds no elements", rows, columns);
  if (rows > most_elements / columns) fail("{} x {} is past the limit of {} elements", rows, columns, most_elements);
}

}  // namespace clfft::client

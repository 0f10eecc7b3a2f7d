#include "formats/text.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "system/files.hpp"

namespace clfft::client {
namespace {

std::string from_utf16(std::string_view bytes) {
  const std::size_t high = bytes[0] == '\xff' ? 1 : 0;
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    units[i] = static_cast<char16_t>(byte(2 * i + high) * 256 + byte(2 * i + 1 - high));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

// A spreadsheet writes a failed formula with a #, and to take that for a comment would lose numbers.
std::size_t comment_start(std::string_view line) {
  const std::string_view content = trim(line);
  if (content.starts_with('%') || content.starts_with("//")) return 0;
  const std::size_t hash = line.find('#');
  if (hash == std::string_view::npos) return hash;
  constexpr std::array failures{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  const bool failed = std::ranges::any_of(failures, [&](auto text) { return line.substr(hash).starts_with(text); });
  // Old Windows programs print 1.#INF and 1.#QNAN.
  return failed || line.substr(0, hash).ends_with('.') ? std::string_view::npos : hash;
}

template <class Number>
std::from_chars_result read_number(const char* first, const char* last, Number& value) {
  return std::from_chars(first, last, value);
}

#ifdef _LIBCPP_VERSION
// Apple's standard library has from_chars for integers only. strtod takes more: a space, a plus sign and hexadecimal.
std::from_chars_result read_number(const char* first, const char* last, double& value) {
  const std::string text(first, last);
  if (text.empty() || text[0] == '+' || text.find_first_of("xX \t\n\v\f\r") != std::string::npos)
    return {first, std::errc::invalid_argument};
  char* end = nullptr;
  errno = 0;
  value = std::strtod(text.c_str(), &end);
  const bool lost = errno == ERANGE && (value == 0 || std::isinf(value));
  return {first + (end - text.c_str()), lost ? std::errc::result_out_of_range : std::errc{}};
}
#endif

template <class Number>
std::optional<Number> parse_whole(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number value{};
  const auto [end, status] = read_number(word.data(), word.data() + word.size(), value);
  if (status != std::errc{} || end != word.data() + word.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string decode_text(std::string bytes, const std::string& path) {
  if (bytes.starts_with("PK\3\4")) {
    throw Error("{}: this is a zip archive, such as .xlsx or .npz; unpack it, or save its content as text or .npy",
                path);
  }
  if (bytes.starts_with("\x1f\x8b")) throw Error("{}: it is compressed with gzip; unpack it first", path);
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) bytes = from_utf16(bytes);
  if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos) {
    throw Error("{}: this is neither UTF-8 text nor a binary format that is known here: byte {} is zero", path, zero);
  }
  if (std::ranges::any_of(bytes, [](unsigned char byte) { return byte >= 0x80; })) {
    boost::replace_all(bytes, "\ufeff", "");
    boost::replace_all(bytes, "\u00a0", " ");
    boost::replace_all(bytes, "\u2212", "-");
  }
  if (bytes.ends_with('\x1a')) bytes.pop_back();  // DOS marks the end of a file so.
  return bytes;
}

std::string read_text(const std::string& path) { return decode_text(read_file(path), path); }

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
  return parse_whole<double>(respelled);
}

std::optional<std::size_t> to_count(std::string_view word) { return parse_whole<std::size_t>(word); }

bool Lines::next() {
  if (rest_.empty()) return false;
  line_ = rest_.substr(0, rest_.find_first_of("\r\n"));
  rest_.remove_prefix(line_.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
  ++number_;
  return true;
}

bool Lines::next_content() {
  while (next()) {
    line_ = line_.substr(0, comment_start(line_));
    // A spreadsheet saves an empty row as its separators.
    if (line_.find_first_not_of(" \t,;\"") != std::string_view::npos) return true;
  }
  return false;
}

double Lines::parse_number(std::string_view word) const {
  const auto value = to_number(word);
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

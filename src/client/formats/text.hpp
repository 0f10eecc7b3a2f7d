#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/error.hpp"

// What all readers of text share: the encoding, lines, comments, words and numbers.
namespace clfft::client {

// The fuzzer gets lower limits, so that any large allocation is a fault.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t limit_unit = 1;
#else
inline constexpr std::size_t limit_unit = std::size_t{1} << 16U;
#endif
// Of a dense matrix that a header announces. A sparse file of a few bytes can announce any size.
inline constexpr std::size_t most_elements = limit_unit << 14U;
// Of the rows, columns or vertices of a sparse file, each of which costs memory whether it has entries or not.
inline constexpr std::size_t most_sparse_side = limit_unit << 12U;

inline constexpr std::string_view blanks = " \t";

// UTF-8 with plain spaces and minus signs and no invisible marks, from UTF-8 or from UTF-16 or UTF-32 with a
// byte-order mark. Binary data is refused, by the name of its format if that is known.
[[nodiscard]] std::string decode_text(std::string bytes, const std::string& path);
// Of an Input, so also of gzip and of standard input.
[[nodiscard]] std::string read_text(const std::string& path);

[[nodiscard]] std::string_view trim(std::string_view text, std::string_view padding = blanks);
[[nodiscard]] std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = blanks);
[[nodiscard]] std::string lower_case(std::string_view text);
// A user's word, escaped and cut short for a message.
[[nodiscard]] std::string excerpt(std::string_view word);

// Also takes a plus sign, Fortran's exponents, inf and nan. What is too small for a double is zero.
[[nodiscard]] std::optional<double> to_number(std::string_view word);
[[nodiscard]] std::optional<std::size_t> to_count(std::string_view word);

// A spreadsheet saves an empty row as its separators.
[[nodiscard]] bool is_empty_row(std::string_view line);

// A place in a text, which it does not own. Lines end in LF, CRLF or CR.
class Lines {
 public:
  Lines(std::string_view text, std::string_view path);

  // Each says whether there was such a line.
  bool next();
  // Drops comments, and passes over lines with nothing else. A comment is a line that starts with % or //, or runs from
  // a # to the end of its line. A spreadsheet's error cell, in a line shaped like the rows around it, is none,
  // nor is a # within a name.
  bool next_content();
  // The same, but it passes over no line.
  bool next_without_comment();
  // The shape of a row is then judged by this one, and not by each of the usual ones.
  void set_separator(char separator) { separator_ = separator; }

  [[nodiscard]] std::string_view text() const { return line_; }
  // With its comment.
  [[nodiscard]] std::string_view whole_text() const { return whole_line_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] std::string_view path() const { return path_; }
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }
  // Whether it is a line of #### beside a remark.
  [[nodiscard]] bool frames_remark() const;

  // The words, after the file's name and the line's number.
  template <class... Args>
  [[nodiscard]] std::string remark(fmt::format_string<Args...> words, Args&&... args) const {
    return fmt::format("{}, line {}: {}", path_, number_, fmt::format(words, std::forward<Args>(args)...));
  }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> cause, Args&&... args) const {
    if (number_ == 0) throw Error("{}: the file is empty", path_);
    throw Error("{}", remark(cause, std::forward<Args>(args)...));
  }

  // Each fails with the word and the line.
  [[nodiscard]] double parse_number(std::string_view word) const;
  [[nodiscard]] std::size_t parse_count(std::string_view word, std::string_view meaning) const;
  void require_dense_size(std::size_t rows, std::size_t columns) const;

 private:
  [[nodiscard]] std::size_t comment_start() const;
  [[nodiscard]] bool hash_is_in_a_cell(std::size_t hash) const;
  [[nodiscard]] std::string_view next_row() const;

  std::string_view rest_;
  std::string_view path_;
  std::string_view line_;
  std::string_view whole_line_, line_before_;  // with their comments
  std::string_view row_before_;                // the last line with content
  std::optional<char> separator_;
  std::size_t number_ = 0;
};

}  // namespace clfft::client

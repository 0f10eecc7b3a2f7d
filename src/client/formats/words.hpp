#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "formats/text.hpp"

namespace clfft::client {

// The numbers of a text one after another, wherever its lines break. `meaning` names the number in a message.
class Words {
 public:
  explicit Words(const Lines& lines) : lines_(lines) {}

  // The line of the last word.
  [[nodiscard]] const Lines& place() const { return lines_; }

  [[nodiscard]] double number(std::string_view meaning) { return lines_.parse_number(next(meaning)); }
  [[nodiscard]] std::size_t count(std::string_view meaning) { return lines_.parse_count(next(meaning), meaning); }

  [[nodiscard]] std::size_t count_in(std::size_t least, std::size_t most, std::string_view meaning) {
    const std::size_t value = count(meaning);
    if (value < least || value > most) lines_.fail("{} is {}, outside {} to {}", meaning, value, least, most);
    return value;
  }

  // Before memory is taken for so many things of a word or more each.
  void require_room_for(std::size_t count, std::string_view things) const {
    if (count <= words_.size() + lines_.bytes_left()) return;
    lines_.fail("it announces {} {}, and only {} bytes follow", count, things, lines_.bytes_left());
  }

  void require_end(std::string_view last) {
    if (has_more()) lines_.fail("{} follows {}", excerpt(words_[used_]), last);
  }

 private:
  bool has_more() {
    if (used_ < words_.size()) return true;
    if (!lines_.next_content()) return false;
    words_ = split_words(lines_.text(), " \t,;\"");
    used_ = 0;
    return true;
  }

  std::string_view next(std::string_view meaning) {
    if (!has_more()) lines_.fail("the file ends where {} should be", meaning);
    return words_[used_++];
  }

  Lines lines_;
  std::vector<std::string_view> words_;
  std::size_t used_ = 0;
};

// Whether the first `count` lines with content hold one whole number each, as the classic formats begin.
[[nodiscard]] inline bool starts_with_counts(Lines lines, int count) {
  for (int line = 0; line < count; ++line) {
    if (!lines.next_content() || !to_count(trim(lines.text(), " \t,;\""))) return false;
  }
  return true;
}

}  // namespace clfft::client

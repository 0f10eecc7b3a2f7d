#pragma once

#include <cstddef>
#include <optional>

namespace clfft::client {

// What a user says of a table, to settle what the file leaves in doubt. All else is inferred.
struct TableOptions {
  static constexpr char no_separator = '\n';

  std::optional<std::size_t> skip_rows{};  // Counted as the lines in a message are.
  std::optional<std::size_t> skip_columns{};
  std::optional<char> separator{};  // A space stands for any run of blanks.
  std::optional<char> point{};
  bool has_ids = false;  // In the first column that is not skipped. They may be words.
};

}  // namespace clfft::client

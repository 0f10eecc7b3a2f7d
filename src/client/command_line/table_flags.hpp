#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "command_line/program.hpp"
#include "formats/table_options.hpp"
#include "formats/text.hpp"

// The flags that settle how a table is read. A value holds for every input, or after FILE= for that one.
namespace clfft::client {

void add_table_options(po::options_description_easy_init& add);

[[nodiscard]] TableOptions table_options(const Flags& flags, const std::string& path);

// What the word that a flag was given stands for.
template <class Value>
[[nodiscard]] Value choice_of(std::string_view flag, std::string_view word,
                              const std::vector<std::pair<std::string_view, Value>>& choices) {
  std::vector<std::string_view> words;
  for (const auto& [name, value] : choices) {
    if (name == lower_case(word)) return value;
    words.push_back(name);
  }
  throw Error("--{} is one of {}, and not {}", flag, fmt::join(words, ", "), excerpt(word));
}

}  // namespace clfft::client

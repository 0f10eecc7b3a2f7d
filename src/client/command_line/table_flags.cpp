#include "command_line/table_flags.hpp"

#include <algorithm>
#include <optional>

namespace clfft::client {
namespace {

using FlagValues = std::vector<std::string>;

bool is_an_argument(const Flags& flags, const std::string& path) {
  return std::ranges::any_of(flags, [&](const auto& flag) {
    if (const auto* list = boost::any_cast<FlagValues>(&flag.second.value()))
      return std::ranges::count(*list, path) != 0;
    const auto* text = boost::any_cast<std::string>(&flag.second.value());
    return text != nullptr && *text == path;
  });
}

std::optional<std::string> value_for(const Flags& flags, const std::string& flag, const std::string& path) {
  if (!given(flags, flag)) return std::nullopt;
  std::optional<std::string> for_all, for_it;
  for (const std::string& value : flags[flag].as<FlagValues>()) {
    const std::size_t sign = value.rfind('=');
    const std::string file = value.substr(0, sign);
    if (sign == std::string::npos) {
      for_all = value;
    } else if (file == path) {
      for_it = value.substr(sign + 1);
    } else if (!is_an_argument(flags, file)) {
      throw Error("--{} names {}, which is not among the inputs", flag, excerpt(file));
    }
  }
  return for_it ? for_it : for_all;
}

}  // namespace

void add_table_options(po::options_description_easy_init& add) {
  const auto values = [](const char* name) { return po::value<FlagValues>()->value_name(name); };
  add("skip-rows", values("[FILE=]N"), "pass over a table's first N lines, such as a heading of numbers");
  add("skip-columns", values("[FILE=]N"), "pass over its first N columns, such as labels");
  add("separator", values("[FILE=]S"), "what separates its cells: comma, semicolon, tab, space or none");
  add("point", values("[FILE=]P"), "its decimal point: dot or comma");
}

TableOptions table_options(const Flags& flags, const std::string& path) {
  const auto count = [&](const std::string& flag) {
    const std::optional<std::string> word = value_for(flags, flag, path);
    const std::optional<std::size_t> value = word ? to_count(*word) : std::nullopt;
    if (word && !value) throw Error("--{} takes a whole number from 0 up, and not {}", flag, excerpt(*word));
    return value;
  };
  const auto mark = [&](const std::string& flag, const std::vector<std::pair<std::string_view, char>>& marks) {
    const std::optional<std::string> word = value_for(flags, flag, path);
    return word ? std::optional(choice_of(flag, *word, marks)) : std::nullopt;
  };
  return {
      count("skip-rows"), count("skip-columns"),
      mark("separator",
           {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"none", TableOptions::no_separator}}),
      mark("point", {{"dot", '.'}, {"comma", ','}})};
}

}  // namespace clfft::client

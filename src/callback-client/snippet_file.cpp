#include "snippet_file.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client::callbacks {
namespace {

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Up to the first line end that no backslash continues.
std::size_t line_length(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == '\\') {
      i += text.substr(i + 1).starts_with("\r\n") ? 2 : 1;
    } else if (text[i] == '\n' || text[i] == '\r') {
      return i;
    }
  }
  return text.size();
}

// Through the closing quote, or else to the end of the line.
std::size_t quote_length(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// Comments, directives and quoted text are each one token.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("//") || text.starts_with('#')) return line_length(text);
  if (text.starts_with('"') || text.starts_with('\'')) return quote_length(text);
  return std::max<std::size_t>(1, std::ranges::find_if_not(text, is_word_character) - text.begin());
}

// At the outermost level, a definition is a word, then brackets, and a brace before any semicolon or equals sign.
std::vector<std::string> defined_functions(std::string_view text) {
  std::vector<std::string> names;
  std::string_view word;
  std::string_view candidate;
  int depth = 0;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (depth == 0) {
      if (is_word_character(token[0])) word = token;
      if (token == "(" && word != "__attribute__") candidate = word;
      if (token == "{" && !candidate.empty()) names.emplace_back(candidate);
      if (token == "{" || token == ";" || token == "=") candidate = {};
    }
    if (token == "(" || token == "{") ++depth;
    if (token == ")" || token == "}") --depth;
  }
  return names;
}

}  // namespace

Snippet read_snippet(const Path& path, const std::string& name, const std::string& customary_name) {
  std::string source = read_file(path, {.mebibytes = 1});
  // Editors put this mark at the start of a file; inside a program it would be an error.
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (source.starts_with(byte_order_mark)) source.erase(0, byte_order_mark.size());
  if (source.find('\0') != std::string::npos) throw Error("{} is not UTF-8 text; save it as that", path.string());
  if (!name.empty()) return {name, source};

  const std::vector<std::string> names = defined_functions(source);
  if (names.empty()) {
    throw Error("no function is defined in {}; if a macro defines it, give --{}-name", path.string(), customary_name);
  }
  return {std::ranges::count(names, customary_name) != 0 ? customary_name : names.back(), source};
}

}  // namespace clfft::client::callbacks

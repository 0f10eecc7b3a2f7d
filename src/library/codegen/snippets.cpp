#include "codegen/snippets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <vector>

namespace clfft::codegen {
namespace {

constexpr std::size_t npos = std::string_view::npos;

// Without a byte-order mark, which is an error in the middle of a program, and with every line ended by "\n".
std::string cleaned(std::string_view source) {
  if (constexpr std::string_view mark = "\xEF\xBB\xBF"; source.starts_with(mark)) source.remove_prefix(mark.size());
  std::string text;
  for (std::size_t i = 0; i < source.size(); ++i)
    if (!source.substr(i).starts_with("\r\n")) text += source[i] == '\r' ? '\n' : source[i];
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

// Each length_of function measures what `text` starts with, and gives 0 where that is something else.

std::size_t length_of_continuation(std::string_view text) {
  if (!text.starts_with('\\')) return 0;
  const std::size_t end = text.find_first_not_of(" \t", 1);
  return end != npos && text[end] == '\n' ? end + 1 : 0;
}

// A blank, a comment or a continuation: whatever separates tokens without ending the line.
std::size_t length_of_gap(std::string_view text) {
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text.starts_with("//")) {
    std::size_t end = 2;
    while (end < text.size() && text[end] != '\n')
      end += std::max<std::size_t>(length_of_continuation(text.substr(end)), 1);
    return end;
  }
  return text.substr(0, 1).find_first_of(" \t\f\v") == 0 ? 1 : length_of_continuation(text);
}

// A word, a quoted literal, or any one character. A quote that is left open takes the rest of its line.
std::size_t length_of_token(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') {
    std::size_t end = 1;
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
    return end < text.size() && text[end] == text[0] ? end + 1 : std::min(end, text.size());
  }
  constexpr std::string_view word = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  return std::clamp<std::size_t>(text.find_first_not_of(word), 1, text.size());
}

// A token of code, or a whole directive with its tokens as `parts`.
struct Token {
  std::string_view text;
  std::vector<std::string_view> parts;

  [[nodiscard]] bool is_directive() const { return text == "#"; }
  [[nodiscard]] std::string_view part(std::size_t i) const { return i < parts.size() ? parts[i] : ""; }
};

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  bool in_directive = false;
  while (!text.empty()) {
    std::size_t length = length_of_gap(text);
    if (length == 0) {
      length = length_of_token(text);
      const std::string_view token = text.substr(0, length);
      if (token == "\n") {
        in_directive = false;
      } else if (in_directive) {
        tokens.back().parts.push_back(token);
      } else {
        tokens.push_back({token, {}});
        in_directive = tokens.back().is_directive();
      }
    }
    text.remove_prefix(length);
  }
  return tokens;
}

// Finds the end of one unit: a declaration, a function, a directive, or a whole #if block.
class UnitReader {
 public:
  // Whether the unit ends with this token.
  bool ends_at(const Token& token) {
    if (token.is_directive()) {
      read_directive(token.part(0));
    } else {
      read_code(token.text);
    }
    return conditions_.empty() && !now_.open;
  }

 private:
  struct Declaration {
    bool open = false;
    int depth = 0;  // of all kinds of brackets
    bool has_initialiser = false;
    bool in_attribute = false;
    bool after_parameters = false;  // so that a brace opens a function's body, which no semicolon follows
  };

  void read_directive(std::string_view name) {
    if (name.starts_with("if")) conditions_.push_back(now_);
    if (conditions_.empty()) return;
    if (name.starts_with("el")) now_ = conditions_.back();  // each branch starts where the first did
    if (name == "endif") conditions_.pop_back();
  }

  void read_code(std::string_view token) {
    now_.open = true;
    if (token == "(" || token == "[" || token == "{") ++now_.depth;
    if (token == ")" || token == "]" || token == "}") --now_.depth;
    if (now_.depth > 0) return;
    if (token == ";" || (token == "}" && now_.after_parameters)) {
      now_ = {};
    } else if (token == "__attribute__" || now_.in_attribute) {
      now_.in_attribute = token != ")";
    } else {
      now_.has_initialiser = now_.has_initialiser || token == "=";
      now_.after_parameters = token == ")" && !now_.has_initialiser;
    }
  }

  Declaration now_;
  std::vector<Declaration> conditions_;  // as each open #if found it
};

using Unit = std::span<const Token>;

Unit first_unit(std::span<const Token> tokens) {
  UnitReader reader;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (reader.ends_at(tokens[i])) return tokens.first(i + 1);
  return tokens;
}

// The same words mean something else under other macros, and must then reach the compiler twice.
class Macros {
 public:
  void read(Unit unit) {
    for (const Token& token : unit) {
      const std::string name(token.part(1));
      if (token.part(0) == "define") definitions_[name].assign(token.parts.begin(), token.parts.end());
      if (token.part(0) == "undef") definitions_.erase(name);
    }
  }

  // The unit's tokens, then the definition of each macro that they lead to.
  [[nodiscard]] std::vector<std::string> meaning_of(Unit unit) const {
    std::vector<std::string> words;
    for (const Token& token : unit) {
      words.emplace_back(token.text);
      words.insert(words.end(), token.parts.begin(), token.parts.end());
    }
    std::set<std::string> followed;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const auto macro = definitions_.find(words[i]);
      if (macro != definitions_.end() && followed.insert(macro->first).second)
        words.insert(words.end(), macro->second.begin(), macro->second.end());
    }
    return words;
  }

 private:
  std::map<std::string, std::vector<std::string>> definitions_;
};

// Overwrites the unit's code, which lies in `text`. Directives stay: repeating one is legal, and matters after #undef.
void blank(Unit unit, std::string& text) {
  for (const Token& token : unit) {
    if (token.is_directive()) continue;
    for (char& c :
         std::span(text).subspan(static_cast<std::size_t>(token.text.data() - text.data()), token.text.size()))
      if (c != '\n') c = ' ';
  }
}

}  // namespace

std::string joined(std::span<const Snippet> snippets) {
  std::string whole;
  Macros macros;
  std::set<std::vector<std::string>> earlier;
  for (const Snippet& snippet : snippets) {
    std::string text = cleaned(snippet.source);
    const std::vector<Token> tokens = tokens_of(text);
    std::set<std::vector<std::string>> own;
    for (std::span<const Token> rest = tokens; !rest.empty();) {
      const Unit unit = first_unit(rest);
      rest = rest.subspan(unit.size());
      macros.read(unit);
      if (std::ranges::all_of(unit, &Token::is_directive)) continue;  // it stays, whatever it means
      std::vector<std::string> meaning = macros.meaning_of(unit);
      if (earlier.contains(meaning)) blank(unit, text);
      own.insert(std::move(meaning));
    }
    earlier.merge(own);
    // The empty line ends a last line that asks to be continued.
    whole += fmt::format("#line 1 \"{}\"\n{}\n", snippet.label, text);
  }
  return whole;
}

}  // namespace clfft::codegen

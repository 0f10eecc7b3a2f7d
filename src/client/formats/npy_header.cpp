#include "formats/npy_header.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "system/error.hpp"

namespace clfft::client {
namespace {

// Reads the few Python literals that a header may hold.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text), size_(text.size()) {}

  bool accept(std::string_view token) {
    skip_space();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("'{}'", token));
  }

  void expect_end() {
    skip_space();
    if (!rest_.empty()) fail("its end");
  }

  // Items between brackets, with a comma after each but perhaps the last.
  template <class Item>
  void sequence(std::string_view open, std::string_view close, const Item& item) {
    expect(open);
    while (!accept(close)) {
      item();
      if (accept(close)) return;
      expect(",");
    }
  }

  std::string string() {
    const std::string_view quote = accept("\"") ? "\"" : "'";
    if (quote == "'") expect(quote);
    std::string text(rest_.substr(0, rest_.find(quote)));
    rest_.remove_prefix(text.size());
    expect(quote);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail("True or False");
    return false;
  }

  std::size_t length() {
    skip_space();
    std::size_t value = 0;
    const auto [end, status] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (status != std::errc{}) fail("a length");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // Python 2 marked its long integers.
    return value;
  }

 private:
  void skip_space() { rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n"))); }

  [[noreturn]] void fail(const std::string& wanted) const {
    throw Error("the header is damaged: expected {} at its byte {}", wanted, size_ - rest_.size());
  }

  std::string_view rest_;
  std::size_t size_;
};

}  // namespace

NpyHeader parse_npy_header(std::string_view text) {
  Scanner scanner(text);
  NpyHeader header;
  std::set<std::string> missing{"descr", "fortran_order", "shape"};
  scanner.sequence("{", "}", [&] {
    const std::string key = scanner.string();
    if (missing.erase(key) == 0) throw Error("the header is damaged: its key {:?} is unknown or repeated", key);
    scanner.expect(":");
    if (key == "descr") {
      if (scanner.accept("[")) throw Error("structured types are not supported; save one field of the array");
      header.descr = scanner.string();
    } else if (key == "fortran_order") {
      header.fortran_order = scanner.boolean();
    } else {
      scanner.sequence("(", ")", [&] { header.shape.push_back(scanner.length()); });
    }
  });
  scanner.expect_end();
  if (!missing.empty()) throw Error("the header is damaged: it has no '{}'", *missing.begin());
  return header;
}

std::string format_npy_header(const NpyHeader& header) {
  return fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.descr,
                     header.fortran_order ? "True" : "False", fmt::join(header.shape, ", "),
                     header.shape.size() == 1 ? "," : "");
}

}  // namespace clfft::client

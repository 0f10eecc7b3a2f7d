#pragma once

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace clfft::client {

// A path that takes narrow text for UTF-8. A plain one takes it for Latin-1 with GCC 12.2 on Windows.
class Path : public std::filesystem::path {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Path(std::filesystem::path plain) : std::filesystem::path(std::move(plain)) {}

  template <std::convertible_to<std::string_view> Text>
  Path(const Text& text) : std::filesystem::path(as_utf8(text)) {}
  // NOLINTEND(google-explicit-constructor)

 private:
  static std::u8string as_utf8(std::string_view text) { return {text.begin(), text.end()}; }
};

}  // namespace clfft::client

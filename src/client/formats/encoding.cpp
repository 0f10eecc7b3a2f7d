// From a file's bytes to the text that all readers expect.
#include <iconv.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include "formats/input.hpp"
#include "formats/signatures.hpp"
#include "formats/text.hpp"

namespace clfft::client {
namespace {

using namespace std::string_view_literals;

// The encoding that a byte-order mark announces, unless that is UTF-8.
const char* marked_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) return "UTF-32";
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ? "UTF-16" : nullptr;
}

std::string to_utf8(std::string bytes, const char* encoding) {
  const iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) throw Error("this system's iconv cannot read {}", encoding);
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text(bytes.size() / 2 * 3, '\0');
  char *in = bytes.data(), *out = text.data();
  std::size_t unread = bytes.size(), room = text.size();
  iconv(opened, &in, &unread, &out, &room);
  if (!trim({in, unread}, "\n\x1a").empty()) throw Error("its {} is damaged at byte {}", encoding, in - bytes.data());
  text.resize(text.size() - room);
  return text;
}

// Whether a dash after this text would be the sign of a number or of its exponent, and no part of a name or a range.
bool awaits_sign(std::string_view text) {
  const auto ends_in = [&](std::string_view letters) {
    return !text.empty() && letters.find(text.back()) != std::string_view::npos;
  };
  if (text.empty() || ends_in(" \t\r\n,;\"=")) return true;
  if (!ends_in("eEdD")) return false;
  text.remove_suffix(1);
  return ends_in("0123456789.");
}

// utf8proc knows which characters are spaces, dashes or invisible. All others stay, as do bytes that are not UTF-8.
std::string with_plain_marks(std::string_view rest) {
  constexpr auto lumping = static_cast<utf8proc_option_t>(UTF8PROC_LUMP | UTF8PROC_IGNORE);
  std::string text;
  text.reserve(rest.size());
  while (!rest.empty()) {
    utf8proc_int32_t letter = 0, plain = 0;
    const auto size =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &letter);
    const std::string_view spelling = rest.substr(0, static_cast<std::size_t>(std::max<utf8proc_ssize_t>(size, 1)));
    rest.remove_prefix(spelling.size());
    if (size > 1 && utf8proc_decompose_char(letter, &plain, 1, lumping, nullptr) == 0) continue;
    if (plain == ' ' || (plain == '-' && awaits_sign(text))) {
      text += static_cast<char>(plain);
    } else {
      text += spelling;
    }
  }
  return text;
}

}  // namespace

std::string decode_text(std::string bytes, const std::string& path) {
  return naming(path, [&] {
    if (const char* encoding = marked_encoding(bytes)) bytes = to_utf8(std::move(bytes), encoding);
    if (const auto format = named_format(bytes)) throw Error("{}", *format);
    if (const std::size_t zero = bytes.find('\0'); zero != std::string::npos)
      throw Error("this is neither UTF-8 text nor a binary format that is known here: byte {} is zero", zero);
    if (std::ranges::any_of(bytes, [](unsigned char byte) { return byte >= 0x80; })) bytes = with_plain_marks(bytes);
    if (bytes.ends_with('\x1a')) bytes.pop_back();  // DOS marks the end of a file so.
    return std::move(bytes);
  });
}

std::string read_text(const std::string& path) { return decode_text(Input(path).rest(), path); }

}  // namespace clfft::client

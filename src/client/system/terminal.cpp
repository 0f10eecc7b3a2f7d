#include "system/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

namespace clfft::client {

std::string terminal_text(std::string_view text, std::string_view kept) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
  std::string shown;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text[0]);
    const std::string_view run(text.begin(), is_ascii(byte) ? text.begin() + 1 : std::ranges::find_if(text, is_ascii));
    if (!is_ascii(byte)) {
      const std::string quoted = fmt::format("{:?}", run);
      shown.append(quoted, 1, quoted.size() - 2);
    } else if ((byte < ' ' || byte == 0x7f) && kept.find(run) == std::string_view::npos) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += run;
    }
    text.remove_prefix(run.size());
  }
  return shown;
}

std::string table_cell(std::string_view name, char separator) {
  std::string cell = fmt::format("{}{}", name.find_first_of("=+-@\"") == 0 ? "'" : "", terminal_text(name));
  if (separator == '\t' || cell.find_first_of(",;\"") == std::string::npos) return cell;
  return fmt::format("\"{}\"", boost::replace_all_copy(cell, "\"", "\"\""));
}

}  // namespace clfft::client

#include "runtime/settings.hpp"

#include <algorithm>
#include <cstdlib>
#include <locale>
#include <mutex>
#include <sstream>
#include <string_view>

#include "base/error.hpp"
#include "base/immortal.hpp"

namespace clfft::runtime {
namespace {

struct Current {
  std::mutex mutex;
  std::optional<Settings> settings;
};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

// Empty if the variable is. Windows keeps names in UTF-16, and its narrow environment may lack their letters.
std::filesystem::path cache_path() {
#ifdef _WIN32
  const wchar_t* const name = _wgetenv(L"CLFFT_CACHE_PATH");
#else
  const char* const name = std::getenv("CLFFT_CACHE_PATH");
#endif
  if (name == nullptr || *name == 0) return {};
  std::error_code unreachable;  // leaves the path empty
  return std::filesystem::absolute(name, unreachable);
}

// A number of bytes, or of KiB, MiB, GiB or TiB where such a unit or its first letter follows.
std::uintmax_t cache_limit() {
  const std::string text(variable("CLFFT_CACHE_LIMIT"));
  if (text.empty()) return std::uintmax_t{1} << 30U;
  std::istringstream words(text);
  words.imbue(std::locale::classic());
  double number = -1;
  std::string unit, more;
  const bool is_number = static_cast<bool>(words >> number);
  words >> unit >> more;
  for (char& letter : unit) letter = std::toupper(letter, std::locale::classic());
  for (const std::string prefix : {"", "K", "M", "G", "T"}) {
    if (is_number && number >= 0 && more.empty() && (unit == prefix || unit == prefix + "B" || unit == prefix + "IB"))
      return static_cast<std::uintmax_t>(std::min(number, 0x1p62));
    number *= 1024;
  }
  throw base::Error(CLFFT_INVALID_VALUE, "CLFFT_CACHE_LIMIT is \"{}\", and must be a size such as 500M or 2G", text);
}

Settings updated(Settings settings) {
  settings.cache_path = cache_path();
  if (!settings.cache_path.empty()) settings.cache_limit = cache_limit();
  settings.avoid_scratch = settings.avoid_scratch || std::getenv("CLFFT_REQUEST_LIB_NOMEMALLOC") != nullptr;
  return settings;
}

}  // namespace

Settings settings() {
  auto& [mutex, current] = base::immortal<Current>();
  const std::scoped_lock lock(mutex);
  if (!current) current = updated({});
  return *current;
}

void read_settings(std::optional<bool> dump_programs) {
  auto& [mutex, current] = base::immortal<Current>();
  const std::scoped_lock lock(mutex);
  current = updated(current.value_or(Settings{}));
  current->dump_programs = dump_programs.value_or(current->dump_programs);
}

bool portable_only() {
  static const bool portable = !variable("CLFFT_PORTABLE").empty();
  return portable;
}

}  // namespace clfft::runtime

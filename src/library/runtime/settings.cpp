#include "runtime/settings.hpp"

#include <cstdlib>
#include <mutex>
#include <string_view>

#include "runtime/immortal.hpp"

namespace clfft::runtime {
namespace {

struct Current {
  std::mutex mutex;
  Settings settings;
};

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

}  // namespace

Settings settings() {
  auto& current = immortal<Current>();
  const std::scoped_lock lock(current.mutex);
  return current.settings;
}

void read_settings(std::optional<bool> dump_programs) {
  auto& [mutex, current] = immortal<Current>();
  const std::scoped_lock lock(mutex);
  std::error_code unset;  // leaves the path empty
  current.cache_path = std::filesystem::absolute(variable("CLFFT_CACHE_PATH"), unset);
  current.avoid_scratch = current.avoid_scratch || std::getenv("CLFFT_REQUEST_LIB_NOMEMALLOC") != nullptr;
  current.dump_programs = dump_programs.value_or(current.dump_programs);
}

bool portable_only() {
  static const bool portable = !variable("CLFFT_PORTABLE").empty();
  return portable;
}

}  // namespace clfft::runtime

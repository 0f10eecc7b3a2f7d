#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "runtime/settings.hpp"
#include "support/temporary_folder.hpp"

namespace clfft::test {

// An empty store, in the folder "cache" of a new working directory.
class TemporaryStore {
 public:
  TemporaryStore() { move_to("cache"); }
  TemporaryStore(const TemporaryStore&) = delete;
  TemporaryStore& operator=(const TemporaryStore&) = delete;
  ~TemporaryStore() { move_to(""); }

  static void move_to(const char* path) {
    setenv("CLFFT_CACHE_PATH", path, 1);
    runtime::read_settings();
  }

  [[nodiscard]] std::vector<std::filesystem::path> files() const {
    std::vector<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_.path()))
      if (entry.is_regular_file()) paths.push_back(entry.path());
    return paths;
  }

 private:
  TemporaryFolder folder_;
};

class LimitedStore : public TemporaryStore {
 public:
  explicit LimitedStore(const char* limit) { limit_to(limit); }
  LimitedStore(const LimitedStore&) = delete;
  LimitedStore& operator=(const LimitedStore&) = delete;
  ~LimitedStore() { unsetenv("CLFFT_CACHE_LIMIT"); }

  static std::uintmax_t limit_to(const char* limit) {
    setenv("CLFFT_CACHE_LIMIT", limit, 1);
    runtime::read_settings();
    return runtime::settings().cache_limit;
  }

  // Makes all that has happened so far an hour older, since a file's time may be as coarse as a second.
  void age() const {
    for (const std::filesystem::path& file : files())
      std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::hours(1));
  }
};

inline std::string contents(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

inline void overwrite(const std::filesystem::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

}  // namespace clfft::test

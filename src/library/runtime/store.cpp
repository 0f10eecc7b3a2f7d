// An entry is the file clfft-store/<shelf>/<digest of the key>. It holds the line
//
//   clFFT store <format version> <digest of the key> <digest of the value>
//
// and then the value. A digest is XXH3's 128 bits in hexadecimal. The file's time is that of its last use.
#include "runtime/store.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>
#include <tuple>
#include <vector>

#include "runtime/settings.hpp"

namespace clfft::runtime::store {
namespace {

namespace fs = std::filesystem;

constexpr int format_version = 1;
constexpr std::uintmax_t most_entry_bytes = std::uintmax_t{256} << 20U;  // a program takes about a thousandth of that

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string heading(std::string_view key) { return fmt::format("clFFT store {} {} ", format_version, digest(key)); }

// Empty when there is no store.
fs::path path_of(std::string_view shelf, std::string_view key) {
  const fs::path root = settings().cache_path;
  return root.empty() ? root : root / "clfft-store" / shelf / digest(key);
}

// Windows refuses to open a file while another process renames it, and to replace one while another reads it.
template <class Attempt>
void with_patience(const Attempt& succeeds) {
#ifdef _WIN32
  constexpr int retries = 50;
#else
  constexpr int retries = 0;
#endif
  for (int left = retries; !succeeds() && left > 0; --left) std::this_thread::sleep_for(std::chrono::milliseconds(2));
}

// What can be made again in seconds. A tuning result took measurements, and a probe's verdict is a few bytes.
bool is_expendable(const fs::path& shelf) { return shelf == "program" || shelf == "table"; }

// Drops the expendable entries that were used longest ago, until the store is within its limit. Any of them may vanish
// meanwhile, as another process does the same. One that has an entry open still reads all of it.
void trim(const fs::path& root, std::uintmax_t limit) {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> expendable;
  std::uintmax_t total = 0;
  std::error_code error, gone;
  for (fs::recursive_directory_iterator entry(root, error), end; !error && entry != end; entry.increment(error)) {
    const std::uintmax_t bytes = entry->file_size(gone);
    if (gone) continue;
    total += bytes;
    if (is_expendable(entry->path().parent_path().filename()))
      expendable.emplace_back(entry->last_write_time(gone), bytes, entry->path());
  }
  std::ranges::sort(expendable);
  for (const auto& [used, bytes, path] : expendable) {
    if (total <= limit) break;
    fs::remove(path, gone);
    if (!gone) total -= bytes;
  }
}

}  // namespace

bool enabled() { return !settings().cache_path.empty(); }

std::optional<std::string> find(std::string_view shelf, std::string_view key) {
  const fs::path path = path_of(shelf, key);
  // The size of anything but a regular file is given as the largest number.
  if (std::error_code absent; fs::file_size(path, absent) > most_entry_bytes) return std::nullopt;

  // Another process may have replaced the entry since, so the size that counts is the open file's.
  std::ifstream file;
  with_patience([&] { return !(file = std::ifstream(path, std::ios::binary | std::ios::ate)).fail(); });
  const std::streamoff size = file.tellg();
  file.seekg(0);
  const std::string expected = heading(key);
  std::string found(expected.size(), '\0');
  std::string checksum;
  file.read(found.data(), std::ssize(found));
  if (found != expected || !std::getline(file, checksum).good()) return std::nullopt;

  std::string value(std::max<std::streamoff>(size - file.tellg(), 0), '\0');
  file.read(value.data(), std::ssize(value));
  if (digest(value) != checksum) return std::nullopt;
  std::error_code read_only;
  if (is_expendable(shelf)) fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return value;
}

void keep(std::string_view shelf, std::string_view key, std::string_view value) {
  const fs::path path = path_of(shelf, key);
  const std::uintmax_t limit = settings().cache_limit;
  if (path.empty() || value.size() > most_entry_bytes || (is_expendable(shelf) && value.size() > limit)) return;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);

  // Readers see the old entry or the new one. The draft's name is random since hosts may share the directory.
  std::random_device random;
  const fs::path draft = fs::path(path).concat(fmt::format(".{:08x}{:08x}.draft", random(), random()));
  std::ofstream file(draft, std::ios::binary);
  file << heading(key) << digest(value) << '\n' << value;
  file.close();
  if (file) {
    with_patience([&] {
      fs::rename(draft, path, error);
      return !error;
    });
  }
  if (!file || error) fs::remove(draft, error);
  trim(path.parent_path().parent_path(), limit);
}

}  // namespace clfft::runtime::store

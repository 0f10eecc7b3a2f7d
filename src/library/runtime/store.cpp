// An entry is the file clfft-store/<shelf>/<digest of the key>. It holds the line
//
//   clFFT store <format version> <digest of the key> <digest of the value>
//
// and then the value. A digest is XXH3's 128 bits in hexadecimal.
#include "runtime/store.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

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

}  // namespace

bool enabled() { return !settings().cache_path.empty(); }

std::optional<std::string> find(std::string_view shelf, std::string_view key) {
  const fs::path path = path_of(shelf, key);
  // The size of anything but a regular file is given as the largest number.
  if (std::error_code absent; fs::file_size(path, absent) > most_entry_bytes) return std::nullopt;

  // Another process may have replaced the entry since, so the size that counts is the open file's.
  std::ifstream file(path, std::ios::binary | std::ios::ate);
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
  return value;
}

void keep(std::string_view shelf, std::string_view key, std::string_view value) {
  const fs::path path = path_of(shelf, key);
  if (path.empty() || value.size() > most_entry_bytes) return;
  std::error_code error;
  fs::create_directories(path.parent_path(), error);

  // Readers see the old entry or the new one. The draft's name is random since hosts may share the directory.
  std::random_device random;
  const fs::path draft = fmt::format("{}.{:08x}{:08x}.draft", path.string(), random(), random());
  std::ofstream file(draft, std::ios::binary);
  file << heading(key) << digest(value) << '\n' << value;
  file.close();
  if (file) fs::rename(draft, path, error);
  if (!file || error) fs::remove(draft, error);
}

}  // namespace clfft::runtime::store

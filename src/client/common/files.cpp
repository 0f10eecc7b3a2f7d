#include "common/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <iterator>
#include <memory>
#include <system_error>

#include "common/error.hpp"

namespace clfft::client {
namespace {

namespace fs = std::filesystem;

using Pieces = std::vector<std::string_view>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write(const fs::path& path, const Pieces& pieces) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wb"), std::fclose);
  if (!file) return last_error();
  for (const std::string_view piece : pieces) {
    if (!piece.empty() && std::fwrite(piece.data(), piece.size(), 1, file.get()) != 1) return last_error();
  }
  // A pipe has nothing to synchronise, and says so with EINVAL.
  if (std::fflush(file.get()) != 0 || (fsync(fileno(file.get())) != 0 && errno != EINVAL)) return last_error();
  return {};
}

// Renaming replaces a name, so a link is followed first and the old file's permissions are carried over.
std::error_code replace(const fs::path& path, const Pieces& pieces, const std::string& draft_name) {
  std::error_code failure;
  std::error_code ignored;
  const fs::path target = fs::weakly_canonical(path, failure);
  if (failure) return failure;
  const fs::path draft =
      target.parent_path() / (draft_name.empty() ? fmt::format(".clfft-{}.tmp", getpid()) : draft_name);
  failure = write(draft, pieces);
  if (const fs::file_status old = fs::status(target, ignored); fs::exists(old)) {
    fs::permissions(draft, old.permissions(), ignored);
  }
  if (!failure) fs::rename(draft, target, failure);
  if (failure) fs::remove(draft, ignored);
  return failure;
}

}  // namespace

std::ifstream open_file(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("cannot read {}: it is a directory", path.string());
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), last_error().message());
  return file;
}

std::string read_file(const fs::path& path) {
  std::ifstream file = open_file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

void require_writable(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("cannot write {}: it is a directory", path.string());
  const fs::path place = fs::is_other(path) ? path : fs::weakly_canonical(fs::absolute(path)).parent_path() / ".";
  if (access(place.c_str(), W_OK) != 0) throw Error("cannot write {}: {}", path.string(), last_error().message());
}

void write_atomically(const fs::path& path, const Pieces& pieces, const std::string& draft_name) {
  // A device or a pipe is written to, never replaced.
  const std::error_code failure = fs::is_other(path) ? write(path, pieces) : replace(path, pieces, draft_name);
  if (failure) throw Error("cannot write {}: {}", path.string(), failure.message());
}

}  // namespace clfft::client

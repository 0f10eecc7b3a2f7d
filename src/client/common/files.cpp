#include "common/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <iterator>
#include <system_error>

#include "common/error.hpp"

namespace clfft::client {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write(const fs::path& path, std::initializer_list<std::string_view> pieces) {
  std::ofstream file(path, std::ios::binary);
  for (const std::string_view piece : pieces) file << piece;
  if (file) file.close();
  return file ? std::error_code{} : last_error();
}

// Renaming replaces a name, so a link is followed first and the old file's permissions are carried over.
std::error_code replace(const fs::path& path, std::initializer_list<std::string_view> pieces) {
  std::error_code failure;
  std::error_code ignored;
  const fs::path target = fs::weakly_canonical(path, failure);
  if (failure) return failure;
  const fs::path draft = target.parent_path() / fmt::format(".clfft-{}.tmp", getpid());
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

void write_atomically(const fs::path& path, std::initializer_list<std::string_view> pieces) {
  // A device or a pipe is written to, never replaced.
  const std::error_code failure = fs::is_other(path) ? write(path, pieces) : replace(path, pieces);
  if (failure) throw Error("cannot write {}: {}", path.string(), failure.message());
}

}  // namespace clfft::client

#include "system/files.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <process.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>
#include <utility>

#include "system/error.hpp"
#include "system/signals.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

// What the standard library lacks. Each leaves the cause of its failure in errno.
#ifdef _WIN32
bool may_write(const Path& path) { return _waccess(path.c_str(), 2) == 0; }
std::FILE* create(const Path& path) { return _wfopen(path.c_str(), L"wb"); }
bool move_to(std::FILE* file, std::size_t offset) {
  return _fseeki64(file, static_cast<__int64>(offset), SEEK_SET) == 0;
}
// A device has nothing to synchronise, and says so with EBADF.
bool synchronise(std::FILE* file) { return _commit(_fileno(file)) == 0 || errno == EBADF; }
#else
bool may_write(const Path& path) { return access(path.c_str(), W_OK) == 0; }
std::FILE* create(const Path& path) { return std::fopen(path.c_str(), "wb"); }
bool move_to(std::FILE* file, std::size_t offset) { return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0; }
// A pipe has nothing to synchronise, and says so with EINVAL, or with ENOTSUP on macOS.
bool synchronise(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP; }
#endif

}  // namespace

void FileLimit::admit(std::size_t bytes, const Path& path) const {
  if (bytes <= mebibytes * mebibyte) return;
  throw Error("{}: it is larger than the limit of {} MiB{}", path.string(), mebibytes, advice);
}

std::ifstream open_file(const Path& path) {
  if (fs::is_directory(path)) throw Error("cannot read {}: it is a directory", path.string());
  std::ifstream file(path.c_str(), std::ios::binary);
  if (!file) throw Error("cannot read {}: {}", path.string(), last_error().message());
  return file;
}

int take_standard_input() {
  static bool taken = false;
  if (std::exchange(taken, true)) throw Error("standard input, -, can stand for only one file");
#ifdef _WIN32
  _setmode(0, _O_BINARY);
#endif
  return dup(0);
}

std::string read_file(const Path& path, const FileLimit& limit) {
  std::ifstream file = open_file(path);
  return read_rest(file, path, limit);
}

std::string read_rest(std::istream& file, const Path& path, const FileLimit& limit) {
  std::string bytes;
  if (fs::is_regular_file(path)) {
    const std::size_t size = fs::file_size(path);
    limit.admit(size, path);
    bytes.reserve(size);
  }
  for (std::string chunk(mebibyte / 16, '\0'); file;) {
    const auto count = static_cast<std::size_t>(file.read(chunk.data(), std::ssize(chunk)).gcount());
    limit.admit(bytes.size() + count, path);
    bytes.append(chunk, 0, count);
  }
  if (file.bad()) throw Error("{}: reading failed after {} bytes", path.string(), bytes.size());
  return bytes;
}

void require_writable(const Path& path) {
  if (fs::is_directory(path)) throw Error("cannot write {}: it is a directory", path.string());
  const Path place = fs::is_other(path) ? path : Path(fs::weakly_canonical(fs::absolute(path)).parent_path() / ".");
  if (!may_write(place)) throw Error("cannot write {}: {}", path.string(), last_error().message());
}

std::string extension_of(const Path& path) { return boost::to_lower_copy(path.extension().string()); }

bool names_a_format(const std::string& extension) {
  constexpr std::string_view known =
      ".npy.npz.mtx.csv.tsv.txt.dat.json.xml.html.vtk.vtu.su2.mat.h5.hdf5.nc.fits.parquet.pkl.xls.xlsx.ods.pdf.svg"
      ".pgm.ppm.pbm.pnm.png.tif.tiff.jpg.jpeg.gif.bmp.webp.wav.flac.mp3.ogg.aif.aiff.m4a.exr"
      ".fa.fasta.sam.bam.gz.bz2.xz.zst.zip.tar.";
  return !extension.empty() && known.find(extension + '.') != std::string_view::npos;
}

void require_writable_as(const Path& path, std::initializer_list<std::string_view> own) {
  const std::string extension = extension_of(path);
  if (names_a_format(extension) && std::ranges::count(own, extension) == 0) {
    throw Error("cannot write {}: this result cannot be saved as {}; use {}", path.string(), extension,
                fmt::join(own, " or "));
  }
  require_writable(path);
}

void flush_standard_output() {
  if (std::cout.flush() && std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  throw Error("standard output cannot be written");
}

// Renaming replaces a name, so a link is followed first and the old file's permissions are carried over.
Draft::Draft(Path path, const std::string& name) : path_(std::move(path)) {
  std::error_code failure;
  if (!fs::is_other(path_)) {
    target_ = fs::weakly_canonical(path_, failure);
    require(failure);
    draft_ = target_.parent_path() / Path(name.empty() ? fmt::format(".clfft-{}.tmp", getpid()) : name);
    remove_on_signal(draft_);
  }
  file_.reset(create(draft_.empty() ? path_ : draft_));
  require(file_ != nullptr);
  if (const fs::file_status old = fs::status(target_, failure); fs::exists(old))
    fs::permissions(draft_, old.permissions(), failure);
}

// Windows neither removes nor renames an open file.
Draft::~Draft() {
  file_.reset();
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
  remove_nothing_on_signal();
}

void Draft::require(bool succeeded) const {
  if (!succeeded) require(last_error());
}

void Draft::require(const std::error_code& failure) const {
  if (failure) throw Error("cannot write {}: {}", path_.string(), failure.message());
}

void Draft::append(std::string_view bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file_.get()) == 1);
  offset_ += bytes.size();
}

void Draft::seek(std::size_t offset) {
  if (offset != offset_) require(move_to(file_.get(), offset));
  offset_ = offset;
}

void Draft::commit() {
  require(std::fflush(file_.get()) == 0 && synchronise(file_.get()));
  file_.reset();
  std::error_code failure;
  if (!draft_.empty()) fs::rename(draft_, target_, failure);
  require(failure);
  draft_.clear();
}

void write_atomically(const Path& path, const std::vector<std::string_view>& pieces, const std::string& draft_name) {
  Draft draft(path, draft_name);
  for (const std::string_view piece : pieces) draft.append(piece);
  draft.commit();
}

}  // namespace clfft::client

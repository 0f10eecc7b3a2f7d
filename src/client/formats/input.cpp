#include "formats/input.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstdint>
#include <system_error>
#include <utility>

#include "formats/text.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

constexpr unsigned piece_bytes = mebibyte / 16;

// zlib passes on what is not packed as it is.
class GzipBuffer : public std::streambuf {
 public:
  explicit GzipBuffer(const std::string& path)
      : file_(path == "-" ? gzdopen(take_standard_input(), "rb") : gzopen(path.c_str(), "rb"), gzclose) {
    if (!file_) throw Error("cannot read {}: {}", input_name(path), std::generic_category().message(errno));
  }

 private:
  int_type underflow() override {
    const int count = gzread(file_.get(), piece_.data(), piece_bytes);
    int status = Z_OK;
    const std::string_view cause = gzerror(file_.get(), &status);  // "PATH: CAUSE"
    if (status != Z_OK) {
      throw Error("{}:{}", status == Z_ERRNO ? "reading failed" : "its gzip data is damaged",
                  cause.substr(cause.rfind(':') + 1));
    }
    setg(piece_.data(), piece_.data(), piece_.data() + count);
    return count == 0 ? traits_type::eof() : traits_type::to_int_type(piece_[0]);
  }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
  std::string piece_ = std::string(piece_bytes, '\0');
};

bool is_regular(const std::string& path) { return path != "-" && std::filesystem::is_regular_file(Path(path)); }

template <class Take>
void for_each_piece(Input& input, const FileLimit& limit, const Take& take) {
  const std::string advice = fmt::format(" when unpacked{}", limit.advice);
  std::string piece(piece_bytes, '\0');
  for (std::size_t total = 0; input;) {
    const auto count = naming(input.path(), [&] { return input.read(piece.data(), piece_bytes).gcount(); });
    FileLimit{limit.mebibytes, advice}.admit(total += static_cast<std::size_t>(count), input_name(input.path()));
    take(std::string_view(piece).substr(0, static_cast<std::size_t>(count)));
  }
}

}  // namespace

std::string input_extension(std::string_view path) {
  const std::string name = lower_case(path);
  return extension_of(name.ends_with(".gz") ? name.substr(0, name.size() - 3) : name);
}

Input::Input(std::string path) : std::istream(nullptr), path_(std::move(path)) {
  if (path_ != "-" && !std::filesystem::is_other(Path(path_))) {
    std::ifstream file = open_file(path_);
    is_plain_file_ = file.get() != 0x1f || file.get() != 0x8b;
    file.clear();
    file.seekg(0);
    if (is_plain_file_) buffer_ = std::make_unique<std::filebuf>(std::move(*file.rdbuf()));
  }
  if (!is_plain_file_) buffer_ = std::make_unique<GzipBuffer>(path_);
  rdbuf(buffer_.get());
  exceptions(badbit);
  naming(path_, [&] { buffer_->sgetc(); });
}

// Text packs to about a third, but gzip can reach a thousandth. So what far outgrows its file is measured to its end
// before it gets more memory.
std::string Input::rest(const FileLimit& limit) {
  if (is_plain_file_) return read_rest(*this, path_, limit);
  std::size_t plausible = SIZE_MAX;
  if (is_regular(path_)) {
    const std::size_t packed = std::filesystem::file_size(Path(path_));
    limit.admit(packed, path_);
    plausible = 16 * packed;
  }
  std::string bytes;
  for_each_piece(*this, limit, [&](std::string_view piece) {
    if (bytes.size() > plausible) {
      Input again(path_);
      for_each_piece(again, limit, [](std::string_view) {});
      plausible = SIZE_MAX;
    }
    bytes += piece;
  });
  return bytes;
}

}  // namespace clfft::client

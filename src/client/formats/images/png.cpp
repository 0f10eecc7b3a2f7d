#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <memory>
#include <new>
#include <span>

#include "formats/images/images.hpp"

namespace clfft::client {
namespace {

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {})),
        info_(png_create_info_struct(png_)) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Matrix read(const std::string& path) {
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // Chunks that do not bear on the pixels are passed over, unread.
    png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
    guarded([&] { png_read_info(png_, info_); });

    const std::size_t rows = png_get_image_height(png_, info_), columns = png_get_image_width(png_, info_);
    const unsigned colours = png_get_color_type(png_, info_);
    const bool has_palette = colours == PNG_COLOR_TYPE_PALETTE;
    const unsigned depth = has_palette ? 8 : png_get_bit_depth(png_, info_);
    const std::size_t channels = (colours & PNG_COLOR_MASK_COLOR) == 0 || (has_palette && palette_is_grey()) ? 1 : 3;
    const bool has_alpha = (colours & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    const NpyType type{'u', depth > 8 ? 2U : 1U};
    admit_pixels(rows, columns, channels, type.bytes);
    constexpr std::size_t best_packing = 1032;  // of deflate
    if (rows * png_get_rowbytes(png_, info_) / best_packing > rest_.size())
      throw Error("it announces {} x {} pixels, and only {} bytes follow", rows, columns, rest_.size());

    int passes = 1;
    guarded([&] {
      if (has_palette) png_set_palette_to_rgb(png_);
      png_set_packing(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const std::size_t pitch = png_get_rowbytes(png_, info_);
    NpyArray pixels{type, {rows, columns, png_get_channels(png_, info_)}, std::vector<std::byte>(rows * pitch)};
    guarded([&] {
      for (std::size_t row = 0; row < rows * static_cast<std::size_t>(passes); ++row)
        png_read_row(png_, reinterpret_cast<png_bytep>(&pixels.data[row % rows * pitch]), nullptr);
      png_read_end(png_, nullptr);
    });
    return image_of(planes_of(pixels, channels), (1U << depth) - 1, has_alpha, path);
  }

 private:
  // libpng fails by a long jump, so `calls` may hold nothing that has a destructor.
  template <class Calls>
  void guarded(const Calls& calls) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw Error("the PNG image is damaged: {}", failure_);
    calls();
  }

  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngReader*>(png_get_error_ptr(png))->failure_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (count > rest.size()) png_error(png, "the file is truncated");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), count));
  }

  [[nodiscard]] bool palette_is_grey() const {
    png_colorp palette = nullptr;
    int count = 0;
    png_get_PLTE(png_, info_, &palette, &count);
    return std::ranges::all_of(std::span(palette, static_cast<std::size_t>(count)), [](const png_color& colour) {
      return colour.red == colour.green && colour.red == colour.blue;
    });
  }

  std::string_view rest_;
  std::string failure_;
  png_structp png_;
  png_infop info_;
};

// libpng's simpler interface would mark 16 bits as linear light, which viewers then brighten.
bool encode(const NpyArray& pixels, std::size_t rows, std::size_t columns, std::string& bytes) {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp failed, png_const_charp) { png_longjmp(failed, 1); },
      [](png_structp, png_const_charp) {});
  png_infop info = png_create_info_struct(png);
  const auto release = [&](png_structp* owned) { png_destroy_write_struct(owned, &info); };
  const std::unique_ptr<png_structp, decltype(release)> owner(&png, release);
  if (info == nullptr) throw std::bad_alloc();
  if (setjmp(png_jmpbuf(png)) != 0) return false;
  const auto append = [](png_structp writer, png_bytep data, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(reinterpret_cast<const char*>(data), count);
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, static_cast<png_uint_32>(columns), static_cast<png_uint_32>(rows),
               static_cast<int>(8 * pixels.type.bytes), pixels.shape[1] == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  if (std::endian::native == std::endian::little) png_set_swap(png);
  for (std::size_t row = 0; row < rows; ++row)
    png_write_row(png, reinterpret_cast<png_const_bytep>(&pixels.data[row * (pixels.data.size() / rows)]));
  png_write_end(png, nullptr);
  return true;
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Matrix read_png(std::string_view bytes, const std::string& path) {
  return naming(path, [&] { return PngReader(bytes).read(path); });
}

void write_png(const std::string& path, const NpyArray& planes) {
  const std::size_t channels = planes.shape.at(0), rows = planes.shape.at(1), columns = planes.shape.at(2);
  const NpyArray pixels = NpyArray{planes.type, {channels, rows * columns}, planes.data}.transposed();
  std::string bytes;
  if (std::max(rows, columns) > PNG_UINT_31_MAX || !encode(pixels, rows, columns, bytes))
    throw Error("cannot write {}: libpng could not encode {} x {} pixels", path, rows, columns);
  write_atomically(path, {bytes});
}

}  // namespace clfft::client

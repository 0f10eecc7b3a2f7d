#include <png.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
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

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG"); }

Matrix read_png(std::string_view bytes, const std::string& path) {
  return naming(path, [&] { return PngReader(bytes).read(path); });
}

void write_png(const std::string& path, const NpyArray& planes) {
  const std::size_t channels = planes.shape.at(0), rows = planes.shape.at(1), columns = planes.shape.at(2);
  const NpyArray pixels = NpyArray{planes.type, {channels, rows * columns}, planes.data}.transposed();
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(columns);
  image.height = static_cast<png_uint_32>(rows);
  image.format = channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data.data(), 0, nullptr) == 0)
    throw Error("cannot write {}: {}", path, +image.message);
  write_atomically(path, {std::string_view(bytes).substr(0, size)});
}

}  // namespace clfft::client

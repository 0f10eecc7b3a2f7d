#ifdef CLFFT_HAS_TIFF
#include <tiffio.h>
#endif

#include <algorithm>
#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <memory>

#include "formats/images/images.hpp"
#include "formats/memory_file.hpp"
#include "formats/text.hpp"
#include "system/sizes.hpp"

namespace clfft::client {

// The second pair are BigTIFF.
bool is_tiff(std::string_view bytes) {
  using namespace std::string_view_literals;
  return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) != 0;
}

#ifndef CLFFT_HAS_TIFF
Matrix read_tiff(std::string_view /*bytes*/, const std::string& path) {
  throw Error("{}: this is a TIFF image, and this program was built without libtiff; save it as PNG", input_name(path));
}

void require_tiff_writer(const std::string& path) {
  throw Error("cannot write {}: this program was built without libtiff; use .npy", path);
}

void write_tiff(const std::string& path, const Matrix& /*matrix*/) { require_tiff_writer(path); }
#else
namespace {

// libtiff on bytes in memory, with its failures as exceptions.
class TiffFile {
 public:
  TiffFile(MemoryFile& file, const char* mode) : is_read_(*mode == 'r') {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), static_cast<tmsize_t>(2 * most_elements + mebibyte));
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", mode, &file, on_read, on_write,
        [](thandle_t self, toff_t offset, int origin) -> toff_t { return memory(self).seek(offset, origin); },
        [](thandle_t) { return 0; }, [](thandle_t self) -> toff_t { return memory(self).bytes().size(); }, nullptr,
        nullptr, options.get()));
    require(tiff_ != nullptr);
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() = default;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  void require(bool succeeded) const {
    if (succeeded) return;
    throw Error("the TIFF image cannot be {}: {}", is_read_ ? "read" : "written",
                failure_.empty() ? "it is damaged" : failure_);
  }

  template <class Value>
  [[nodiscard]] Value field(std::uint32_t tag, Value absent = 0) const {
    TIFFGetField(get(), tag, &absent);
    return absent;
  }

  [[nodiscard]] bool next_page() const {
    if (TIFFLastDirectory(get()) != 0) return false;
    require(TIFFReadDirectory(get()) != 0);
    return true;
  }

 private:
  static int on_error(TIFF* /*tiff*/, void* self, const char* /*place*/, const char* format, va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    static_cast<TiffFile*>(self)->failure_ = text.data();
    return 1;
  }

  static MemoryFile& memory(thandle_t self) { return *static_cast<MemoryFile*>(self); }
  static tmsize_t on_read(thandle_t self, void* to, tmsize_t count) {
    return static_cast<tmsize_t>(memory(self).read(to, static_cast<std::size_t>(count)));
  }
  static tmsize_t on_write(thandle_t self, void* from, tmsize_t count) {
    return static_cast<tmsize_t>(memory(self).write(from, static_cast<std::size_t>(count)));
  }

  bool is_read_;
  std::string failure_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

NpyType sample_type(unsigned format, unsigned bits) {
  const bool is_wide = bits == 16 || bits == 32 || bits == 64;
  if (format == SAMPLEFORMAT_UINT && (is_wide || (bits >= 1 && bits < 16))) return {'u', (bits + 7) / 8};
  if (format == SAMPLEFORMAT_INT && (is_wide || bits == 8)) return {'i', bits / 8};
  if (format == SAMPLEFORMAT_IEEEFP && is_wide) return {'f', bits / 8};
  if (format == SAMPLEFORMAT_COMPLEXIEEEFP && (bits == 64 || bits == 128)) return {'c', bits / 8};
  throw Error("TIFF samples of {} bits in sample format {} are not supported", bits, format);
}

// One image of the file. It is stored in blocks, which are tiles or strips, of one sample or of all together.
class TiffPage {
 public:
  explicit TiffPage(const TiffFile& file)
      : file_(&file),
        rows_(file.field<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
        columns_(file.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
        samples_(file.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
        bits_(file.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
        colours_(file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
        type_(sample_type(file.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT), bits_)),
        together_(file.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : samples_),
        block_rows_(is_tiled()
                        ? file.field<std::uint32_t>(TIFFTAG_TILELENGTH)
                        : std::min<std::size_t>(rows_, file.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX))),
        block_columns_(is_tiled() ? file.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : columns_) {
    admit_pixels(rows_, columns_, colours_ == PHOTOMETRIC_PALETTE ? 3 : samples_, type_.bytes);
    admit_pixels(block_rows_, block_columns_, together_, type_.bytes);
    if (colours_ == PHOTOMETRIC_YCBCR && together_ > 1 &&
        file.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
      file.require(TIFFSetField(file.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB) != 0);
    } else if (colours_ > PHOTOMETRIC_PALETTE || (!is_small_unsigned() && colours_ == PHOTOMETRIC_PALETTE)) {
      throw Error("this TIFF image is neither grey nor RGB, but has the photometric interpretation {}", colours_);
    }
  }

  [[nodiscard]] unsigned white() const {
    if (colours_ == PHOTOMETRIC_PALETTE) return UINT8_MAX;
    return is_small_unsigned() ? (1U << bits_) - 1 : 0;
  }

  [[nodiscard]] bool has_alpha() const {
    std::uint16_t count = 0, *kinds = nullptr;
    TIFFGetField(file_->get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return samples_ > 1 && count > 0 && kinds[count - 1] != EXTRASAMPLE_UNSPECIFIED;
  }

  // As planes_of() gives them.
  [[nodiscard]] NpyArray planes() const {
    const std::vector<Block> blocks = read_blocks();
    NpyArray pixels{
        type_, {rows_, columns_, samples_}, std::vector<std::byte>(rows_ * columns_ * samples_ * type_.bytes)};
    for (const Block& block : blocks) place(block, pixels);
    if (colours_ == PHOTOMETRIC_PALETTE) return looked_up(pixels);
    return planes_of(pixels, samples_ - (has_alpha() ? 1 : 0));
  }

 private:
  struct Block {
    std::size_t sample, top, left;
    std::unique_ptr<unsigned char[]> bytes;  // NOLINT(modernize-avoid-c-arrays): a vector would touch its memory.
  };

  [[nodiscard]] bool is_tiled() const { return TIFFIsTiled(file_->get()) != 0; }
  [[nodiscard]] bool is_small_unsigned() const { return type_.kind == 'u' && bits_ <= 16; }
  [[nodiscard]] std::size_t pitch() const { return (block_columns_ * together_ * bits_ + 7) / 8; }

  // Memory is touched only as pixels arrive, whatever the header claims.
  [[nodiscard]] std::vector<Block> read_blocks() const {
    const auto covered = [](std::size_t length, std::size_t step) { return (length + step - 1) / step * step; };
    if (is_tiled()) admit_pixels(covered(rows_, block_rows_), covered(columns_, block_columns_), samples_, type_.bytes);
    const auto read = is_tiled() ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
    std::vector<Block> blocks;
    for (std::size_t sample = 0; sample < samples_; sample += together_) {
      for (std::size_t top = 0; top < rows_; top += block_rows_) {
        for (std::size_t left = 0; left < columns_; left += block_columns_) {
          const std::size_t size = pitch() * (is_tiled() ? block_rows_ : std::min(block_rows_, rows_ - top));
          Block block{sample, top, left, decltype(Block::bytes)(new unsigned char[size])};
          const auto wanted = static_cast<tmsize_t>(size);
          file_->require(read(file_->get(), static_cast<std::uint32_t>(blocks.size()), block.bytes.get(), wanted) ==
                         wanted);
          blocks.push_back(std::move(block));
        }
      }
    }
    return blocks;
  }

  // Samples that fill no whole bytes are packed from the highest bit down.
  void copy_sample(const unsigned char* row, std::size_t index, std::byte* to) const {
    std::uint16_t value = 0;
    if (bits_ % 8 == 0) {
      std::memcpy(to, row + index * type_.bytes, type_.bytes);
    } else {
      for (std::size_t bit = index * bits_; bit < (index + 1) * bits_; ++bit)
        value = static_cast<std::uint16_t>(2 * value + (row[bit / 8] >> (7 - bit % 8)) % 2);
      if (type_.bytes == 1) *to = static_cast<std::byte>(value);
      if (type_.bytes == 2) std::memcpy(to, &value, sizeof value);
    }
  }

  void place(const Block& block, NpyArray& pixels) const {
    const std::size_t height = std::min(block_rows_, rows_ - block.top);
    const std::size_t width = std::min(block_columns_, columns_ - block.left);
    for (std::size_t y = 0; y < height; ++y) {
      for (std::size_t i = 0; i < width * together_; ++i) {
        const std::size_t pixel = (block.top + y) * columns_ + block.left + i / together_;
        copy_sample(&block.bytes[y * pitch()], i,
                    &pixels.data[(pixel * samples_ + block.sample + i % together_) * type_.bytes]);
      }
    }
  }

  // A palette has 16 bits, of which the higher 8 are in use.
  [[nodiscard]] NpyArray looked_up(const NpyArray& pixels) const {
    std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    file_->require(TIFFGetField(file_->get(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
    const std::size_t entries = std::size_t{1} << bits_;
    std::vector<const std::uint16_t*> maps{red, green, blue};
    if (std::equal(red, red + entries, green) && std::equal(red, red + entries, blue)) maps.resize(1);
    const std::vector<std::uint16_t> indices = planes_of(pixels, 1).scalars<std::uint16_t>();
    std::vector<std::uint8_t> levels;
    for (const std::uint16_t* map : maps)
      for (const std::uint16_t index : indices) levels.push_back(static_cast<std::uint8_t>(map[index] / 256));
    return NpyArray::of({1, maps.size(), rows_, columns_}, levels);
  }

  const TiffFile* file_;
  std::size_t rows_, columns_, samples_;
  unsigned bits_, colours_;
  NpyType type_;
  std::size_t together_, block_rows_, block_columns_;
};

Matrix read_pages(const TiffFile& file, const std::string& path) {
  const TiffPage first(file);
  const bool has_alpha = first.has_alpha();
  std::vector<std::string> notes;
  if (file.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE)
    notes.push_back(
        fmt::format("{}: 0 stands for white in it, and its pixels are read as they are stored", input_name(path)));
  if (file.field<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) != ORIENTATION_TOPLEFT)
    notes.push_back(
        fmt::format("{}: it is to be shown turned or mirrored, and is read as it is stored", input_name(path)));

  NpyArray pages = first.planes();
  while (file.next_page()) {
    if ((file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0) continue;
    NpyArray page = TiffPage(file).planes();
    page.shape[0] = ++pages.shape[0];
    if (page.type != pages.type || page.shape != pages.shape)
      throw Error("page {} of the TIFF image differs from the first in size or type", page.shape[0]);
    admit_pixels(page.shape[2], page.shape[3], page.shape[0] * page.shape[1], page.type.bytes);
    pages.data.insert(pages.data.end(), page.data.begin(), page.data.end());
  }
  Matrix image = image_of(std::move(pages), first.white(), has_alpha, path);
  image.notes.insert(image.notes.end(), notes.begin(), notes.end());
  return image;
}

unsigned sample_format(NpyType type) {
  if (type.is_complex()) return SAMPLEFORMAT_COMPLEXIEEEFP;
  if (type.kind == 'f') return SAMPLEFORMAT_IEEEFP;
  return type.kind == 'i' ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
}

void write_pages(const TiffFile& file, const Matrix& matrix) {
  const std::size_t rows = matrix.rows(), columns = matrix.columns(), size = matrix.array.type.bytes;
  const auto set = [&](std::uint32_t tag, std::size_t value) {
    file.require(TIFFSetField(file.get(), tag, static_cast<std::uint32_t>(value)) != 0);
  };
  std::vector<std::byte> line(columns * size);  // libtiff may change what it is given.
  for (std::size_t page = 0; page < matrix.batch(); ++page) {
    set(TIFFTAG_IMAGELENGTH, rows);
    set(TIFFTAG_IMAGEWIDTH, columns);
    set(TIFFTAG_BITSPERSAMPLE, 8 * size);
    set(TIFFTAG_SAMPLEFORMAT, sample_format(matrix.array.type));
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(file.get(), 0));
    for (std::uint32_t row = 0; row < rows; ++row) {
      std::memcpy(line.data(), &matrix.array.data[(page * rows + row) * line.size()], line.size());
      file.require(TIFFWriteScanline(file.get(), line.data(), row, 0) == 1);
    }
    file.require(TIFFWriteDirectory(file.get()) != 0);
  }
}

}  // namespace

Matrix read_tiff(std::string_view bytes, const std::string& path) {
  MemoryFile file(bytes);
  return naming(path, [&] { return read_pages(TiffFile(file, "rm"), path); });
}

void require_tiff_writer(const std::string& /*path*/) {}

void write_tiff(const std::string& path, const Matrix& matrix) {
  const bool is_big = matrix.array.data.size() > INT32_MAX;
  MemoryFile file;
  naming(path, [&] { write_pages(TiffFile(file, is_big ? "w8" : "w"), matrix); });
  write_atomically(path, {file.bytes()});
}
#endif

}  // namespace clfft::client

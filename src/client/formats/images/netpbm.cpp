#include <algorithm>
#include <cstdint>

#include "formats/images/images.hpp"
#include "formats/text.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

constexpr unsigned byte_white = 255;
constexpr unsigned word_white = 65535;
constexpr std::string_view whitespace = " \t\r\n\v\f";

// The words of a file, across its lines.
class PgmWords {
 public:
  PgmWords(std::string_view bytes, const std::string& path) : lines_(bytes, path) {}

  // Empty at the end of the file.
  std::string_view next() {
    for (rest_ = trim(rest_, whitespace); rest_.empty(); rest_ = trim(rest_, whitespace)) {
      if (!lines_.next()) return {};
      rest_ = lines_.text().substr(0, lines_.text().find('#'));
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of(whitespace));
    rest_.remove_prefix(word.size());
    return last_ = word;
  }

  std::size_t count(std::string_view meaning) {
    if (next().empty()) lines_.fail("the file ends before {}", meaning);
    return lines_.parse_count(last_, meaning);
  }

  [[nodiscard]] const Lines& place() const { return lines_; }
  [[nodiscard]] const char* end_of_last() const { return last_.data() + last_.size(); }

 private:
  Lines lines_;
  std::string_view rest_;
  std::string_view last_;
};

using Pixels = std::vector<std::uint16_t>;

Pixels text_pixels(PgmWords& words, std::size_t count, std::size_t white) {
  Pixels pixels(count);
  for (std::uint16_t& pixel : pixels) {
    const std::size_t value = words.count("a pixel");
    if (value > white) words.place().fail("the pixel {} is above the maxval, {}", value, white);
    pixel = static_cast<std::uint16_t>(value);
  }
  if (!words.next().empty()) words.place().fail("there are more than the {} pixels announced", count);
  return pixels;
}

// `rest` starts with the one byte that ends the header, or with two if Windows wrote it.
Pixels binary_pixels(std::string_view rest, std::size_t count, std::size_t white, const Lines& header) {
  const std::size_t size = white > byte_white ? 2 : 1;
  if (rest.starts_with('#')) rest.remove_prefix(std::min(rest.size() - 1, rest.find_first_of("\r\n")));
  rest.remove_prefix(rest.starts_with("\r\n") && rest.size() >= count * size + 2 ? 2 : 1);
  if (rest.size() < count * size)
    header.fail("it announces {} bytes of pixels, and {} follow", count * size, rest.size());
  if (!trim(rest.substr(count * size), whitespace).empty()) {
    header.fail("it announces {} bytes of pixels, and {} follow; only one image is read", count * size, rest.size());
  }
  Pixels pixels(count);
  for (std::size_t i = 0; i < count; ++i) {
    unsigned value = 0;
    for (const char byte : rest.substr(i * size, size)) value = value * 256 + static_cast<unsigned char>(byte);
    if (value > white) header.fail("the maxval is {}, and pixel {} is {}", white, i, value);
    pixels[i] = static_cast<std::uint16_t>(value);
  }
  return pixels;
}

}  // namespace

// The second word tells an image from a table whose columns are called P1, P2 and so on.
bool is_netpbm(std::string_view bytes) {
  const std::string nameless;
  PgmWords words(bytes, nameless);
  const std::string_view kind = words.next();
  return kind.size() == 2 && kind[0] == 'P' && kind[1] >= '1' && kind[1] <= '6' && to_count(words.next());
}

Matrix read_netpbm(std::string_view bytes, const std::string& path) {
  PgmWords words(bytes, path);
  const Lines& place = words.place();
  const std::string_view kind = words.next();
  if (kind == "P1" || kind == "P4") place.fail("this is a PBM image; save it as PGM, PNG or TIFF");
  const std::size_t channels = kind == "P3" || kind == "P6" ? 3 : 1;
  if (kind != "P2" && kind != "P5" && channels == 1)
    place.fail("a grey image (PGM) starts with P2 or P5, not {}", excerpt(kind));
  const std::size_t columns = words.count("the width");
  const std::size_t rows = words.count("the height");
  place.require_dense_size(rows, columns);
  const std::size_t white = words.count("the maxval");
  if (white < 1 || white > word_white) place.fail("the maxval is {}, outside 1 to {}", white, word_white);

  const std::string_view rest(words.end_of_last(), bytes.data() + bytes.size());
  const std::size_t count = channels * rows * columns;
  if (count >= rest.size()) place.fail("it announces {} pixels, and only {} bytes follow", count, rest.size());
  const Pixels pixels = kind <= "P3" ? text_pixels(words, count, white) : binary_pixels(rest, count, white, place);
  const std::vector<std::size_t> shape{rows, columns, channels};
  return image_of(
      planes_of(white > byte_white ? NpyArray::of(shape, pixels)
                                   : NpyArray::of(shape, std::vector<std::uint8_t>(pixels.begin(), pixels.end())),
                channels),
      static_cast<unsigned>(white), false, path);
}

void write_pgm(const std::string& path, const NpyArray& plane, unsigned white) {
  std::string pixels;
  for (const unsigned level : plane.scalars<std::uint16_t>()) {
    if (white > byte_white) pixels += static_cast<char>(level / 256);
    pixels += static_cast<char>(level % 256);
  }
  write_atomically(path, {fmt::format("P5\n{} {}\n{}\n", plane.shape.at(2), plane.shape.at(1), white), pixels});
}

}  // namespace clfft::client

#include "formats/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <istream>
#include <map>

#include "formats/signatures.hpp"
#include "formats/text.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::client {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';
constexpr char foreign_order = native_order == '<' ? '>' : '<';

constexpr std::array<NpyType, 14> supported_types{{{'b', 1},
                                                   {'i', 1},
                                                   {'i', 2},
                                                   {'i', 4},
                                                   {'i', 8},
                                                   {'u', 1},
                                                   {'u', 2},
                                                   {'u', 4},
                                                   {'u', 8},
                                                   {'f', 2},
                                                   {'f', 4},
                                                   {'f', 8},
                                                   {'c', 8},
                                                   {'c', 16}}};

// The array grows as bytes arrive, so a header that promises terabytes costs nothing.
std::size_t append_up_to(std::istream& file, std::size_t count, std::vector<std::byte>& bytes) {
  std::size_t done = 0;
  while (file && done < count) {
    const std::size_t had = bytes.size();
    const std::size_t more = std::min(count - done, std::max(had, mebibyte));
    bytes.resize(had + more);
    file.read(reinterpret_cast<char*>(&bytes[had]), static_cast<std::streamsize>(more));
    bytes.resize(had + static_cast<std::size_t>(file.gcount()));
    done += bytes.size() - had;
  }
  return done;
}

void require_whole(const char* part, std::size_t found, std::size_t count) {
  if (found < count) throw Error("the file is truncated: its {} has {} of {} bytes", part, found, count);
}

std::vector<std::byte> read_exactly(std::istream& file, std::size_t count, const char* part) {
  std::vector<std::byte> bytes;
  require_whole(part, append_up_to(file, count, bytes), count);
  return bytes;
}

NpyHeader read_header(std::istream& file) {
  std::vector<std::byte> start;
  if (append_up_to(file, magic.size(), start) == 0) throw Error("the file is empty");
  if (!magic.starts_with(as_text(start))) {
    constexpr std::size_t signature_bytes = 512;
    append_up_to(file, signature_bytes, start);
    const auto format = named_format(as_text(start));
    throw Error("this is not a .npy file, as numpy.save writes{}", format ? ": " + *format : "");
  }

  const std::vector<std::byte> stated = read_exactly(file, 2, "version");
  const int major = std::to_integer<int>(stated[0]);
  if (major < 1 || major > 3) throw Error("version {} of the .npy format is not supported", major);

  std::size_t size = 0;
  unsigned shift = 0;
  for (const std::byte digit : read_exactly(file, major == 1 ? 2 : 4, "header's length")) {
    size |= std::to_integer<std::size_t>(digit) << shift;
    shift += 8;
  }
  if (size > npy_most_header_bytes)
    throw Error("the header has {} bytes; the limit is {}", size, npy_most_header_bytes);
  return parse_npy_header(as_text(read_exactly(file, size, "header")));
}

std::string type_code(NpyType type) { return fmt::format("{}{}", type.kind, type.bytes); }

NpyType type_of(std::string_view descr) {
  // NumPy writes the codes, but also loads these letters and names. A C long has 8 bytes, as on 64-bit Linux.
  static const std::map<std::string_view, std::string_view> spellings{
      {"b1", "? bool bool_ bool8"},
      {"i1", "b int8 byte"},
      {"i2", "h int16 short"},
      {"i4", "i int32 intc"},
      {"i8", "l q p int64 int int_ intp long longlong"},
      {"u1", "B uint8 ubyte"},
      {"u2", "H uint16 ushort"},
      {"u4", "I uint32 uintc"},
      {"u8", "L Q P uint64 uint uintp ulong ulonglong"},
      {"f2", "e float16 half"},
      {"f4", "f float32 single"},
      {"f8", "d float64 float float_ double"},
      {"c8", "F complex64 csingle singlecomplex"},
      {"c16", "D complex128 complex complex_ cdouble cfloat"}};
  std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  for (const auto& [usual, others] : spellings)
    if (std::ranges::count(split_words(others), code) != 0) code = usual;
  for (const NpyType type : supported_types)
    if (type_code(type) == code) return type;
  throw Error("the type {:?} is not supported; use bool, an integer, float16 to float64, complex64 or complex128",
              descr);
}

void swap_bytes(NpyArray& array) {
  const std::size_t size = array.type.scalar_bytes();
  for (std::size_t i = 0; i < array.data.size(); i += size)
    std::ranges::reverse(std::span(array.data).subspan(i, size));
}

// In Fortran order the first axis is the fastest. `index` counts through the elements in C order.
std::vector<std::byte> to_c_order(const NpyArray& array) {
  const std::size_t rank = array.shape.size();
  std::vector<std::size_t> strides(rank, array.type.bytes);
  for (std::size_t axis = 1; axis < rank; ++axis) strides[axis] = strides[axis - 1] * array.shape[axis - 1];

  std::vector<std::byte> data(array.data.size());
  std::vector<std::size_t> index(rank);
  std::size_t from = 0;
  for (std::size_t to = 0; to < data.size(); to += array.type.bytes) {
    std::memcpy(&data[to], &array.data[from], array.type.bytes);
    for (std::size_t axis = rank; axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < array.shape[axis]) break;
      from -= strides[axis] * array.shape[axis];
      index[axis] = 0;
    }
  }
  return data;
}

std::size_t data_bytes(NpyType type, const std::vector<std::size_t>& shape) {
  if (shape.size() > npy_most_axes) throw Error("the array has {} axes; the limit is {}", shape.size(), npy_most_axes);
  return checked_product(checked_product(shape), type.bytes);
}

NpyArray in_native_order(NpyArray array, const NpyHeader& header) {
  if (header.descr.starts_with(foreign_order)) swap_bytes(array);
  if (header.fortran_order) array.data = to_c_order(array);
  return array;
}

void admit(std::size_t bytes, std::size_t most_bytes) {
  if (bytes > most_bytes) throw Error("it announces {} bytes of data, past the limit of {}", bytes, most_bytes);
}

// gzip checks its data only at their end.
void finish_reading(Input& file) {
  if (!file.is_plain_file()) file.peek();
}

NpyArray read_data(Input& file, const NpyHeader& header, std::size_t most_bytes) {
  const NpyType type = type_of(header.descr);
  const std::size_t bytes = data_bytes(type, header.shape);
  admit(bytes, most_bytes);
  NpyArray array{type, header.shape, read_exactly(file, bytes, "data")};
  finish_reading(file);
  return in_native_order(std::move(array), header);
}

}  // namespace

NpyArray NpyArray::transposed() const {
  NpyArray other{type, shape, std::vector<std::byte>(data.size())};
  const std::size_t rows = shape.at(shape.size() - 2), columns = shape.back(), size = type.bytes;
  std::swap(other.shape[shape.size() - 2], other.shape.back());
  constexpr std::size_t band = 64;  // of rows, whose lines stay in the cache from one column to the next
  for (std::size_t start = 0; start < data.size(); start += rows * columns * size) {
    for (std::size_t top = 0; top < rows; top += band) {
      for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t row = top; row < std::min(rows, top + band); ++row) {
          std::memcpy(&other.data[start + (column * rows + row) * size], &data[start + (row * columns + column) * size],
                      size);
        }
      }
    }
  }
  return other;
}

NpyArray read_npy(const std::string& path, std::size_t most_bytes) {
  Input input(path);
  return read_npy(input, most_bytes);
}

NpyArray read_npy(Input& input, std::size_t most_bytes) {
  return naming(input.path(), [&] { return read_data(input, read_header(input), most_bytes); });
}

bool is_npy(Input& input) {
  return input.peek() == static_cast<unsigned char>(magic[0]) || input_extension(input.path()) == ".npy";
}

NpyReader::NpyReader(Input& file) : file_(&file) {
  naming(file.path(), [&] {
    header_ = read_header(*file_);
    type_ = type_of(header_.descr);
    const std::size_t bytes = data_bytes(type_, shape());
    if (file_->is_plain_file()) require_whole("data", file_size(Path(file.path())) - file_->tellg(), bytes);
  });
}

NpyArray NpyReader::all() {
  return naming(file_->path(), [&] { return read_data(*file_, header_, SIZE_MAX); });
}

void NpyReader::limit_items(std::size_t rank, std::size_t most_bytes) const {
  naming(file_->path(), [&] { admit(checked_product(std::span(shape()).last(rank)) * type_.bytes, most_bytes); });
}

void NpyReader::read_at(std::size_t offset, std::size_t count, std::vector<std::byte>& bytes) {
  if (offset != offset_ && !file_->seekg(static_cast<std::streamoff>(offset - offset_), std::ios::cur))
    throw Error("an array in Fortran order can be read in parts from a plain file, but not from a pipe or gzip");
  offset_ = offset + append_up_to(*file_, count, bytes);
  if (offset_ < offset + count) require_whole("data", offset_, data_bytes(type_, shape()));
  if (offset_ == data_bytes(type_, shape())) finish_reading(*file_);
}

// In Fortran order the items are the fastest index, so each of their points is a run of its own.
NpyArray NpyReader::items(std::size_t rank, std::size_t first, std::size_t count) {
  const auto item_shape = std::span(shape()).last(rank);
  const std::size_t points = checked_product(item_shape);
  const std::size_t total = checked_product(shape()) / points;
  const std::size_t runs = header_.fortran_order ? points : 1;
  const std::size_t unit = type_.bytes * points / runs;
  NpyArray array{type_, {count}, {}};
  array.shape.insert(array.shape.end(), item_shape.begin(), item_shape.end());
  naming(file_->path(), [&] {
    for (std::size_t run = 0; run < runs; ++run) read_at((run * total + first) * unit, count * unit, array.data);
  });
  return in_native_order(std::move(array), header_);
}

std::size_t NpyReader::place_of(std::size_t rank, std::size_t item) const {
  if (!header_.fortran_order) return item;
  std::size_t place = 0;
  for (const std::size_t length : std::span(shape()).first(shape().size() - rank)) {
    place = place * length + item % length;
    item /= length;
  }
  return place;
}

std::string npy_preamble(NpyType type, const std::vector<std::size_t>& shape) {
  // The header ends in a newline, and is padded so that the data is aligned.
  constexpr std::size_t alignment = 64;
  std::array<char, 4> version_and_size{1, 0};
  std::string header = format_npy_header({native_order + type_code(type), false, shape});
  header.append(alignment - 1 - (magic.size() + version_and_size.size() + header.size()) % alignment, ' ') += '\n';
  version_and_size[2] = static_cast<char>(header.size() % 256);
  version_and_size[3] = static_cast<char>(header.size() / 256);
  return std::string(magic).append(version_and_size.data(), version_and_size.size()) + header;
}

void write_npy(const Path& path, NpyType type, const std::vector<std::size_t>& shape, std::span<const std::byte> data) {
  if (data.size() != data_bytes(type, shape)) throw Error("{}: the data does not fill the shape", path.string());
  write_atomically(path, {npy_preamble(type, shape), as_text(data)});
}

}  // namespace clfft::client

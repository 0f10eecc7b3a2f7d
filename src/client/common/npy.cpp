#include "common/npy.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <istream>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/npy_header.hpp"
#include "common/sizes.hpp"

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
std::vector<std::byte> read_up_to(std::istream& file, std::size_t count) {
  std::vector<std::byte> bytes;
  while (file && bytes.size() < count) {
    const std::size_t had = bytes.size();
    const std::size_t more = std::min(count - had, std::max(had, mebibyte));
    bytes.resize(had + more);
    file.read(reinterpret_cast<char*>(&bytes[had]), static_cast<std::streamsize>(more));
    bytes.resize(had + static_cast<std::size_t>(file.gcount()));
  }
  return bytes;
}

std::vector<std::byte> read_exactly(std::istream& file, std::size_t count, const char* part) {
  std::vector<std::byte> bytes = read_up_to(file, count);
  if (bytes.size() < count) throw Error("the file is truncated: its {} has {} of {} bytes", part, bytes.size(), count);
  return bytes;
}

NpyHeader read_header(std::istream& file) {
  const std::vector<std::byte> start = read_up_to(file, magic.size());
  if (start.empty()) throw Error("the file is empty");
  if (as_text(start).starts_with("PK"))
    throw Error("this is a zip archive, such as .npz; save one array by numpy.save");
  if (!magic.starts_with(as_text(start))) throw Error("this is not a .npy file, as numpy.save writes");

  const std::vector<std::byte> version = read_exactly(file, 2, "version");
  const int major = std::to_integer<int>(version[0]);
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
  const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
  const auto* const type = std::ranges::find(supported_types, code, type_code);
  if (type == supported_types.end()) {
    throw Error("the type {:?} is not supported; use bool, an integer, float16 to float64, complex64 or complex128",
                descr);
  }
  return *type;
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

NpyArray read_array(std::istream& file) {
  const NpyHeader header = read_header(file);
  NpyArray array{.type = type_of(header.descr), .shape = header.shape, .data = {}};
  array.data = read_exactly(file, data_bytes(array.type, array.shape), "data");
  if (header.descr.starts_with(foreign_order)) swap_bytes(array);
  if (header.fortran_order) array.data = to_c_order(array);
  return array;
}

}  // namespace

NpyArray read_npy(const std::filesystem::path& path) {
  std::ifstream file = open_file(path);
  return read_npy(file, path);
}

NpyArray read_npy(std::istream& file, const std::filesystem::path& path) {
  try {
    return read_array(file);
  } catch (const std::runtime_error& error) {
    throw Error("{}: {}", path.string(), error.what());
  }
}

void write_npy(const std::filesystem::path& path, NpyType type, const std::vector<std::size_t>& shape,
               std::span<const std::byte> data) {
  if (data.size() != data_bytes(type, shape)) throw Error("{}: the data does not fill the shape", path.string());
  // The header ends in a newline, and is padded so that the data is aligned.
  constexpr std::size_t alignment = 64;
  std::array<char, 4> version_and_size{1, 0};
  std::string header = format_npy_header({native_order + type_code(type), false, shape});
  header.append(alignment - 1 - (magic.size() + version_and_size.size() + header.size()) % alignment, ' ') += '\n';
  version_and_size[2] = static_cast<char>(header.size() % 256);
  version_and_size[3] = static_cast<char>(header.size() / 256);
  write_atomically(path, {magic, {version_and_size.data(), version_and_size.size()}, header, as_text(data)});
}

}  // namespace clfft::client

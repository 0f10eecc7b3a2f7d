#include "formats/matrix.hpp"

#include <algorithm>
#include <array>
#include <iterator>

#include "formats/images/images.hpp"
#include "formats/market.hpp"
#include "formats/rows.hpp"
#include "formats/signatures.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

Matrix read_any(Input& input, Purpose purpose, std::size_t most_npy_bytes, const TableOptions& options) {
  if (is_npy(input)) return {read_npy(input, most_npy_bytes)};
  const std::string& path = input.path();
  std::string bytes = input.rest({.advice = "; save it as .npy"});
  if (is_png(bytes)) return read_png(bytes, path);
  if (is_tiff(bytes)) return read_tiff(bytes, path);
  if (!is_netpbm(bytes)) bytes = decode_text(std::move(bytes), path);
  const std::string extension = input_extension(path);
  if (is_netpbm(bytes) || extension == ".pgm") return read_netpbm(bytes, path);
  if (extension == ".png" || extension == ".tif" || extension == ".tiff")
    throw Error("{}: it does not start as a {} image does", path, extension == ".png" ? "PNG" : "TIFF");
  const Lines lines(bytes, path);
  if (is_market(lines)) return read_market(lines);
  refuse_other_notations(bytes, path);
  return read_rows(lines, purpose, options);
}

// Each number has the fewest digits that read back as the same value of its type.
template <class Number>
std::string table_text(const Matrix& matrix, char separator, bool by_columns) {
  const std::vector<Number> values = matrix.array.scalars<Number>();
  const std::size_t rows = matrix.rows();
  const std::size_t columns = matrix.columns();
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    fmt::format_to(std::back_inserter(text), "{}", values[by_columns ? i % rows * columns + i / rows : i]);
    text += (i + 1) % columns == 0 ? '\n' : separator;
  }
  return text;
}

std::string table_of(const Matrix& matrix, char separator, bool by_columns = false) {
  const NpyType type = matrix.array.type;
  if (type == NpyType{'i', sizeof(std::int32_t)}) return table_text<std::int32_t>(matrix, separator, by_columns);
  if (type.kind == 'i') return table_text<std::int64_t>(matrix, separator, by_columns);
  if (type.kind != 'f') return table_text<std::uint64_t>(matrix, separator, by_columns);
  if (type.bytes == sizeof(double)) return table_text<double>(matrix, separator, by_columns);
  return table_text<float>(matrix, separator, by_columns);
}

std::string text_in_format(const std::string& extension, const Matrix& matrix) {
  if (extension == ".mtx") {
    return fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n{}",
                       matrix.array.type.kind == 'f' ? "real" : "integer", matrix.rows(), matrix.columns(),
                       table_of(matrix, '\n', true));
  }
  if (extension == ".dat") return fmt::format("{}\n{}", matrix.rows(), table_of(matrix, ' '));
  if (extension == ".csv") return table_of(matrix, ',');
  return table_of(matrix, extension == ".tsv" ? '\t' : ' ');
}

}  // namespace

std::string Matrix::dimensions() const { return fmt::format("{}", fmt::join(array.shape, " x ")); }

Matrix read_matrix(const std::string& path, Purpose purpose, std::size_t most_npy_bytes, const TableOptions& options) {
  Input input(path);
  return read_matrix(input, purpose, most_npy_bytes, options);
}

Matrix read_matrix(Input& input, Purpose purpose, std::size_t most_npy_bytes, const TableOptions& options) {
  Matrix matrix = read_any(input, purpose, most_npy_bytes, options);
  const std::string& name = matrix.name = input_name(input.path());
  if (matrix.array.shape.empty()) throw Error("{}: it holds a scalar, and a matrix is needed", name);
  if (matrix.array.data.empty()) throw Error("{}: an array of {} holds no elements", name, matrix.dimensions());
  return matrix;
}

void require_storable(const std::string& path, NpyType type, const std::vector<std::size_t>& shape) {
  constexpr std::array extensions{".npy", ".mtx", ".csv", ".tsv", ".txt", ".dat", ".pgm"};
  const std::string extension = extension_of(path);
  if (std::ranges::count(extensions, extension) == 0) {
    throw Error("cannot write {}: its extension must be one of {}", path, fmt::join(extensions, ", "));
  }
  require_writable(path);
  if (extension == ".npy") return;
  if (type.is_complex()) throw Error("cannot write {}: only .npy holds complex numbers", path);
  if (shape.size() > 2) throw Error("cannot write {}: only .npy holds a batch of matrices", path);
  if (extension == ".dat" && shape.front() != (shape.size() == 2 ? shape.back() : 1)) {
    throw Error("cannot write {}: the classic .dat form holds only a square; use .txt", path);
  }
}

std::string write_matrix(const std::string& path, const Matrix& matrix) {
  require_storable(path, matrix.array.type, matrix.array.shape);
  const std::string extension = extension_of(path);
  if (extension == ".pgm") return write_pgm(path, matrix);
  if (extension == ".npy") {
    write_npy(path, matrix.array.type, matrix.array.shape, matrix.array.data);
  } else {
    write_atomically(path, {text_in_format(extension, matrix)});
  }
  return "";
}

}  // namespace clfft::client

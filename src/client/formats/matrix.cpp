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

// Each number has the fewest digits that read back as the same value of its type. A complex one is written 1-2j, as
// NumPy and MATLAB read it, but as two numbers in Matrix Market, which alone goes by columns.
template <class Number>
std::string table_text(const Matrix& matrix, char separator, bool by_columns) {
  const std::vector<Number> values = matrix.array.scalars<Number>();
  const std::size_t rows = matrix.rows();
  const std::size_t columns = matrix.columns();
  std::string text;
  for (std::size_t i = 0; i < rows * columns; ++i) {
    const std::size_t place = by_columns ? i % rows * columns + i / rows : i;
    if (matrix.array.type.is_complex()) {
      const std::string imaginary = fmt::to_string(values[2 * place + 1]);
      const char* const sign = imaginary.starts_with('-') ? "" : "+";
      fmt::format_to(std::back_inserter(text), "{}{}{}{}", values[2 * place], by_columns ? " " : sign, imaginary,
                     by_columns ? "" : "j");
    } else {
      fmt::format_to(std::back_inserter(text), "{}", values[place]);
    }
    text += (i + 1) % columns == 0 ? '\n' : separator;
  }
  return text;
}

std::string table_of(const Matrix& matrix, char separator, bool by_columns = false) {
  const NpyType type = matrix.array.type;
  if (type == NpyType{'i', sizeof(std::int32_t)}) return table_text<std::int32_t>(matrix, separator, by_columns);
  if (type.kind == 'i') return table_text<std::int64_t>(matrix, separator, by_columns);
  if (type.kind != 'f' && !type.is_complex()) return table_text<std::uint64_t>(matrix, separator, by_columns);
  if (type.scalar_bytes() == sizeof(double)) return table_text<double>(matrix, separator, by_columns);
  return table_text<float>(matrix, separator, by_columns);
}

std::string text_in_format(const std::string& extension, const Matrix& matrix) {
  if (extension == ".mtx") {
    const char* const field = matrix.array.type.kind == 'f' ? "real" : "integer";
    return fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n{}",
                       matrix.array.type.is_complex() ? "complex" : field, matrix.rows(), matrix.columns(),
                       table_of(matrix, '\n', true));
  }
  if (extension == ".dat") return fmt::format("{}\n{}", matrix.rows(), table_of(matrix, ' '));
  if (extension == ".csv") return table_of(matrix, ',');
  return table_of(matrix, extension == ".tsv" ? '\t' : ' ');
}

}  // namespace

std::string Matrix::dimensions() const { return fmt::format("{}", fmt::join(array.shape, " x ")); }

Matrix parse_matrix(std::string bytes, const std::string& path, Purpose purpose, const TableOptions& options) {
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

Matrix read_matrix(const std::string& path, Purpose purpose, std::size_t most_npy_bytes, const TableOptions& options) {
  Input input(path);
  return read_matrix(input, purpose, most_npy_bytes, options);
}

Matrix read_matrix(Input& input, Purpose purpose, std::size_t most_npy_bytes, const TableOptions& options) {
  Matrix matrix = is_npy(input)
                      ? Matrix{read_npy(input, most_npy_bytes)}
                      : parse_matrix(input.rest({.advice = "; save it as .npy"}), input.path(), purpose, options);
  const std::string& name = matrix.name = input_name(input.path());
  if (matrix.array.shape.empty()) throw Error("{}: it holds a scalar, and a matrix is needed", name);
  if (matrix.array.data.empty()) throw Error("{}: an array of {} holds no elements", name, matrix.dimensions());
  return matrix;
}

void require_storable(const std::string& path, NpyType type, const std::vector<std::size_t>& shape) {
  constexpr std::array extensions{".npy", ".mtx", ".csv", ".tsv", ".txt", ".dat", ".pgm", ".png", ".tif", ".tiff"};
  const std::string extension = extension_of(path);
  if (std::ranges::count(extensions, extension) == 0) {
    throw Error("cannot write {}: its extension must be one of {}", path, fmt::join(extensions, ", "));
  }
  require_writable(path);
  if (extension == ".npy") return;
  if (extension.starts_with(".tif")) return require_tiff_writer(path);
  if (type.is_complex() && (extension == ".pgm" || extension == ".png" || extension == ".dat"))
    throw Error("cannot write {}: that format holds no complex numbers; use .npy", path);
  if (extension == ".png" && shape.size() == 3 && shape[0] == 3) return;  // Colours.
  if (shape.size() > 2) throw Error("cannot write {}: only .npy and .tif hold a batch of matrices", path);
  if (extension == ".dat" && shape.front() != (shape.size() == 2 ? shape.back() : 1)) {
    throw Error("cannot write {}: the classic .dat form holds only a square; use .txt", path);
  }
}

std::string write_matrix(const std::string& path, const Matrix& matrix) {
  require_storable(path, matrix.array.type, matrix.array.shape);
  const std::string extension = extension_of(path);
  if (extension == ".pgm" || extension == ".png") return write_image(path, matrix);
  if (extension == ".npy") {
    write_npy(path, matrix.array.type, matrix.array.shape, matrix.array.data);
  } else if (extension.starts_with(".tif")) {
    write_tiff(path, matrix);
  } else {
    write_atomically(path, {text_in_format(extension, matrix)});
  }
  return "";
}

}  // namespace clfft::client

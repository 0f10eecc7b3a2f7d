#include "formats/market.hpp"
#include "formats/rows.hpp"
#include "formats/signatures.hpp"
#include "formats/sparse_files.hpp"
#include "formats/words.hpp"

namespace clfft::client {
namespace {

Sparse read_classic_matrix(Words& words) {
  const std::size_t rows = words.count_in(1, most_sparse_side, "the number of rows");
  words.require_room_for(rows, "rows");
  Sparse matrix{words.count_in(1, most_sparse_side, "the number of columns")};
  const std::size_t entries = words.count("the number of entries");
  words.require_room_for(entries, "entries");
  for (int statistic = 0; statistic < 4; ++statistic) (void)words.number("a statistic");

  (void)words.count_in(0, 0, "the first offset");
  for (std::size_t row = 1; row < rows; ++row) {
    matrix.offsets.push_back(words.count_in(matrix.offsets.back(), entries, "an offset"));
  }
  matrix.offsets.push_back(words.count_in(entries, entries, "the last offset"));
  while (matrix.indices.size() < entries) {
    matrix.indices.push_back(static_cast<std::uint32_t>(words.count_in(0, matrix.columns - 1, "a column")));
  }
  while (matrix.values.size() < entries) matrix.values.push_back(words.number("a value"));
  return matrix;
}

Sparse read_classic(Words words, std::optional<std::size_t> choice) {
  const std::size_t count = words.count("the number of matrices");
  if (count > 1 && !choice) words.place().fail("it holds {} matrices; choose one with --matrix", count);
  if (choice.value_or(0) >= count) {
    words.place().fail("it holds {} matrices, so there is none of number {}", count, choice.value_or(0));
  }
  Sparse chosen;
  for (std::size_t number = 0; number < count; ++number) {
    Sparse matrix = read_classic_matrix(words);
    if (number == choice.value_or(0)) chosen = std::move(matrix);
  }
  words.require_end("the last value");
  return chosen;
}

SparseFile without_zeros(const Matrix& dense, const std::string& path) {
  if (dense.array.type.is_complex()) throw Error("{}: it is complex, and real numbers are needed", path);
  if (dense.array.shape.size() != 2) throw Error("{}: it is {}, and one matrix is needed", path, dense.dimensions());
  const std::vector<double> values = dense.array.scalars<double>();
  Sparse matrix{dense.columns()};
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] != 0) {
      matrix.indices.push_back(static_cast<std::uint32_t>(i % matrix.columns));
      matrix.values.push_back(values[i]);
    }
    if ((i + 1) % matrix.columns == 0) matrix.offsets.push_back(matrix.entries());
  }
  return {.content = std::move(matrix), .notes = dense.notes, .wants_double = dense.wants_double()};
}

}  // namespace

SparseFile read_sparse_matrix(const std::string& path, std::optional<std::size_t> choice, const TableOptions& options) {
  const auto only = [&](SparseFile file) {
    if (choice.value_or(0) != 0) throw Error("{}: it holds one matrix, so there is none of number {}", path, *choice);
    return file;
  };
  Input input(path);
  if (is_npy(input)) return only(without_zeros(read_matrix(input, Purpose::any, most_elements * sizeof(double)), path));
  const std::string text = decode_text(input.rest(), path);
  refuse_other_notations(text, path);
  const Lines lines(text, path);
  if (is_market(lines)) return only({read_sparse_market(lines)});
  if (!options.skip_rows && starts_with_counts(lines, 2)) return {read_classic(Words(lines), choice)};
  return only(without_zeros(read_rows(lines, Purpose::square, options), path));
}

}  // namespace clfft::client

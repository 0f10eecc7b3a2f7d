#include "formats/market.hpp"

#include <algorithm>
#include <cstring>
#include <initializer_list>

#include "formats/input.hpp"

namespace clfft::client {
namespace {

constexpr std::string_view market_separators = " \t,;";

struct Header {
  bool coordinates = false;
  bool pattern = false;
  int mirror = 0;  // The factor from an entry to its image across the diagonal, or 0 if it has none.
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t entries = 0;
};

struct Entry {
  std::size_t row = 0;
  std::size_t column = 0;
  double value = 0;
};

// Leaves `lines` at the banner, or else at the first line that is no comment.
bool find_banner(Lines& lines) {
  while (lines.next()) {
    const std::string_view line = trim(lines.text());
    if (lower_case(trim(line, "% ").substr(0, 12)) == "matrixmarket" && line.starts_with('%')) return true;
    if (!line.empty() && !line.starts_with('%') && !line.starts_with('#')) break;
  }
  return false;
}

Header read_banner(Lines& lines) {
  if (!find_banner(lines)) lines.fail("a Matrix Market file starts with %%MatrixMarket");
  const std::string banner = lower_case(lines.text());
  const std::vector<std::string_view> words = split_words(banner, "% \t,;");
  if (words.size() != 5) lines.fail("the banner must be %%MatrixMarket matrix FORMAT FIELD SYMMETRY");
  const auto require = [&](std::string_view word, std::initializer_list<std::string_view> choices) {
    if (std::ranges::count(choices, word) != 0) return;
    lines.fail("{} is not supported; in its place the banner may have {}", excerpt(word), fmt::join(choices, ", "));
  };
  require(words[1], {"matrix"});
  require(words[2], {"coordinate", "array"});
  require(words[3], {"real", "double", "integer", "unsigned-integer", "pattern"});
  require(words[4], {"general", "symmetric", "skew-symmetric", "hermitian"});
  Header header{.coordinates = words[2] == "coordinate", .pattern = words[3] == "pattern"};
  if (header.pattern && !header.coordinates) lines.fail("a pattern must be given by coordinates");
  if (words[4] != "general") header.mirror = words[4] == "skew-symmetric" ? -1 : 1;
  return header;
}

std::vector<std::string_view> words_of(const Lines& lines, std::size_t count, std::string_view what) {
  std::vector<std::string_view> words = split_words(lines.text(), market_separators);
  if (words.size() != count) lines.fail("{} must have {} numbers, and has {}", what, count, words.size());
  return words;
}

Header read_header(Lines& lines, bool sparse) {
  Header header = read_banner(lines);
  if (!lines.next_content()) lines.fail("the file ends before the matrix's size");
  const std::vector<std::string_view> words = words_of(lines, header.coordinates ? 3 : 2, "the size");
  const std::size_t rows = header.rows = lines.parse_count(words[0], "the number of rows");
  header.columns = lines.parse_count(words[1], "the number of columns");
  if (!sparse || !header.coordinates || rows == 0 || header.columns == 0)
    lines.require_dense_size(rows, header.columns);
  if (sparse && std::max(rows, header.columns) > most_sparse_side) {
    lines.fail("{} x {} is past the limit of {} for a side", rows, header.columns, most_sparse_side);
  }
  if (header.mirror != 0 && rows != header.columns) lines.fail("a matrix with a symmetry must be square");
  if (header.coordinates) {
    header.entries = lines.parse_count(words[2], "the number of entries");
  } else if (header.mirror == 0) {
    header.entries = rows * header.columns;
  } else {
    header.entries = rows * (header.mirror > 0 ? rows + 1 : rows - 1) / 2;
  }
  if (header.entries > lines.bytes_left()) {
    lines.fail("it announces {} entries, and only {} bytes follow", header.entries, lines.bytes_left());
  }
  return header;
}

Entry coordinate_entry(const Lines& lines, const Header& header) {
  const std::vector<std::string_view> words = words_of(lines, header.pattern ? 2 : 3, "an entry");
  const auto index = [&](std::string_view word, std::size_t count, std::string_view what) {
    const std::size_t number = lines.parse_count(word, what);
    if (number < 1 || number > count) lines.fail("{} is {}, outside 1 to {}", what, number, count);
    return number - 1;
  };
  return {index(words[0], header.rows, "the row"), index(words[1], header.columns, "the column"),
          header.pattern ? 1 : lines.parse_number(words[2])};
}

// An array runs down its columns: with a symmetry from the diagonal, or from below it.
Entry array_entry(const Lines& lines, const Header& header, const std::vector<Entry>& earlier) {
  const auto top = [&](std::size_t column) { return header.mirror == 0 ? 0 : column + (header.mirror < 0 ? 1 : 0); };
  const double value = lines.parse_number(words_of(lines, 1, "an entry")[0]);
  if (earlier.empty()) return {top(0), 0, value};
  const Entry& last = earlier.back();
  if (last.row + 1 < header.rows) return {last.row + 1, last.column, value};
  return {top(last.column + 1), last.column + 1, value};
}

std::vector<Entry> read_entries(Lines& lines, const Header& header) {
  std::vector<Entry> entries;
  bool above = false;
  bool below = false;
  while (lines.next_content()) {
    if (entries.size() == header.entries) lines.fail("there are more than the {} entries announced", header.entries);
    const Entry entry = header.coordinates ? coordinate_entry(lines, header) : array_entry(lines, header, entries);
    above = above || entry.row < entry.column;
    below = below || entry.row > entry.column;
    if (header.mirror != 0 && above && below) {
      lines.fail("a file with a symmetry stores one triangle, and this has entries in both; is it general?");
    }
    if (header.mirror < 0 && entry.row == entry.column && entry.value != 0) {
      lines.fail("a skew-symmetric matrix has zeros on its diagonal");
    }
    entries.push_back(entry);
  }
  if (entries.size() < header.entries) {
    lines.fail("the file ends after {} of the {} entries announced", entries.size(), header.entries);
  }
  return entries;
}

}  // namespace

bool is_market(Lines lines) { return input_extension(lines.path()) == ".mtx" || find_banner(lines); }

Matrix read_market(Lines lines) {
  const Header header = read_header(lines, false);
  const std::vector<Entry> entries = read_entries(lines, header);
  // A small file may stand for gigabytes, so the entries go straight to their places.
  NpyArray array{{'f', sizeof(double)},
                 {header.rows, header.columns},
                 std::vector<std::byte>(header.rows * header.columns * sizeof(double))};
  const auto add = [&](std::size_t row, std::size_t column, double value) {
    const std::size_t index = row * header.columns + column;
    value += array.stored<double>(index);
    std::memcpy(&array.data[index * sizeof value], &value, sizeof value);
  };
  for (const auto& [row, column, value] : entries) {
    add(row, column, value);
    if (header.mirror != 0 && row != column) add(column, row, header.mirror * value);
  }
  return {.array = std::move(array), .from_text = true};
}

Sparse read_sparse_market(Lines lines) {
  const Header header = read_header(lines, true);
  std::vector<Arc> places;
  std::vector<double> values;
  const auto add = [&](std::size_t row, std::size_t column, double value) {
    places.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(column)});
    values.push_back(value);
  };
  for (const auto& [row, column, value] : read_entries(lines, header)) {
    if (!header.coordinates && value == 0) continue;
    add(row, column, value);
    if (header.mirror != 0 && row != column) add(column, row, header.mirror * value);
  }
  return compressed(header.rows, header.columns, places, values);
}

}  // namespace clfft::client

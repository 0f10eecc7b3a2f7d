#include "bench/operation.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/split.hpp>
#include <charconv>
#include <cmath>

#include "bench/sparse_operation.hpp"
#include "problems/mesh.hpp"
#include "problems/sequences.hpp"
#include "system/error.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

using Words = std::vector<std::string>;

constexpr std::array<std::string_view, 12> operator_names{
    "gemm", "transpose", "stencil", "box", "lud", "lud-column", "inverse", "swat", "spmv", "bfs", "nqueens", "cfd"};

Words split(const std::string& text, char separator) {
  Words words;
  return boost::split(words, text, [&](char letter) { return letter == separator; });
}

// One number stands for all the sides.
void set_size(Operation& operation, const std::string& text) {
  constexpr std::size_t longest_side = std::size_t{1} << 30U;
  const std::size_t rank = operation.kind == Operator::gemm ? 3 : 2;
  std::vector<std::size_t> sides;
  for (const std::string& word : split(text, 'x')) sides.push_back(number_in(word, 1, longest_side, "a side"));
  if (sides.size() == 1) sides.resize(rank, sides[0]);
  if (sides.size() != rank || (operation.eliminates() && sides[0] != sides[1])) {
    throw Error("'{}' is no size of {}: gemm takes N or MxNxK, lud and inverse N, and the others N or ROWSxCOLUMNS",
                text, operation.operator_name());
  }
  operation.rows = sides[0];
  operation.columns = sides[1];
  operation.depth = rank == 3 ? sides[2] : 0;
}

std::size_t default_side(const Operation& operation, const DefaultSizes& defaults) {
  if (operation.kind == Operator::gemm || operation.eliminates()) return defaults.order;
  constexpr std::size_t grain = 64;
  const double side =
      std::sqrt(static_cast<double>(defaults.image_bytes) / static_cast<double>(operation.scalar_bytes()));
  return static_cast<std::size_t>(std::ceil(side / grain)) * grain;
}

// What the least stage of cfd reads and writes for a cell.
constexpr std::size_t stage_reals = 32;

Operation queens_named(const Words& fields, const DefaultSizes& defaults) {
  if (fields.size() > 2) throw Error("nqueens takes only the side of the board, as in nqueens:16");
  return {.kind = Operator::nqueens,
          .rows = fields.size() > 1 ? number_in(fields[1], 1, CLFFT_QUEENS_MAX_ORDER, "the side") : defaults.queens};
}

std::size_t mesh_side(const Words& fields, const DefaultSizes& defaults) {
  if (fields.size() > 2) return number_in(fields[2], 1, longest_bump_side, "the side");
  std::size_t side = 1;
  while (side < longest_bump_side && bump_cells(side) * stage_reals * sizeof(float) < defaults.image_bytes) ++side;
  return side;
}

std::vector<std::size_t> radii_of(const Operation& operation, const Words& fields) {
  const bool box = operation.kind == Operator::box;
  const std::size_t largest = box ? 65536 : 256;
  if (fields.size() > 3) return {number_in(fields[3], 0, largest, "the radius")};
  if (box) return {3, 100, std::clamp<std::size_t>(operation.columns / 3, 1000, largest)};
  return operation.has_radius() ? std::vector<std::size_t>{1, 2} : std::vector<std::size_t>{0};
}

Operation swat_named(const Words& fields, const DefaultSizes& defaults) {
  const Words sizes = split(fields.size() > 1 ? fields[1] : std::to_string(defaults.proteins), 'x');
  if (fields.size() > 2 || sizes.size() > 2) throw Error("swat takes SUBJECTS or SUBJECTSxQUERIES, as in swat:5000x8");
  return {.kind = Operator::swat,
          .rows = number_in(sizes[0], 1, 10'000'000, "the number of subjects"),
          .columns = sizes.size() > 1 ? number_in(sizes[1], 1, 100'000, "the number of queries") : 32};
}

}  // namespace

double Operation::cells() const {
  if (kind != Operator::swat) return 0;
  return static_cast<double>(random_offsets(rows, subject_seed).back()) *
         static_cast<double>(random_offsets(columns, query_seed).back());
}

std::size_t number_in(std::string_view word, std::size_t least, std::size_t most, const char* meaning) {
  std::size_t value = 0;
  const auto [end, status] = std::from_chars(word.begin(), word.end(), value);
  if (status != std::errc{} || end != word.end() || value < least || value > most) {
    throw Error("{} is from {} to {}, not '{}'", meaning, least, most, word);
  }
  return value;
}

std::size_t Operation::result_bytes() const {
  if (kind == Operator::nqueens) return 3 * sizeof(cl_ulong);
  if (kind == Operator::cfd) return bump_cells(rows) * stage_reals / 2 * scalar_bytes();  // A copy moves each twice.
  return checked_product(checked_product(rows, columns), scalar_bytes());
}

double Operation::flops() const {
  const double square = static_cast<double>(rows) * static_cast<double>(columns);
  if (kind == Operator::gemm) return 2 * square * static_cast<double>(depth);
  return eliminates() ? (is_lud() ? 2.0 / 3 : 2.0) * square * static_cast<double>(rows) : 0;
}

std::string Operation::operator_name() const { return std::string(operator_names.at(static_cast<std::size_t>(kind))); }

std::string Operation::name() const {
  if (kind == Operator::swat) return fmt::format("swat:{}x{}", rows, columns);
  if (is_sparse()) return sparse_name(*this);
  if (kind == Operator::nqueens) return fmt::format("nqueens:{}", rows);
  std::string text = fmt::format("{}:{}:{}", operator_name(), is_double ? "f64" : "f32", rows);
  if (!eliminates() && !is_solver()) text += fmt::format("x{}", columns);
  if (kind == Operator::gemm) text += fmt::format("x{}", depth);
  return has_radius() ? fmt::format("{}:{}", text, radius) : text;
}

std::vector<Operation> operations_named(const std::string& name, const DefaultSizes& defaults) {
  const Words fields = split(name, ':');
  std::vector<Operation> operations;
  if (fields[0] == "all") {
    Words members{"gemm", "transpose", "stencil", "box", "lud", "inverse"};
    // The others have no common way to give a size.
    if (fields.size() == 1) members.insert(members.end(), {"spmv", "bfs", "swat", "nqueens", "cfd"});
    for (const std::string& member : members) {
      std::ranges::move(operations_named(member + name.substr(fields[0].size()), defaults),
                        std::back_inserter(operations));
    }
    return operations;
  }
  if (fields[0] == "swat") return {swat_named(fields, defaults)};
  const auto* const known = std::ranges::find(operator_names, fields[0]);
  if (known == operator_names.end()) {
    throw Error("there is no operator '{}'; the operators are {} and all", fields[0], fmt::join(operator_names, ", "));
  }
  if (*known == "nqueens") return {queens_named(fields, defaults)};
  Operation operation{.kind = static_cast<Operator>(known - operator_names.begin()),
                      .is_double = fields.size() > 1 && fields[1] == "f64"};
  if (operation.is_sparse()) return sparse_operations(operation.kind, fields, defaults);
  if (fields.size() > (operation.has_radius() ? 4 : 3) ||
      (fields.size() > 1 && !operation.is_double && fields[1] != "f32")) {
    throw Error("'{}' is not operator:precision:size, as in gemm:f32:4096, or with a radius box:f64:900x700:7", name);
  }
  if (operation.kind == Operator::cfd) {
    operation.rows = mesh_side(fields, defaults);
    return {operation};
  }
  set_size(operation, fields.size() > 2 ? fields[2] : std::to_string(default_side(operation, defaults)));
  for (const std::size_t radius : radii_of(operation, fields)) operations.emplace_back(operation).radius = radius;
  return operations;
}

}  // namespace clfft::client::bench

#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clfft::client::bench {

enum class Operator : std::uint8_t {
  gemm,
  transpose,
  stencil,
  box,
  lud,
  lud_column_major,
  inverse,
  swat,
  spmv,
  bfs,
  nqueens,
  cfd
};

// Swat aligns `columns` queries with `rows` subjects, which are random_proteins() of these seeds.
inline constexpr std::uint64_t query_seed = 1, subject_seed = 2;

// Of a sparse matrix or a graph.
enum class Structure : std::uint8_t { laplacian, grid, rmat };

// One run of an operator on packed matrices. A stencil or a box clamps at the edges.
struct Operation {
  Operator kind = Operator::gemm;
  bool is_double = false;
  std::size_t rows = 0;  // Of the input; for gemm, of the result; of a structure, its side or scale.
  std::size_t columns = 0;
  std::size_t depth = 0;  // Gemm's k.
  std::size_t radius = 0;
  Structure structure = Structure::laplacian;

  friend bool operator==(const Operation&, const Operation&) = default;

  [[nodiscard]] bool is_lud() const { return kind == Operator::lud || kind == Operator::lud_column_major; }
  [[nodiscard]] bool eliminates() const { return is_lud() || kind == Operator::inverse; }
  [[nodiscard]] bool is_sparse() const { return kind == Operator::spmv || kind == Operator::bfs; }
  [[nodiscard]] bool has_radius() const { return kind == Operator::stencil || kind == Operator::box; }
  // Its rows are the side of the board or of the mesh.
  [[nodiscard]] bool is_solver() const { return kind == Operator::nqueens || kind == Operator::cfd; }
  [[nodiscard]] std::size_t scalar_bytes() const { return is_double ? sizeof(double) : sizeof(float); }
  [[nodiscard]] std::size_t result_bytes() const;
  // The customary count, or 0 for an operator that is bound by its traffic.
  [[nodiscard]] double flops() const;
  // The cell updates of swat, or else 0.
  [[nodiscard]] double cells() const;

  [[nodiscard]] std::string operator_name() const;
  // Such as "box:f32:4096x4096:7", which operations_named() reads back.
  [[nodiscard]] std::string name() const;
};

// What a name leaves out.
struct DefaultSizes {
  std::size_t order = 0;        // Of gemm, lud and inverse.
  std::size_t image_bytes = 0;  // At least so many, for the others.
  std::size_t proteins = 0;     // In the database of swat.
  std::size_t queens = 0;
};

// A field of a name. `meaning` is for the message.
[[nodiscard]] std::size_t number_in(std::string_view word, std::size_t least, std::size_t most, const char* meaning);

// From "all", or from OPERATOR[:PRECISION[:SIZE[:RADIUS]]]. Without a radius there is one for each of the usual radii.
[[nodiscard]] std::vector<Operation> operations_named(const std::string& name, const DefaultSizes& defaults);

}  // namespace clfft::client::bench

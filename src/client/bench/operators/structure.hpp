#pragma once

#include "bench/request.hpp"
#include "problems/sparse.hpp"

namespace clfft::client::bench {

// A generated sparse matrix or graph.
struct Structure {
  std::string name;
  std::size_t size;  // A side, or the scale of R-MAT.
  Sparse (*generate)(std::size_t size);
};

// From OPERATOR:STRUCTURE:SIZE, or OPERATOR:PRECISION:STRUCTURE:SIZE. Without a structure they are `usual` and R-MAT.
// Without a size, R-MAT has at least so many vertices, and the Laplacian's values and indices fill the request's bytes.
[[nodiscard]] std::vector<Structure> structures_of(const Request& request, bool has_precision, const char* usual,
                                                   double rmat_vertices);

}  // namespace clfft::client::bench

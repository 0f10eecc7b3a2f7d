#pragma once

#include <cstddef>
#include <string>

// CBLAS and LAPACKE from OpenBLAS, for float and double, on packed matrices.
namespace clfft::client::lapack {

// The version, the kernels that it chose for this processor, and its threads.
[[nodiscard]] std::string description();
void set_threads(unsigned count);

struct Product {
  std::size_t m = 0;
  std::size_t n = 0;
  std::size_t k = 0;
  bool transpose_a = false;
  bool transpose_b = false;
};

// C = alpha op(A) op(B) + beta C, row-major.
template <class Real>
void gemm(const Product& shape, Real alpha, const Real* a, const Real* b, Real beta, Real* c);

// The rest are column-major, which spares LAPACKE a transposed copy. Pivots count from 1.
template <class Real>
void getrf(std::size_t rows, std::size_t columns, Real* a, int* pivots);
template <class Real>
void getrs(std::size_t order, std::size_t columns, const Real* factors, const int* pivots, Real* b);
template <class Real>
void getri(std::size_t order, Real* factors, const int* pivots);
// The estimated reciprocal of the condition number, from the matrix's own 1-norm.
[[nodiscard]] double gecon(std::size_t order, const double* factors, double norm);

}  // namespace clfft::client::lapack

#include "references/lapack.hpp"

#include <cblas.h>

#include <complex>
#include <type_traits>
#include <utility>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "system/error.hpp"

namespace clfft::client::lapack {
namespace {

template <class Real>
constexpr auto either(auto single, auto twice) {
  if constexpr (std::is_same_v<Real, float>) {
    return single;
  } else {
    return twice;
  }
}

int narrow(std::size_t count) {
  if (!std::in_range<int>(count)) throw Error("the reference cannot take a side of {}", count);
  return static_cast<int>(count);
}

CBLAS_TRANSPOSE operation(bool transpose) { return transpose ? CblasTrans : CblasNoTrans; }

// A positive status is a zero pivot, which shows in the factors.
void check(int status) {
  if (status < 0) throw Error("LAPACKE gave status {}", status);
}

// Searching the input for NaNs would count towards the reference's time.
[[maybe_unused]] const bool without_nan_checks = [] {
  LAPACKE_set_nancheck(0);
  return true;
}();

}  // namespace

std::string description() {
  const std::string configuration = openblas_get_config();
  return fmt::format("{}, {} kernels, {} threads", configuration.substr(0, configuration.find(' ', sizeof "OpenBLAS")),
                     openblas_get_corename(), openblas_get_num_threads());
}

void set_threads(unsigned count) { openblas_set_num_threads(narrow(count)); }

template <class Real>
void gemm(const Product& shape, Real alpha, const Real* a, const Real* b, Real beta, Real* c) {
  const int m = narrow(shape.m);
  const int n = narrow(shape.n);
  const int k = narrow(shape.k);
  either<Real>(cblas_sgemm, cblas_dgemm)(CblasRowMajor, operation(shape.transpose_a), operation(shape.transpose_b), m,
                                         n, k, alpha, a, shape.transpose_a ? m : k, b, shape.transpose_b ? k : n, beta,
                                         c, n);
}

template <class Real>
void getrf(std::size_t rows, std::size_t columns, Real* a, int* pivots) {
  const int m = narrow(rows);
  check(either<Real>(LAPACKE_sgetrf, LAPACKE_dgetrf)(LAPACK_COL_MAJOR, m, narrow(columns), a, m, pivots));
}

template <class Real>
void getrs(std::size_t order, std::size_t columns, const Real* factors, const int* pivots, Real* b) {
  const int n = narrow(order);
  check(either<Real>(LAPACKE_sgetrs, LAPACKE_dgetrs)(LAPACK_COL_MAJOR, 'N', n, narrow(columns), factors, n, pivots, b,
                                                     n));
}

template <class Real>
void getri(std::size_t order, Real* factors, const int* pivots) {
  check(either<Real>(LAPACKE_sgetri, LAPACKE_dgetri)(LAPACK_COL_MAJOR, narrow(order), factors, narrow(order), pivots));
}

double gecon(std::size_t order, const double* factors, double norm) {
  double reciprocal = 0;
  check(LAPACKE_dgecon(LAPACK_COL_MAJOR, '1', narrow(order), factors, narrow(order), norm, &reciprocal));
  return reciprocal;
}

template void gemm(const Product&, float, const float*, const float*, float, float*);
template void gemm(const Product&, double, const double*, const double*, double, double*);
template void getrf(std::size_t, std::size_t, float*, int*);
template void getrf(std::size_t, std::size_t, double*, int*);
template void getrs(std::size_t, std::size_t, const float*, const int*, float*);
template void getrs(std::size_t, std::size_t, const double*, const int*, double*);
template void getri(std::size_t, float*, const int*);
template void getri(std::size_t, double*, const int*);

}  // namespace clfft::client::lapack

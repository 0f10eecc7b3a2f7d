// What the kernels of a matrix product share. Each instance of one is specialised by these:
//   NAMED(suffix)          its names
//   BM, BN, BK             the tile of C, and the terms that are staged at a time
//   TM, TN                 the sums that a work-item holds in registers
//   A_ALONG_K, B_ALONG_K   1 where the factor's neighbours in memory differ in k; C's always differ in the column
//   A_HOOKED, B_HOOKED, C_HOOKED   1 where a callback stands for memory

#define INLINE static inline __attribute__((always_inline))

#define PRODUCT_PARAMETERS VIEW(a), VIEW(b), VIEW(c), long m, long n, long k, long slices, real alpha, real beta
#define PRODUCT_ARGUMENTS PASS_VIEW(a), PASS_VIEW(b), PASS_VIEW(c), m, n, k, slices, alpha, beta

// Rows of A, columns of B or rows of C, from a tile's corner on.
typedef struct {
  __global real* base;
  long start, leading;
  int count, no_padding;  // rusticl's compiler loses the contents of a padded struct that is passed by value
} clfft_strip;

// The operands of one work-group. The terms may be cut into slices, each with a matrix of C to itself.
typedef struct {
  clfft_strip a, b, c;
  int depth, no_padding;
} clfft_job;

// Tiles are taken in bands of a few rows, so that the groups that run together share their factors in the cache.
INLINE clfft_job clfft_job_of(long group, int bm, int bn, int bk, bool a_along_k, bool b_along_k, PRODUCT_PARAMETERS) {
  const int band_rows = 8;
  const long down = (m + bm - 1) / bm, across = (n + bn - 1) / bn;
  const long tile = group % (down * across), slab = group / (down * across), matrix = slab / slices;
  const long band = tile / (band_rows * across), in_band = tile % (band_rows * across);
  const int height = min(down - band * band_rows, (long)band_rows);
  const long row = (band * band_rows + in_band % height) * bm, column = in_band / height * bn;
  const long each = ((k + slices - 1) / slices + bk - 1) / bk * bk, first = min(slab % slices * each, k);
  const int rows = min(m - row, (long)bm), columns = min(n - column, (long)bn);
  const clfft_job job = {{AT(real, a), INDEX(a, matrix, row, first), a_along_k ? a_row : a_column, rows},
                         {AT(real, b), INDEX(b, matrix, first, column), b_along_k ? b_column : b_row, columns},
                         {AT(real, c), INDEX(c, slab, row, column), c_row, rows},
                         min(k - first, each)};
  return job;
}

INLINE long clfft_index_in(clfft_strip strip, bool along_k, int i, int k) {
  return strip.start + (along_k ? i * strip.leading + k : k * strip.leading + i);
}

INLINE real clfft_element(clfft_strip strip, long index, bool hooked CLFFT_USERDATA) {
  return hooked ? CLFFT_LOAD(strip.base, index) : strip.base[index];
}

INLINE void clfft_finish(__global real* c, long index, real sum, real alpha, real beta, bool hooked CLFFT_USERDATA) {
  const real value = beta == 0 ? alpha * sum : alpha * sum + beta * c[index];
  if (hooked)
    CLFFT_STORE(c, index, value);
  else
    c[index] = value;
}

// One work-item owns a tile. A stage of B is packed to stream from the second cache level, TM rows of A to stay in the
// first, and the innermost loop holds TM rows of two vectors of sums in registers.

// Strips of TN columns, each term after term. Columns past the edge are zeros.
INLINE void NAMED(_pack_b)(__local real* restrict packed, clfft_strip b, int first, int depth CLFFT_USERDATA) {
  const int whole = B_ALONG_K || B_HOOKED ? 0 : b.count / TN * TN;
  for (int k = 0; k < depth; ++k)
    for (int j = 0; j < whole; j += LANES)
      VSTORE(VLOAD(b.base + clfft_index_in(b, false, j, first + k)), packed + (j / TN * BK + k) * TN + j % TN);
  for (int j = whole; j < (b.count + TN - 1) / TN * TN; ++j)
    for (int k = 0; k < depth; ++k)
      packed[(j / TN * BK + k) * TN + j % TN] =
          j < b.count ? clfft_element(b, clfft_index_in(b, B_ALONG_K, j, first + k), B_HOOKED CLFFT_PASS_USERDATA) : 0;
}

// In the order of A's memory. Rows past the edge repeat the last.
INLINE int NAMED(_packed_a)(int i, int k) { return A_ALONG_K ? i * BK + k : k * TM + i; }

INLINE void NAMED(_pack_a)(__local real* restrict packed, clfft_strip a, int row, int first, int depth CLFFT_USERDATA) {
  for (int outer = 0; outer < (A_ALONG_K ? TM : depth); ++outer)
    for (int inner = 0; inner < (A_ALONG_K ? depth : TM); ++inner) {
      const int i = A_ALONG_K ? outer : inner, k = A_ALONG_K ? inner : outer;
      const long index = clfft_index_in(a, A_ALONG_K, min(row + i, a.count - 1), first + k);
      packed[NAMED(_packed_a)(i, k)] = clfft_element(a, index, A_HOOKED CLFFT_PASS_USERDATA);
    }
}

INLINE void NAMED(_add)(__local real* restrict tile, bool fresh, __local const real* a, __local const real* b,
                        int depth) {
  lanes sums[2 * TM];
#pragma unroll
  for (int i = 0; i < 2 * TM; ++i) sums[i] = 0;
#pragma unroll 4
  for (int k = 0; k < depth; ++k) {
    const lanes left = VLOAD(b + k * TN), right = VLOAD(b + k * TN + LANES);
#pragma unroll
    for (int i = 0; i < TM; ++i) {
      const lanes factor = a[NAMED(_packed_a)(i, k)];
      sums[2 * i] += factor * left;
      sums[2 * i + 1] += factor * right;
    }
  }
#pragma unroll
  for (int i = 0; i < 2 * TM; ++i) {
    __local real* p = tile + i / 2 * BN + i % 2 * LANES;
    VSTORE(fresh ? sums[i] : sums[i] + VLOAD(p), p);
  }
}

INLINE void NAMED(_finish)(clfft_job job, int row, __local const real* sums, real alpha, real beta CLFFT_USERDATA) {
  const long start = clfft_index_in(job.c, true, row, 0);
  int j = 0;
  for (; !C_HOOKED && j + LANES <= job.b.count; j += LANES) {
    __global real* p = job.c.base + start + j;
    VSTORE(beta == 0 ? alpha * VLOAD(sums + j) : alpha * VLOAD(sums + j) + beta * VLOAD(p), p);
  }
  for (; j < job.b.count; ++j) clfft_finish(job.c.base, start + j, sums[j], alpha, beta, C_HOOKED CLFFT_PASS_USERDATA);
}

OUTLINE void NAMED(_group)(long group, __local real* restrict a_packed, __local real* restrict b_packed,
                           __local real* restrict tile, PRODUCT_PARAMETERS CLFFT_USERDATA) {
  const clfft_job job = clfft_job_of(group, BM, BN, BK, A_ALONG_K, B_ALONG_K, PRODUCT_ARGUMENTS);
  int first = 0;
  do {
    const int depth = min(BK, job.depth - first);
    const bool last = first + depth == job.depth;
    NAMED(_pack_b)(b_packed, job.b, first, depth CLFFT_PASS_USERDATA);
    for (int row = 0; row < job.a.count; row += TM) {
      __local real* sums = job.depth <= BK ? tile : tile + row * BN;
      NAMED(_pack_a)(a_packed, job.a, row, first, depth CLFFT_PASS_USERDATA);
      for (int j = 0; j < job.b.count; j += TN) {
        for (int i = 0; last && !C_HOOKED && i < TM; ++i)
          CLFFT_PREFETCH(job.c.base + clfft_index_in(job.c, true, row + i, j));
        NAMED(_add)(sums + j, first == 0, a_packed, b_packed + j * BK, depth);
      }
      for (int i = 0; last && i < min(TM, job.a.count - row); ++i)
        NAMED(_finish)(job, row + i, sums + i * BN, alpha, beta CLFFT_PASS_USERDATA);
    }
    first += depth;
  } while (first < job.depth);
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void NAMED()(PRODUCT_PARAMETERS CLFFT_USERDATA) {
  __local lanes a_packed[TM * BK / LANES], b_packed[BK * BN / LANES], tile[BM * BN / LANES];
  NAMED(_group)(get_group_id(0), (__local real*)a_packed, (__local real*)b_packed, (__local real*)tile,
                PRODUCT_ARGUMENTS CLFFT_PASS_USERDATA);
}

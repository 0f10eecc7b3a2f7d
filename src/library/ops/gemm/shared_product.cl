// A work-group shares a tile. While it multiplies one stage of the factors in local memory, the next is on its way
// through registers; and each term's fragments are read while the term before is added.

#undef ACROSS
#undef GROUP
#undef A_STAGE
#undef STAGE
#define ACROSS (BN / TN)
#define GROUP (BM / TM * ACROSS)
#define A_STAGE (BK * (BM + 4))  // the padding spreads a transposing write over the banks
#define STAGE (A_STAGE + BK * (BN + 4))

// Where a work-item's piece of four neighbours lies in a stage: (row of A or column of B, term).
INLINE int2 NAMED(_place)(int piece, int width, bool along_k) {
  const int i = get_local_id(0) + piece * GROUP;
  return along_k ? (int2)(i / 2 % width, i % 2 * 4 + i / (2 * width) * 8)
                 : (int2)(i % (width / 4) * 4, i / (width / 4));
}

INLINE real4 NAMED(_fetch)(clfft_strip strip, int2 place, int k, int depth, bool along_k, bool whole,
                           bool hooked CLFFT_USERDATA) {
  const long index = clfft_index_in(strip, along_k, place.x, place.y) + (along_k ? k : k * strip.leading);
  if (whole) return *(__global const real4*)(strip.base + index);
  real values[4];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const bool inside = place.x + (along_k ? 0 : i) < strip.count && place.y + (along_k ? i : 0) < depth - k;
    values[i] = inside ? clfft_element(strip, index + i, hooked CLFFT_PASS_USERDATA) : 0;
  }
  return (real4)(values[0], values[1], values[2], values[3]);
}

INLINE void NAMED(_stash)(__local real* stage, int2 place, int width, bool along_k, real4 piece) {
  __local real* p = stage + place.y * (width + 4) + place.x;
  if (along_k) {
    p[0] = piece.x;
    p[width + 4] = piece.y;
    p[2 * (width + 4)] = piece.z;
    p[3 * (width + 4)] = piece.w;
  } else {
    *(__local real4*)p = piece;
  }
}

INLINE void NAMED(_fetch_stage)(real4* a, real4* b, clfft_job job, int k, bool whole CLFFT_USERDATA) {
#pragma unroll
  for (int i = 0; i < BM * BK / 4 / GROUP; ++i)
    a[i] = NAMED(_fetch)(job.a, NAMED(_place)(i, BM, A_ALONG_K), k, job.depth, A_ALONG_K, whole && !A_HOOKED,
                         A_HOOKED CLFFT_PASS_USERDATA);
#pragma unroll
  for (int i = 0; i < BN * BK / 4 / GROUP; ++i)
    b[i] = NAMED(_fetch)(job.b, NAMED(_place)(i, BN, B_ALONG_K), k, job.depth, B_ALONG_K, whole && !B_HOOKED,
                         B_HOOKED CLFFT_PASS_USERDATA);
}

INLINE void NAMED(_stash_stage)(__local real* stage, const real4* a, const real4* b) {
#pragma unroll
  for (int i = 0; i < BM * BK / 4 / GROUP; ++i)
    NAMED(_stash)(stage, NAMED(_place)(i, BM, A_ALONG_K), BM, A_ALONG_K, a[i]);
#pragma unroll
  for (int i = 0; i < BN * BK / 4 / GROUP; ++i)
    NAMED(_stash)(stage + A_STAGE, NAMED(_place)(i, BN, B_ALONG_K), BN, B_ALONG_K, b[i]);
  barrier(CLK_LOCAL_MEM_FENCE);
}

// A work-item's rows and columns come in fours, so that neighbours read neighbouring vectors.
INLINE int NAMED(_row)(int i) { return (int)get_local_id(0) / ACROSS * 4 + i / 4 * (BM / TM * 4) + i % 4; }
INLINE int NAMED(_column)(int four) { return (int)get_local_id(0) % ACROSS * 4 + four * (ACROSS * 4); }

INLINE void NAMED(_read_term)(real4* a, real4* b, __local const real* stage, int k) {
#pragma unroll
  for (int i = 0; i < TM / 4; ++i) a[i] = *(__local const real4*)(stage + k * (BM + 4) + NAMED(_row)(4 * i));
#pragma unroll
  for (int j = 0; j < TN / 4; ++j) b[j] = *(__local const real4*)(stage + A_STAGE + k * (BN + 4) + NAMED(_column)(j));
}

// Adds the terms from `first` to `end`. A whole stage is aligned and inside the factors.
INLINE void NAMED(_add)(real4 sums[TM][TN / 4], __local real* stages, clfft_job job, int first, int end,
                        bool whole CLFFT_USERDATA) {
  real4 a_pieces[BM * BK / 4 / GROUP], b_pieces[BN * BK / 4 / GROUP], a[2][TM / 4], b[2][TN / 4];
  int stage = 0;
  NAMED(_fetch_stage)(a_pieces, b_pieces, job, first, whole CLFFT_PASS_USERDATA);
  NAMED(_stash_stage)(stages, a_pieces, b_pieces);
  NAMED(_read_term)(a[0], b[0], stages, 0);
#pragma unroll 1
  for (int left = end - first; left > 0; left -= BK) {
    // Fetching the last stage twice is cheaper than a branch.
    NAMED(_fetch_stage)(a_pieces, b_pieces, job, end - left + (left > BK ? BK : 0), whole CLFFT_PASS_USERDATA);
#pragma unroll
    for (int k = 0; k < BK; ++k) {
      if (k == BK - 1) {
        stage = STAGE - stage;
        NAMED(_stash_stage)(stages + stage, a_pieces, b_pieces);
      }
      NAMED(_read_term)(a[(k + 1) % 2], b[(k + 1) % 2], stages + stage, (k + 1) % BK);
#pragma unroll
      for (int i = 0; i < TM; ++i) {
        const real4 four = a[k % 2][i / 4];
        const real4 factor = i % 4 == 0 ? four.x : i % 4 == 1 ? four.y : i % 4 == 2 ? four.z : four.w;
#pragma unroll
        for (int j = 0; j < TN / 4; ++j) sums[i][j] = FMA(factor, b[k % 2][j], sums[i][j]);
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE bool NAMED(_is_aligned)(clfft_strip strip) {
  return (size_t)(strip.base + strip.start) % sizeof(real4) == 0 && strip.leading % 4 == 0;
}

__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void NAMED()(PRODUCT_PARAMETERS CLFFT_USERDATA) {
  __local real4 stages[2 * STAGE / 4];
  const clfft_job job = clfft_job_of(get_group_id(0), BM, BN, BK, A_ALONG_K, B_ALONG_K, PRODUCT_ARGUMENTS);
  const bool inside = job.a.count == BM && job.b.count == BN;
  real4 sums[TM][TN / 4];
#pragma unroll
  for (int i = 0; i < TM * TN / 4; ++i) sums[i / (TN / 4)][i % (TN / 4)] = 0;

  const bool aligned = (A_HOOKED || NAMED(_is_aligned)(job.a)) && (B_HOOKED || NAMED(_is_aligned)(job.b));
  const int whole = inside && aligned ? job.depth / BK * BK : 0;
  if (whole > 0) NAMED(_add)(sums, (__local real*)stages, job, 0, whole, true CLFFT_PASS_USERDATA);
  if (whole < job.depth) NAMED(_add)(sums, (__local real*)stages, job, whole, job.depth, false CLFFT_PASS_USERDATA);

  if (inside && !C_HOOKED && NAMED(_is_aligned)(job.c)) {
    // All of C is read before any is written, so that the reads overlap.
#pragma unroll
    for (int writing = 0; writing < 2; ++writing)
#pragma unroll
      for (int i = 0; i < TM * TN / 4; ++i) {
        const int row = i / (TN / 4), four = i % (TN / 4);
        __global real4* p =
            (__global real4*)(job.c.base + clfft_index_in(job.c, true, NAMED(_row)(row), NAMED(_column)(four)));
        if (writing)
          *p = sums[row][four];
        else
          sums[row][four] = alpha * sums[row][four] + beta * (beta == 0 ? (real4)0 : *p);
      }
    return;
  }
#pragma unroll
  for (int i = 0; i < TM * TN / 4; ++i) {
    const int row = NAMED(_row)(i / (TN / 4)), column = NAMED(_column)(i % (TN / 4));
    real4 four = sums[i / (TN / 4)][i % (TN / 4)];
#pragma unroll 1
    for (int j = column; j < min(column + 4, row < job.a.count ? job.b.count : 0); ++j, four = four.yzwx)
      clfft_finish(job.c.base, clfft_index_in(job.c, true, row, j), four.x, alpha, beta, C_HOOKED CLFFT_PASS_USERDATA);
  }
}

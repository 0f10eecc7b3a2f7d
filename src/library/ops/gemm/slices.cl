// C from the products of the slices of k, which are packed and row-major.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void clfft_add_slices(BUFFER(parts), VIEW(c), long m,
                                                                                    long n, long batch, long slices,
                                                                                    real alpha,
                                                                                    real beta CLFFT_USERDATA) {
  const long i = get_global_id(0), matrix = i / (m * n), place = i % (m * n);
  if (matrix >= batch) return;
  real sum = 0;
  for (long slice = 0; slice < slices; ++slice) sum += AT(real, parts)[(matrix * slices + slice) * m * n + place];
  clfft_finish(AT(real, c), INDEX(c, matrix, place / n, place % n), sum, alpha, beta, CLFFT_POST CLFFT_PASS_USERDATA);
}

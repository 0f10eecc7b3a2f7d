// What follows from the pivots and the diagonal.

// Where each place's content comes from when the exchanges are undone, from the last to the first.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void trace(VIEW(origins), long order, VIEW(pivots)) {
  const long2 share = share_of(order, TRACED);
  int places[TRACED];
  for (int i = 0; i < TRACED; ++i) places[i] = share.y + i;
  for (int j = 0; j < order; ++j) {
    const int partner = partner_of(AT(int, pivots) + INDEX(pivots, share.x, 0, 0), j, order);
    for (int i = 0; i < TRACED; ++i) places[i] = exchanged(places[i], j, partner);
  }
  for (int i = 0; i < TRACED && share.y + i < order; ++i)
    AT(int, origins)[INDEX(origins, share.x, 0, share.y + i)] = places[i];
}

// The product keeps its exponent apart, so it cannot overflow, and there is one logarithm to round.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void determinant(VIEW(a), long order, long batch,
                                                                               VIEW(pivots), BUFFER(result)) {
  const long matrix = get_global_id(0);
  if (matrix >= batch) return;
  real fraction = 1;
  long exponent = 0;
#pragma unroll 8
  for (int j = 0; j < order; ++j) {
    int own, carried;
    fraction = frexp(fraction * frexp(AT(real, a)[INDEX(a, matrix, j, j)], &own), &carried);
    exponent += own + carried;
    if (AT(int, pivots)[INDEX(pivots, matrix, 0, j)] != j) fraction = -fraction;
  }
  AT(real, result)[2 * matrix] = fraction == 0 ? 0 : isnan(fraction) ? fraction : sign(fraction);
  AT(real, result)[2 * matrix + 1] = log(2 * fabs(fraction)) + (exponent - 1) * log((real)2);
}

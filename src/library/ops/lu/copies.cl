// Kernels that write every element of a view. A work-item takes a patch, and its neighbours the patches below.
#define EACH_ELEMENT(statement)                                                                          \
  const long down = (rows + THREADS * PATCH_ROWS - 1) / (THREADS * PATCH_ROWS), group = get_group_id(0); \
  const long across = (columns + PATCH_COLUMNS - 1) / PATCH_COLUMNS, matrix = group / (down * across);   \
  const long top = (group % down * THREADS + get_local_id(0)) * PATCH_ROWS;                              \
  const long left = group / down % across * PATCH_COLUMNS;                                               \
  for (long column = left; column < min(left + PATCH_COLUMNS, columns); ++column)                        \
    for (long row = top; row < min(top + PATCH_ROWS, rows); ++row) statement

#define COPY_KERNEL __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
#define TO AT(real, to)[INDEX(to, matrix, row, column)]

COPY_KERNEL copy(VIEW(to), long rows, long columns, VIEW(from)) {
  EACH_ELEMENT(TO = AT(real, from)[INDEX(from, matrix, row, column)]);
}

// Row `first + i` of the identity matrix in each row i.
COPY_KERNEL set_identity(VIEW(to), long rows, long columns, long first) { EACH_ELEMENT(TO = first + row == column); }

COPY_KERNEL gather_rows(VIEW(to), long rows, long columns, VIEW(from), VIEW(origins)) {
  EACH_ELEMENT(TO = AT(real, from)[INDEX(from, matrix, AT(int, origins)[INDEX(origins, matrix, 0, row)], column)]);
}

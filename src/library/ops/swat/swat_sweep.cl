// A CPU's tile in numbers of one width: SCORE, of which VECTOR holds one for each subject. It goes down the whole query
// with four columns in registers, and keeps each row's cell and E in `rows`. It gives up, and says so, once a cell
// exceeds `ceiling`. `result` has the subjects' scores so far.
bool SWEEP(__global const uchar* query, int length, __global const uchar* subjects, int from, int end, int16 leads,
           __global const int* matrix, SCORE open, SCORE extend, SCORE ceiling, __global VECTOR* rows,
           __global int* result) {
  for (long i = 0; from == 0 && i < length; ++i)
    rows[2 * i] = rows[2 * i + 1] = (VECTOR)((SCORE)BORDER(int, (int)i + 1));
  VECTOR best = 0, next_corner = CONVERT((int16)(BORDER(int16, 4 * from - leads))), last = 0;
  if (!GLOBAL && from > 0) best = CONVERT(vload16(0, result));
  for (int step = from; step < end; ++step, subjects += 4 * WIDTH) {
    VECTOR profile[LETTERS][4];
    for (int column = 0; column < 4; ++column) {
      __global const uchar* const codes = subjects + column;
#define FOUR(lane) scores[code[lane]], scores[code[lane + 1]], scores[code[lane + 2]], scores[code[lane + 3]]
      uchar code[WIDTH];
#pragma unroll
      for (int lane = 0; lane < WIDTH; ++lane) code[lane] = codes[4 * lane];
      for (int letter = 0; letter < LETTERS; ++letter) {
        __global const int* const scores = matrix + letter * (LETTERS + 1);
        profile[letter][column] = CONVERT((int16)(FOUR(0), FOUR(4), FOUR(8), FOUR(12)));
      }
    }

#define TOP(column) CONVERT((int16)(BORDER(int16, 4 * step + column + 1 - leads)))
    VECTOR above0 = TOP(0), above1 = TOP(1), above2 = TOP(2), above3 = TOP(3);
    VECTOR f0 = above0, f1 = above1, f2 = above2, f3 = above3;
    VECTOR corner = next_corner;
    next_corner = above3;
    for (long i = 0; i < length; ++i) {
      const VECTOR* const scores = profile[query[i]];
      VECTOR left = rows[2 * i], e = rows[2 * i + 1], diagonal = corner;
      corner = left;
      CELL(VECTOR, above0, f0, scores[0])
      CELL(VECTOR, above1, f1, scores[1])
      CELL(VECTOR, above2, f2, scores[2])
      CELL(VECTOR, above3, f3, scores[3])
      rows[2 * i] = left, rows[2 * i + 1] = e;
    }
    if (any(best > ceiling)) return false;
    last = above3 + open;
  }
  vstore16(convert_int16(GLOBAL ? last : best), 0, result);
  return true;
}

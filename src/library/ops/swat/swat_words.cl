// What a GPU's team keeps in a word: the cell of one subject, or those of two in its HALVES.
//   JOIN(low, high), PART(word, which)   put cells into words, and take one out
//   profile_entry                       a score in local memory
//   LOOK_UP(codes), COLUMN(part, quad)  four rows' scores against one of the four columns of a step
//   WORD_CELL(above, f, score)          as CELL
#if HALVES == 1

typedef uint step_codes;
typedef int profile_entry;
#define JOIN(low, high) (low)
#define PART(word, which) (word)
#define LOOK_UP(codes) const uchar4 code = as_uchar4(codes)
#define COLUMN(part, quad) profile[code.part][quad][lane]
#define WORD_CELL(above, f, score) CELL(int, above, f, score)

#else

// A half holds its cell plus `bias`, without a sign. The host has proved that this stays within 16 bits, so no sum
// carries from one half to the other, and a plain addition of words does two. That leaves the unit which takes maxima,
// and which limits the speed, 4.5 instructions for two cells.
#if HAS_PTX
// The assembler fuses two maxima, or a sum and a maximum, into one instruction.
static inline int max_halves(int a, int b) {
  int result;
  asm("max.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  return result;
}
static inline int add_halves(int a, int b) {
  int result;
  asm("add.u16x2 %0, %1, %2;" : "=r"(result) : "r"(a), "r"(b));
  return result;
}
// A selector from 8 up repeats the sign of a byte, which is 0.
static inline int zip_byte(int low, int high, int byte) {
  int result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(0xc480 + 0x1111 * byte));
  return result;
}
// The product of a word's bytes with a stride in one of them takes one instruction to find a letter's scores.
static inline int4 scores_of(__local const int4* first_letters, uint codes, int byte) {
  uint address;
  asm("dp4a.u32.u32 %0, %1, %2, %3;"
      : "=r"(address)
      : "r"(codes), "r"(16U * LANES << 8 * byte), "r"((uint)(size_t)first_letters));
  return *(__local const int4*)(size_t)address;
}
#else
static inline int max_halves(int a, int b) { return as_int(max(as_ushort2(a), as_ushort2(b))); }
static inline int add_halves(int a, int b) { return as_int(as_ushort2(a) + as_ushort2(b)); }
static inline int zip_byte(int low, int high, int byte) {
  return (low >> 8 * byte & 0x7f) | (high >> 8 * byte & 0x7f) << 16;
}
static inline int4 scores_of(__local const int4* first_letters, uint codes, int byte) {
  return first_letters[(codes >> 8 * byte & 0xff) * LANES];
}
#endif

static inline int4 zip_bytes(int4 low, int4 high, int quad) {
#define QUAD_OF(v) (quad == 0 ? v.x : quad == 1 ? v.y : quad == 2 ? v.z : v.w)
#define ZIP(byte) zip_byte(QUAD_OF(low), QUAD_OF(high), byte)
  return (int4)(ZIP(0), ZIP(1), ZIP(2), ZIP(3));
}

typedef uint2 step_codes;
typedef uchar profile_entry;  // from 0 to 127, by the addition of `lift`
#define JOIN(low, high) (((low) + bias) | ((high) + bias) << 16)
#define PART(word, which) (((word) >> 16 * (which) & 0xffff) - bias)
#define LOOK_UP_COLUMN(part, byte, codes)                                   \
  const int4 low_##part = scores_of(&profile[0][0][lane], (codes).x, byte); \
  const int4 high_##part = scores_of(&profile[0][0][lane], (codes).y, byte)
#define LOOK_UP(codes)         \
  LOOK_UP_COLUMN(x, 0, codes); \
  LOOK_UP_COLUMN(y, 1, codes); \
  LOOK_UP_COLUMN(z, 2, codes); \
  LOOK_UP_COLUMN(w, 3, codes)
#define COLUMN(part, quad) zip_bytes(low_##part, high_##part, quad)

#define BOTH(number) ((uint)(number) * 0x10001u)
#define PLUS(word, addend) as_int(as_uint(word) + (addend))
// In a local alignment E is kept from falling below 0, and so H is.
#define WORD_CELL(above, f, score)                                                           \
  {                                                                                          \
    const int less_extend = as_int(BOTH(-extend & 0xffff));                                  \
    e = GLOBAL ? max_halves(add_halves(e, less_extend), left)                                \
               : max_halves(max_halves(PLUS(e, -BOTH(extend)), left), as_int(BOTH(bias)));   \
    f = max_halves(add_halves(f, less_extend), above);                                       \
    const int h = max_halves(max_halves(PLUS(diagonal, as_uint(score) - BOTH(lift)), f), e); \
    best = max_halves(best, h);                                                              \
    diagonal = above;                                                                        \
    left = above = PLUS(h, -BOTH(open));                                                     \
  }

#endif

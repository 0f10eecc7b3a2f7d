// How filters read and write pixels: the edge rule, pitches, callbacks and vectors.

#define UNROLL _Pragma("unroll")
#define INLINE static inline __attribute__((always_inline))
#define GROUP_OF(threads) __attribute__((reqd_work_group_size(threads, 1, 1)))

#if LANES == 1
#define READ_LANES(p) (*(p))
#define WRITE_LANES(p, value) (*(p) = (value))
#else
#define READ_LANES(p) VLOAD(0, p)
#define WRITE_LANES(p, value) VSTORE(value, 0, p)
#endif

typedef struct {
  __global real* pixels;
  long origin, row_stride, column_stride;
  long hooked;  // rusticl's compiler loses the contents of a struct that has padding and is passed by value
} clfft_image;

// A kernel's parameters for a batch of images, and one image of the batch.
#define IMAGES(name) BUFFER(name), long name##_leading, long name##_distance, long name##_hooked
#define IMAGE(name, n)                                                                                            \
  {AT(real, name), (long)(n) * name##_distance, TRANSPOSED ? 1 : name##_leading, TRANSPOSED ? name##_leading : 1, \
   ALONE || name##_hooked}

INLINE long clfft_offset_of(clfft_image image, index y, index x) {
  return image.origin + y * image.row_stride + (TRANSPOSED ? x * image.column_stride : x);
}

// A pixel of the image itself.
INLINE real clfft_inner_pixel(clfft_image image, index y, index x CLFFT_USERDATA) {
  const long at = clfft_offset_of(image, y, x);
  return CLFFT_PRE && image.hooked ? CLFFT_LOAD(image.pixels, at) : image.pixels[at];
}

INLINE index clfft_brought_inside(index i, index size) {
  if (!WRAP) return clamp(i, (index)0, size - 1);
  const index rest = i % size;
  return rest < 0 ? rest + size : rest;
}

// A pixel anywhere in the plane.
INLINE real clfft_pixel(clfft_image image, index y, index x CLFFT_USERDATA) {
  if (ZERO) return y >= 0 && y < ROWS && x >= 0 && x < COLUMNS ? clfft_inner_pixel(image, y, x CLFFT_PASS_USERDATA) : 0;
  return clfft_inner_pixel(image, clfft_brought_inside(y, ROWS), clfft_brought_inside(x, COLUMNS) CLFFT_PASS_USERDATA);
}

INLINE void clfft_put_pixel(clfft_image image, index y, index x, real value CLFFT_USERDATA) {
  const long at = clfft_offset_of(image, y, x);
  if (CLFFT_POST && image.hooked)
    CLFFT_STORE(image.pixels, at, value);
  else
    image.pixels[at] = value;
}

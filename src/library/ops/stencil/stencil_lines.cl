// On a CPU, pixels pass through lines in local memory, so that the arithmetic knows nothing of edges and callbacks.

// `count` pixels from (y, x) on, anywhere in the plane.
OUTLINE void clfft_read_line(const clfft_image* source, index y, index x, int count,
                             __local real* line CLFFT_USERDATA) {
  const clfft_image image = *source;
  const index row = clfft_brought_inside(y, ROWS);
  while (count > 0) {
    // A run of the image's own pixels, or of one value beside it.
    const index column = clfft_brought_inside(x, COLUMNS);
    int run = count, i = 0;
    if ((WRAP || column == x) && (!ZERO || row == y)) {
      run = min((index)run, COLUMNS - column);
      if (!TRANSPOSED && !(CLFFT_PRE && image.hooked))
        for (; i + LANES <= run; i += LANES)
          WRITE_LANES(line + i, READ_LANES(image.pixels + clfft_offset_of(image, row, column) + i));
      for (; i < run; ++i) line[i] = clfft_inner_pixel(image, row, column + i CLFFT_PASS_USERDATA);
    } else {
      if (x < 0) run = min((index)run, -x);
      const real value = clfft_pixel(image, y, x CLFFT_PASS_USERDATA);
      for (; i + LANES <= run; i += LANES) WRITE_LANES(line + i, (lanes)(value));
      for (; i < run; ++i) line[i] = value;
    }
    x += run, line += run, count -= run;
  }
}

// Scales them too. Those past the end of the row are left out.
OUTLINE void clfft_write_line(const clfft_image* target, index y, index x, int count,
                              __local const real* line CLFFT_USERDATA) {
  const clfft_image image = *target;
  count = min((index)count, COLUMNS - x);
  int i = 0;
  if (!TRANSPOSED && !(CLFFT_POST && image.hooked))
    for (; i + LANES <= count; i += LANES)
      WRITE_LANES(image.pixels + clfft_offset_of(image, y, x) + i, SCALE * READ_LANES(line + i));
  for (; i < count; ++i) clfft_put_pixel(image, y, x + i, SCALE * line[i] CLFFT_PASS_USERDATA);
}

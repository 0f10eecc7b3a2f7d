// Which tile a work-group takes, as its row and column among the tiles of A. In place, it also takes the mirror image.

#define UNROLL _Pragma("unroll")

// Down a band and then across, so that tiles which share cache lines of A or of B run at about the same time.
static inline uint2 clfft_tile_in_bands(uint n, uint down, uint across, uint band) {
  const uint top = n / (band * across) * band, within = n % (band * across);
  const uint height = min(band, down - top);
  return (uint2)(top + within % height, within / height);
}

// Each row takes the half of the columns that follow the diagonal, cyclically, which names every pair once. But in an
// even number, opposite rows name each other: the later is sent outside the matrix.
static inline uint2 clfft_tile_of_pair(uint n, uint side) {
  const uint row = n / (side / 2 + 1), gap = n % (side / 2 + 1);
  return 2 * gap == side && row >= gap ? (uint2)(side) : (uint2)(row, (row + gap) % side);
}

#define GROUP ((uint)get_group_id(0))
#define FIRST_MATRIX (GROUP / GROUPS * MATRICES)
#define TILE \
  (SIDES == 2 ? clfft_tile_of_pair(GROUP % GROUPS, DOWN) : clfft_tile_in_bands(GROUP % GROUPS, DOWN, ACROSS, BAND))

// A tile on the diagonal is its own mirror image.
#define CORNER(tile, side) (side == 0 ? tile : tile.x == tile.y ? (uint2)(DOWN) : tile.yx)

// A depth-first search mispredicts a branch every few queens. This one keeps a pile of nodes for each row, and takes
// one square from each of a batch of them: the nodes are independent, and whether one is kept is only an addition.

#define BATCH 64

// Takes from the top of `parents` onto `children`.
static inline void clfft_expand(node* restrict parents, int* parent_count, node* restrict children, int* child_count,
                                uint row) {
  const int end = *parent_count;
  int kept = max(end - BATCH, 0), born = *child_count;
  for (int i = kept; i < end; ++i) {
    node parent = parents[i];
    const uint square = LOWEST(parent.UNTRIED);
    const node child = clfft_child(parent, square, row);
    parent.UNTRIED -= square;
    parents[kept] = parent, kept += parent.UNTRIED != 0;
    children[born] = child, born += child.UNTRIED != 0;
  }
  *parent_count = kept, *child_count = born;
}

// Piles are named by their open rows. The deepest with a whole batch goes first, so none ever holds two. Failing that
// it is the highest, which fills the others.
static inline ulong clfft_solutions(node root, __global const uint* frame) {
  node piles[SEARCHED_ROWS + 1][2 * BATCH];
  int counts[SEARCHED_ROWS + 1] = {0};
  piles[SEARCHED_ROWS][0] = root;
  counts[SEARCHED_ROWS] = 1;
  ulong found = 0;
  for (int highest = SEARCHED_ROWS; highest > 1;) {
    int open = 2;
    while (open < highest && counts[open] < BATCH) ++open;
    clfft_expand(piles[open], counts + open, piles[open - 1], counts + open - 1, ROW(frame, open - 1));
    found += counts[1];  // one column is left there, and it is safe
    counts[1] = 0;
    while (highest > 1 && counts[highest] == 0) --highest;
  }
  return found + counts[1];
}

__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void search(SEARCH_PARAMETERS) {
  ulong total = 0;
  for (uint drawn; (drawn = atomic_inc(AT(uint, drawn))) < count;) {
    __global const uint* frame;
    const node root = clfft_root(AT(uint, frames), first + drawn, &frame);
    if (root.UNTRIED != 0) total += WEIGHT(frame) * clfft_solutions(root, frame);
  }
  clfft_add(AT(ulong, counts) + TOTAL, total);
}

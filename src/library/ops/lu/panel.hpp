#pragma once

#include <vector>

#include "ops/lu/row_operations.hpp"

namespace clfft::ops {

// Factors a panel, which is a matrix's next columns from the diagonal down. Choosing a pivot needs a whole column, and
// work-groups cannot wait for one another; so one group factors a leaf of a few columns, and many apply it to the rest.
class PanelFactoring {
 public:
  // For panels that lie as `layout` does, and are no larger.
  PanelFactoring(const DenseMapping& mapping, const Matrix& layout, Count batch, bool pivoting);

  // After a RowOperations' text.
  void write(Source& source) const;
  void bind(Program& program);
  [[nodiscard]] std::string description() const;

  // The panel's corner is element (first, first) of its matrix. The first panel also sets the status.
  void enqueue(Executor& executor, const View& panel, Count first, const View& pivots, Slot status);

 private:
  struct Leaf {
    Count own_rows;  // in each work-item's registers; 0 to work in memory
    Count width;
    Kernel kernel{};

    [[nodiscard]] bool in_memory() const { return own_rows == 0; }
    [[nodiscard]] std::string name() const { return in_memory() ? "leaf_in_memory" : fmt::format("leaf_of_{}", width); }
  };

  Count batch_, row_stride_, columns_, threads_, spread_threads_;
  bool pivoting_, warps_reduce_;
  std::vector<Leaf> leaves_;  // for ever taller panels
  Kernel spread_;
};

// The widest panel, and where a copy of one lies in scratch: by columns, so that a column is read in whole lines.
[[nodiscard]] Count panel_width(const DenseMapping& mapping);
[[nodiscard]] Matrix panel_workspace(const DenseMapping& mapping, const Matrix& a, Count batch);

}  // namespace clfft::ops

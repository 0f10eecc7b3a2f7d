#pragma once

#include "ops/lu/panel.hpp"

namespace clfft::ops {

struct Factoring {
  Precision precision;
  Count batch;
  Matrix a;
  bool pivoting = true;
};

// What LU and the inverse share: each takes a panel into scratch, factors it there, and updates the matrix from it.
class Elimination : public Baked {
 protected:
  // Panels lie as `panels` does. The name is that of the last pass.
  Elimination(const Factoring& problem, const Target& target, const Matrix& panels, const char* summary_name);

  // Runs a kernel of copies.cl.
  template <class... Arguments>
  void fill(Executor& executor, Kernel& kernel, const View& to, const Arguments&... arguments) {
    const Count down = ceil_div(to.rows, mapping_.threads * patch_rows_);
    kernel.launch(executor, down * ceil_div(to.columns, patch_columns_) * problem_.batch, to, to.rows, to.columns,
                  arguments...);
  }

  Factoring problem_;
  DenseMapping mapping_;
  Matrix panels_;
  RowOperations rows_;
  PanelFactoring factoring_;
  Count patch_rows_, patch_columns_, traced_;
  Kernel copy_;
};

}  // namespace clfft::ops

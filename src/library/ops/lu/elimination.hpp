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
class Elimination : public Executable {
 public:
  [[nodiscard]] bool fits(const runtime::Device& device) const;
  [[nodiscard]] std::string description() const override;

 protected:
  // Panels lie as `panels` does.
  Elimination(const Factoring& problem, const Target& target, const Matrix& panels);

  [[nodiscard]] static std::vector<std::string> passes_and(const char* summary);

  // Runs a kernel of copies.cl.
  template <class... Arguments>
  void fill(runtime::Chain& chain, Kernel& kernel, const View& to, const Arguments&... arguments) {
    const Count down = fft::ceil_div(to.rows, mapping_.threads * patch_rows_);
    kernel.launch(chain, down * fft::ceil_div(to.columns, patch_columns_) * problem_.batch, to, to.rows, to.columns,
                  arguments...);
  }

  Factoring problem_;
  DenseMapping mapping_;
  Matrix panels_;
  RowOperations rows_;
  PanelFactoring factoring_;
  Count patch_rows_, patch_columns_, traced_;
  cl::Program program_;
  Kernel copy_;
};

}  // namespace clfft::ops

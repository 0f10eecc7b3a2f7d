#pragma once

#include <string>

#include "ops/kernels.hpp"

namespace clfft::ops {

// How a device is used by the dense operators: by groups that share tiles, or by single work-items with vectors.
struct DenseMapping {
  DenseMapping(const DeviceInfo& info, Precision real);

  // Defines THREADS, LANES, the type `lanes` and its VLOAD and VSTORE, and adds what all multipliers share.
  void introduce(Source& source) const;

  DeviceInfo device;
  Precision precision;
  bool serial;
  Count threads;  // of a kernel that shares nothing
  Count lanes;
};

// One kernel for C = alpha A B + beta C. It takes views of any size that have the layouts it was made for.
class Multiplier {
 public:
  struct Hooks {
    bool a = false, c = false;
  };

  // Its tiles suit matrices like these, `batch` at a time.
  Multiplier(const std::string& name, const DenseMapping& mapping, const Matrix& a, const Matrix& b, const Matrix& c,
             Count batch);

  void write(Source& source, Hooks hooks) const;
  void bind(Program& program, int pass);

  // With several slices of k, C has that many matrices for each of the batch's.
  void enqueue(Executor& executor, double alpha, const View& a, const View& b, double beta, const View& c,
               const Operands& operands = {}, Count slices = 1);

  [[nodiscard]] Count tiles(const Matrix& c) const;
  [[nodiscard]] std::string description() const;

  struct Tile {
    Count rows, columns, depth;
    Count own_rows, own_columns;  // of a work-item's registers
  };

 private:
  [[nodiscard]] Count threads() const;

  std::string name_;
  DenseMapping mapping_;
  Count batch_;
  bool swapped_;  // a column-major C is computed as its transpose, B' A'
  bool a_along_k_, b_along_k_;
  Tile tile_;
  Kernel kernel_;
};

}  // namespace clfft::ops

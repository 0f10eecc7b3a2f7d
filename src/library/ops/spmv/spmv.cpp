#include <algorithm>

#include "ops/kernels.hpp"
#include "ops/pattern.hpp"
#include "ops/sizes.hpp"
#include "ops/spmv/row_tiles.hpp"
#include "ops/spmv/spmv.cl.hpp"
#include "ops/spmv/spmv_cpu.cl.hpp"
#include "ops/spmv/spmv_gpu.cl.hpp"

namespace clfft::ops {
namespace {

struct SparseMatrix {
  Precision precision;
  Count columns;
  Pattern pattern;
};

constexpr Count fan = 8;  // entries for each work-item of a GPU

// A single work-item takes the CPU's kernel. On a GPU the pyramid and its padding need less than two tiles' room.
Count threads_for(const DeviceInfo& device, Precision precision) {
  const Count room = device.local_bytes / (2 * fan * scalar_bytes(precision));
  const Count threads = std::min({Count{256}, device.max_group_size, room});
  return device.is_cpu || threads < fan ? 1 : floor_power_of_two(threads);
}

// Whether some row is long enough for the upper levels of the pyramid to repay their two barriers.
bool climbs(const Pattern& pattern) {
  for (Count row = 0; row < pattern.rows(); ++row)
    if (pattern.length(row) > 4 * fan) return true;
  return false;
}

class BakedSpmv : public Baked {
 public:
  BakedSpmv(const SparseMatrix& matrix, const Target& target)
      : precision_(matrix.precision),
        threads_(threads_for(target.device, precision_)),
        capacity_(threads_ == 1 ? 16384 : threads_ * fan) {
    Source source(target, precision_);
    source.define("THREADS", threads_).add(cl_spmv);
    if (threads_ == 1)
      source.add(cl_spmv_cpu);
    else
      source.define("FAN", fan).define("CLIMBS", climbs(matrix.pattern)).add(cl_spmv_gpu);
    source.add_to(program);
    multiply_ = Kernel(program, "clfft_multiply", threads_, 0);
    add_pieces_ = Kernel(program, "clfft_add_pieces", threads_, 1);

    RowTiles cut(matrix.pattern, capacity_);
    tile_count_ = std::ssize(cut.tiles);
    long_row_count_ = std::ssize(cut.long_rows);
    tiles_ = program.add_table(std::move(cut.tiles));
    ends_ = program.add_table(std::move(cut.ends));
    long_rows_ = program.add_table(std::move(cut.long_rows));
    indices_ = program.add_table(shared_table(matrix.pattern.indices));
    program.scratch_bytes = cut.pieces * scalar_bytes(precision_);
    program.description =
        fmt::format("multiply: {} tiles of up to {} entries, in groups of {}\n{}", tile_count_, capacity_, threads_,
                    long_row_count_ > 0 ? fmt::format("{} long rows in {} pieces\n", long_row_count_, cut.pieces) : "");
    program.pass_names = {"multiply"};
    if (long_row_count_ > 0) program.pass_names.emplace_back("add pieces");
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Slot values = operand(0), x = operand(1), y = operand(2);
    const Scalar alpha{operands.alpha, precision_}, beta{operands.beta, precision_};
    multiply_.launch(executor, tile_count_, tiles_, ends_, indices_, values, x, y, scratch, alpha, beta,
                     Userdata{operands});
    add_pieces_.launch(executor, long_row_count_, long_rows_, scratch, y, alpha, beta, Userdata{operands});
  }

 private:
  Precision precision_;
  Count threads_, capacity_;
  Count tile_count_ = 0, long_row_count_ = 0;
  Slot tiles_, ends_, long_rows_, indices_;
  Kernel multiply_, add_pieces_;
};

class Spmv : public Operator {
 public:
  Spmv(const clfftSpmv& spmv, const ArrayReader& reader) {
    const Count rows = size_of(spmv.rows, "the number of rows"),
                columns = size_of(spmv.columns, "the number of columns");
    matrix_ = {precision_of(spmv.precision), columns,
               pattern_of(rows, columns, spmv.offsets, spmv.indices, {"row", "indices"}, reader)};
  }

  [[nodiscard]] const char* name() const override { return "spmv"; }
  [[nodiscard]] bool needs_double() const override { return matrix_.precision == Precision::f64; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(matrix_.precision);
    return {{"the buffer of values", matrix_.pattern.entries(), bytes},
            {"the buffer of x", matrix_.columns, bytes},
            {"the buffer of y", matrix_.pattern.rows(), bytes, Need::Use::post_callback, true, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedSpmv>(matrix_, target);
  }

 private:
  SparseMatrix matrix_{};
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftSpmv& given, const ArrayReader& reader) {
  return std::make_shared<Spmv>(given, reader);
}

}  // namespace clfft::ops

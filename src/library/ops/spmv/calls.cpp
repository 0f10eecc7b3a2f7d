#include <algorithm>

#include "api/arguments.hpp"
#include "api/operator_plan.hpp"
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
Count threads_for(const runtime::DeviceInfo& device, Precision precision) {
  const Count room = device.local_bytes / (2 * fan * fft::scalar_bytes(precision));
  const Count threads = std::min({Count{256}, device.max_group_size, room});
  return device.is_cpu || threads < fan ? 1 : floor_power_of_two(threads);
}

// Whether some row is long enough for the upper levels of the pyramid to repay their two barriers.
bool climbs(const Pattern& pattern) {
  for (Count row = 0; row < pattern.rows(); ++row)
    if (pattern.length(row) > 4 * fan) return true;
  return false;
}

class BakedSpmv : public Executable {
 public:
  BakedSpmv(const SparseMatrix& matrix, const Target& target)
      : precision_(matrix.precision),
        rows_(matrix.pattern.rows()),
        threads_(threads_for(target.device.info, precision_)),
        capacity_(threads_ == 1 ? 16384 : threads_ * fan) {
    Source source(target, precision_);
    source.define("THREADS", threads_).add(cl_spmv);
    if (threads_ == 1)
      source.add(cl_spmv_cpu);
    else
      source.define("FAN", fan).define("CLIMBS", climbs(matrix.pattern)).add(cl_spmv_gpu);
    const cl::Program program = source.build();
    multiply_ = Kernel(program, "clfft_multiply", threads_, 0);
    add_pieces_ = Kernel(program, "clfft_add_pieces", threads_, 1);

    const RowTiles cut(matrix.pattern, capacity_);
    tile_count_ = std::ssize(cut.tiles);
    long_row_count_ = std::ssize(cut.long_rows);
    piece_count_ = cut.pieces;
    tiles_ = device_copy(target.device, cut.tiles);
    ends_ = device_copy(target.device, cut.ends);
    long_rows_ = device_copy(target.device, cut.long_rows);
    indices_ = device_copy(target.device, matrix.pattern.indices);
  }

  [[nodiscard]] bool fits(const runtime::Device& device) const {
    return multiply_.fits(device) && add_pieces_.fits(device);
  }

  void enqueue(runtime::Chain& chain, const Operands& operands) override {
    const runtime::BufferAt &values = operands.buffers[0], &x = operands.buffers[1], &y = operands.buffers[2];
    if (operands.beta != 0)  // y is read directly then, whatever a post-callback does with it
      api::check_holds(y, {rows_, fft::scalar_bytes(precision_)}, "the buffer of y");
    const Scalar alpha{operands.alpha, precision_}, beta{operands.beta, precision_};
    multiply_.launch(chain, tile_count_, tiles_, ends_, indices_, values, x, y, operands.scratch, alpha, beta,
                     Userdata{operands});
    add_pieces_.launch(chain, long_row_count_, long_rows_, operands.scratch, y, alpha, beta, Userdata{operands});
  }

  [[nodiscard]] Count scratch_bytes() const override { return piece_count_ * fft::scalar_bytes(precision_); }

  [[nodiscard]] std::vector<std::string> pass_names() const override {
    if (long_row_count_ == 0) return {"multiply"};
    return {"multiply", "add pieces"};
  }

  [[nodiscard]] std::string description() const override {
    return fmt::format(
        "multiply: {} tiles of up to {} entries, in groups of {}\n{}", tile_count_, capacity_, threads_,
        long_row_count_ > 0 ? fmt::format("{} long rows in {} pieces\n", long_row_count_, piece_count_) : "");
  }

 private:
  Precision precision_;
  Count rows_, threads_, capacity_;
  Count tile_count_ = 0, long_row_count_ = 0, piece_count_ = 0;
  runtime::BufferAt tiles_, ends_, long_rows_, indices_;
  Kernel multiply_, add_pieces_;
};

class Spmv : public Operator {
 public:
  explicit Spmv(const clfftSpmv& spmv) {
    const Count rows = size_of(spmv.rows, "the number of rows"),
                columns = size_of(spmv.columns, "the number of columns");
    matrix_ = {precision_of(spmv.precision), columns,
               pattern_of(rows, columns, spmv.offsets, spmv.indices, {"row", "indices"})};
  }

  [[nodiscard]] const char* name() const override { return "spmv"; }
  [[nodiscard]] bool needs_double() const override { return matrix_.precision == Precision::f64; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = fft::scalar_bytes(matrix_.precision);
    return {{"the buffer of values", matrix_.pattern.entries(), bytes},
            {"the buffer of x", matrix_.columns, bytes},
            {"the buffer of y", matrix_.pattern.rows(), bytes, Need::Use::post_callback, true}};
  }

  [[nodiscard]] std::unique_ptr<Executable> bake(const Target& target) const override {
    return baked_to_fit<BakedSpmv>(matrix_, target);
  }

 private:
  SparseMatrix matrix_{};
};

}  // namespace
}  // namespace clfft::ops

clfftStatus clfftCreateSpmvPlan(clfftPlanHandle* plan, cl_context context, const clfftSpmv* spmv) {
  using namespace clfft;
  return api::create_operator_plan(
      plan, context, [&] { return std::make_shared<ops::Spmv>(api::descriptor_at(spmv, "the clfftSpmv")); });
}

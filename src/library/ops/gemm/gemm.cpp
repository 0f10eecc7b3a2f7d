#include <algorithm>

#include "ops/gemm/multiplier.hpp"
#include "ops/gemm/slices.cl.hpp"

namespace clfft::ops {
namespace {

// The factors as they enter the product, whatever their order in memory.
struct Product {
  Precision precision;
  Count batch;
  Matrix a, b, c;
};

// A small C with long sums would leave most of the device idle.
Count slices_for(const Product& product, const DenseMapping& mapping) {
  constexpr Count least_terms = 512;
  const Count tiles = Multiplier("", mapping, product.a, product.b, product.c, product.batch).tiles(product.c);
  const Count wanted = mapping.device.compute_units * (mapping.serial ? 1 : 4);
  return std::max<Count>(1, std::min(wanted / tiles, product.a.columns / least_terms));
}

class BakedGemm : public Baked {
 public:
  BakedGemm(const Product& product, const Target& target)
      : product_(product),
        mapping_(target.device, product.precision),
        slices_(slices_for(product, mapping_)),
        parts_(matrix_of(product.c.rows, product.c.columns, product.batch * slices_, {}, "the scratch")),
        multiplier_("multiply", mapping_, product.a, product.b, slices_ > 1 ? parts_ : product.c, product.batch) {
    Source source(target, product.precision);
    mapping_.introduce(source);
    multiplier_.write(source, {target.pre.has_value(), target.post && slices_ == 1});
    if (slices_ > 1) source.add(cl_slices);
    source.add_to(program);
    multiplier_.bind(program, 0);
    if (slices_ > 1) add_slices_ = Kernel(program, "clfft_add_slices", mapping_.threads, 1);
    program.scratch_bytes = slices_ > 1 ? parts_.span * scalar_bytes(product_.precision) : 0;
    program.description = fmt::format("multiply: {}\n{}", multiplier_.description(),
                                      slices_ > 1 ? fmt::format("k in {} slices\n", slices_) : "");
    program.pass_names = {"multiply"};
    if (slices_ > 1) program.pass_names.emplace_back("add slices");
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const View a(operand(0), product_.a), b(operand(1), product_.b);
    const View c(operand(2), product_.c);
    if (slices_ == 1) {
      multiplier_.enqueue(executor, operands.alpha, a, b, operands.beta, c, operands);
      return;
    }
    multiplier_.enqueue(executor, operands.alpha, a, b, 0, View(scratch, parts_), operands, slices_);
    add_slices_.launch(executor, ceil_div(c.rows * c.columns * product_.batch, mapping_.threads), scratch, c, c.rows,
                       c.columns, product_.batch, slices_, Scalar{1, product_.precision},
                       Scalar{operands.beta, product_.precision}, Userdata{operands});
  }

 private:
  Product product_;
  DenseMapping mapping_;
  Count slices_;
  Matrix parts_;
  Multiplier multiplier_;
  Kernel add_slices_;
};

Matrix factor_of(Count rows, Count columns, bool transposed, Count batch, const clfftPitch& pitch, const char* name,
                 clfftMajor major) {
  if (transposed) std::swap(rows, columns);
  Matrix stored = matrix_of(rows, columns, batch, pitch, name, major);
  if (batch == 1) stored.distance = 0;
  return transposed ? stored.transposed() : stored;
}

class Gemm : public Operator {
 public:
  explicit Gemm(const clfftGemm& gemm) {
    const Count m = size_of(gemm.m, "m"), n = size_of(gemm.n, "n"), k = size_of(gemm.k, "k");
    const Count batch = size_or_one(gemm.batch, "the batch");
    product_ = {precision_of(gemm.precision), batch,
                factor_of(m, k, gemm.transposeA != 0, gemm.sharedA != 0 ? 1 : batch, gemm.a, "A", gemm.major),
                factor_of(k, n, gemm.transposeB != 0, gemm.sharedB != 0 ? 1 : batch, gemm.b, "B", gemm.major),
                matrix_of(m, n, batch, gemm.c, "C", gemm.major)};
  }

  [[nodiscard]] const char* name() const override { return "gemm"; }
  [[nodiscard]] bool needs_double() const override { return product_.precision == Precision::f64; }

  [[nodiscard]] std::vector<Need> needs() const override {
    const Count bytes = scalar_bytes(product_.precision);
    return {{"the buffer of A", product_.a.span, bytes, Need::Use::pre_callback},
            {"the buffer of B", product_.b.span, bytes},
            {"the buffer of C", product_.c.span, bytes, Need::Use::post_callback, true, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedGemm>(product_, target);
  }

 private:
  Product product_{};
};

}  // namespace

template <>
OperatorPointer operator_of(const clfftGemm& given, const ArrayReader& /*reader*/) {
  return std::make_shared<Gemm>(given);
}

}  // namespace clfft::ops

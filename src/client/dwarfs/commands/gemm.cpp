#include "dwarfs/checks/residuals.hpp"
#include "dwarfs/numbers.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {
namespace {

// As for numpy.matmul, a vector is a row on the left and a column on the right, and its axis leaves the result.
lapack::Product product_of(const Job& job, const Matrix& a, const Matrix& b) {
  const bool transpose_a = a.is_vector() || job.has("transpose-a");
  const bool transpose_b = !b.is_vector() && job.has("transpose-b");
  const lapack::Product shape{.m = transpose_a ? a.columns() : a.rows(),
                              .n = transpose_b ? b.rows() : b.columns(),
                              .k = transpose_a ? a.rows() : a.columns(),
                              .transpose_a = transpose_a,
                              .transpose_b = transpose_b};
  if (const std::size_t inner = transpose_b ? b.columns() : b.rows(); inner != shape.k) {
    throw Error("cannot multiply {} ({}) by {} ({}): the inner sizes are {} and {}", a.name, a.dimensions(), b.name,
                b.dimensions(), shape.k, inner);
  }
  if (a.batch() > 1 && b.batch() > 1 && a.batch_axes() != b.batch_axes()) {
    throw Error("cannot multiply {} ({}) by {} ({}): the batches differ", a.name, a.dimensions(), b.name,
                b.dimensions());
  }
  return shape;
}

std::vector<std::size_t> result_shape(const Matrix& a, const Matrix& b, const lapack::Product& product) {
  std::vector<std::size_t> shape = (a.batch() >= b.batch() ? a : b).batch_axes();
  const std::size_t batch_rank = std::max(a.batch_axes().size(), b.batch_axes().size());
  shape.insert(shape.begin(), batch_rank - shape.size(), 1);
  if (!a.is_vector()) shape.push_back(product.m);
  if (!b.is_vector() || shape.empty()) shape.push_back(product.n);
  return shape;
}

template <class Real>
void multiply(Job& job, const Matrix& left, const Matrix& right) {
  const lapack::Product product = product_of(job, left, right);
  const std::vector<std::size_t> shape = result_shape(left, right, product);
  const std::size_t batch = std::max(left.batch(), right.batch());
  const auto alpha = static_cast<Real>(job.flags()["alpha"].as<double>());
  if (!std::isfinite(alpha)) throw Error("--alpha must be finite in the precision of the work");
  job.announce(fmt::format("Product of {} and {}", left.dimensions(), right.dimensions()), real_type<Real>, shape);
  const char* const finite_for = job.has("verify") ? "--verify" : nullptr;
  const std::vector<Real> a = values_of<Real>(left, finite_for);
  const std::vector<Real> b = values_of<Real>(right, finite_for);
  std::vector<Real> c;

  auto gemm = blank<clfftGemm>();
  gemm.precision = precision_of<Real>;
  gemm.transposeA = product.transpose_a ? CL_TRUE : CL_FALSE;
  gemm.transposeB = product.transpose_b ? CL_TRUE : CL_FALSE;
  gemm.m = product.m;
  gemm.n = product.n;
  gemm.k = product.k;
  gemm.batch = batch;
  gemm.sharedA = left.batch() < batch ? CL_TRUE : CL_FALSE;
  gemm.sharedB = right.batch() < batch ? CL_TRUE : CL_FALSE;
  Pipeline pipeline(job.session());
  pipeline
      .add(clfftCreateGemmPlan, gemm,
           {pipeline.input(a), pipeline.input(b), pipeline.output(c, checked_product(shape))})
      .set_alpha(alpha);
  job.explain(pipeline);
  pipeline.run();

  const auto a_of = [&](std::size_t item) { return part(a, item % left.batch(), left.batch()); };
  const auto b_of = [&](std::size_t item) { return part(b, item % right.batch(), right.batch()); };
  if (job.has("verify")) {
    const double ratio = worst_of(batch, [&](std::size_t item) {
      return product_ratio(product, alpha, {a_of(item), left.rows()}, {b_of(item), right.rows()},
                           {part(c, item, batch), product.m}, roundoff_of<Real>);
    });
    job.report().judge("product", "max |C - CBLAS's| / (k eps |A| |B|)", ratio, 1);
  }
  warn_of_overflow(job, c, {&a, &b});
  job.save({NpyArray::of(shape, c)});

  const auto by_cblas = [&] {
    for (std::size_t item = 0; item < batch; ++item) {
      lapack::gemm<Real>(product, alpha, a_of(item).data(), b_of(item).data(), 0, &c[item * product.m * product.n]);
    }
  };
  job.profile(pipeline, {.work = 2 * static_cast<double>(c.size()) * static_cast<double>(product.k),
                         .reference = lapack::description(),
                         .run_reference = by_cblas});
}

const Registered<Command> gemm_command({
    .name = "gemm",
    .arguments = "A B -o C.npy",
    .summary = "Multiplies matrices",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("transpose-a", "use the transpose of A");
          add("transpose-b", "use the transpose of B");
          add("alpha", po::value<double>()->default_value(1)->value_name("X"), "scale the product");
        },
    .run =
        [](Job& job) {
          const std::vector<Matrix> inputs = inputs_or_noise(job, {"A", "B"});
          in_precision(job, inputs, [&]<class Real>(Real) { multiply<Real>(job, inputs[0], inputs[1]); });
        },
    .reads_tables = true,
    .place = 10,
});

}  // namespace
}  // namespace clfft::client::dwarfs

#include "command_line/table_flags.hpp"
#include "dwarfs/numbers.hpp"
#include "dwarfs/sparse_inputs.hpp"
#include "plans/sparse_plans.hpp"
#include "problems/noise.hpp"
#include "references/sparse_checks.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {
namespace {

struct Inputs {
  SparseFile a;
  std::string name;
  std::vector<Matrix> vectors;  // x, and then any y.
};

// A row or a column will do.
Matrix read_vector(Job& job, const std::string& path, std::size_t length, const std::string& counted) {
  Matrix vector = job.read(path, Purpose::right_hand_side);
  if (vector.batch() > 1 || std::min(vector.rows(), vector.columns()) > 1) {
    throw Error("{}: it is {}, and a vector is needed", path, vector.dimensions());
  }
  const std::size_t actual = vector.rows() * vector.columns();
  if (actual != length) throw Error("{}: its length is {}, and there are {} {}", path, actual, length, counted);
  return vector;
}

Inputs inputs_of(Job& job) {
  const std::vector<std::string> paths = job.files({"A", "X"});
  Inputs inputs;
  if (paths.empty()) {
    inputs = {{laplacian(grid_side(job), 2)}, "the generated A", {}};
    const std::size_t length = inputs.a.content.columns;
    inputs.vectors.push_back({NpyArray::of({length}, noise<float>(0, length)), "the generated X"});
  } else {
    const auto choice = job.has("matrix") ? std::optional(count_of(job.flags(), "matrix")) : std::nullopt;
    inputs = {read_with_notes(
                  job, [&] { return read_sparse_matrix(paths[0], choice, table_options(job.flags(), paths[0])); }),
              paths[0],
              {}};
    inputs.vectors.push_back(read_vector(job, paths[1], inputs.a.content.columns, "columns in " + inputs.name));
  }
  if (job.has("add")) {
    inputs.vectors.push_back(
        read_vector(job, text_of(job.flags(), "add"), inputs.a.content.rows(), "rows in " + inputs.name));
  }
  return inputs;
}

template <class Real>
Real factor_of(const Job& job, const std::string& flag) {
  const auto factor = static_cast<Real>(job.has(flag) ? job.flags()[flag].as<double>() : 1);
  if (!std::isfinite(factor)) throw Error("--{} must be finite in the precision of the work", flag);
  return factor;
}

template <class Real>
std::vector<Real> entries_of(const Inputs& inputs, const char* finite_for) {
  const Sparse& a = inputs.a.content;
  const auto position = [&](std::size_t entry) {
    const auto row = std::ranges::upper_bound(a.offsets, entry) - a.offsets.begin() - 1;
    return fmt::format("row {}, column {} (counted from 0)", row, a.indices[entry]);
  };
  return values_of<Real>({NpyArray::of({a.entries()}, a.values), inputs.name}, finite_for, position);
}

template <class Real>
void multiply(Job& job, const Inputs& inputs) {
  const Sparse& a = inputs.a.content;
  job.announce(fmt::format("Product of {} x {} with {} entries and a vector", a.rows(), a.columns, a.entries()),
               real_type<Real>, {a.rows()});
  const char* const finite_for = job.has("verify") ? "--verify" : nullptr;
  std::vector<Real> values = entries_of<Real>(inputs, finite_for);
  if (values.empty()) values = {0};  // OpenCL has no empty buffers.
  const std::vector<Real> x = values_of<Real>(inputs.vectors[0], finite_for);
  const std::vector<Real> y = job.has("add") ? values_of<Real>(inputs.vectors[1], finite_for) : std::vector<Real>{};
  const SparseProduct<Real> product{
      &a, values, x, y, factor_of<Real>(job, "alpha"), y.empty() ? 0 : factor_of<Real>(job, "beta")};
  std::vector<Real> result;

  Pipeline pipeline(job.session());
  OperatorPlan& plan = pipeline.add(clfftCreateSpmvPlan, spmv_of(a, precision_of<Real>),
                                    {pipeline.input(values), pipeline.input(x),
                                     y.empty() ? pipeline.output(result, a.rows()) : pipeline.in_place(y, result)});
  plan.set_alpha(product.alpha);
  plan.set_beta(product.beta);
  job.explain(pipeline);
  pipeline.run();

  if (job.has("verify")) {
    job.report().judge("product", "max |y - the loop's| / ((k + 2) eps |A| |x|)",
                       product.error_of(result, true) / (2 * roundoff_of<Real>), 1);
  }
  warn_of_overflow(job, result, {&values, &x, &y});
  job.save({NpyArray::of({a.rows()}, result)});
  job.profile(pipeline, {.work = 2 * static_cast<double>(a.entries()),
                         .reference = "a loop in long double on the host",
                         .run_reference = [&] { product.compute(result); }});
}

void run_spmv(Job& job) {
  if (job.has("beta") && !job.has("add")) throw Error("--beta scales the vector of --add, which is not given");
  if (job.has("matrix") && job.has("size")) throw Error("--matrix chooses from a file, and does not go with --size");
  const Inputs inputs = inputs_of(job);
  if (needs_double(job, inputs.vectors) || (inputs.a.wants_double && !job.has("single"))) {
    return multiply<double>(job, inputs);
  }
  warn_of_underflow(job, {NpyArray::of({inputs.a.content.entries()}, inputs.a.content.values), inputs.name});
  for (const Matrix& vector : inputs.vectors) warn_of_underflow(job, vector);
  return multiply<float>(job, inputs);
}

const Registered<Command> spmv_command({
    .name = "spmv",
    .arguments = "A.mtx X.npy -o Y.npy",
    .summary = "Multiplies a sparse matrix by a vector",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("alpha", po::value<double>()->value_name("X"), "scale the product");
          add("add", text_value("FILE"), "add this vector");
          add("beta", po::value<double>()->value_name("X"), "scale the vector that is added");
          add("matrix", count_value(), "which matrix of a classic file, from 0");
        },
    .run = run_spmv,
    .file = "an input: Matrix Market, the classic CSR format, .npy or rows of numbers",
    .output = "write the product: .npy, .mtx, .csv, .tsv or .txt",
    .size = "generate the Laplacian of an N x N grid in place of the files",
    .reads_tables = true,
    .place = 70,
});

}  // namespace
}  // namespace clfft::client::dwarfs

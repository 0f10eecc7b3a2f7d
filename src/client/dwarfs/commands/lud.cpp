#include <algorithm>

#include "dwarfs/checks/definitions.hpp"
#include "dwarfs/checks/residuals.hpp"
#include "dwarfs/numbers.hpp"
#include "dwarfs/pivots.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {
namespace {

// The columns of B. A vector, or a single row, is one right-hand side for each matrix.
std::size_t sides_of(const Matrix& a, const Matrix& b) {
  require_square(a, "--solve");
  if (b.rows() == a.rows() && b.batch() == a.batch()) return b.columns();
  if (b.array.shape.back() == a.rows() && b.batch() * b.rows() == a.batch()) return 1;
  throw Error("cannot solve with {} ({}) for {} ({}): B needs {} rows for each matrix of A", a.name, a.dimensions(),
              b.name, b.dimensions(), a.rows());
}

template <class Real>
class Decomposition {
 public:
  // `inputs` is A and perhaps B.
  Decomposition(Job& job, std::span<const Matrix> inputs)
      : job_(&job),
        matrix_(&inputs.front()),
        rows_(matrix_->rows()),
        columns_(matrix_->columns()),
        batch_(matrix_->batch()),
        sides_(inputs.size() > 1 ? sides_of(inputs[0], inputs[1]) : 0),
        result_shape_(inputs.back().array.shape),
        pivots_shape_(matrix_->batch_axes()),
        a_(values_of<Real>(*matrix_, "an LU decomposition")),
        b_(sides_ > 0 ? values_of<Real>(inputs[1], "--solve") : std::vector<Real>{}),
        pipeline_(job.session()) {
    pivots_shape_.push_back(std::min(rows_, columns_));
  }

  void run() {
    job_->announce("LU decomposition of " + matrix_->dimensions(), real_type<Real>, result_shape_);
    if (job_->has("pivots")) require_storable(text_of(job_->flags(), "pivots"), {'i', sizeof(cl_int)}, pivots_shape_);
    plan();
    job_->explain(pipeline_);
    pipeline_.run();
    require_regular(*job_, matrix_->name, status_);
    if (is_square()) describe();
    if (job_->has("verify")) verify();
    const std::vector<Real>& result = sides_ > 0 ? x_ : factors_;
    warn_of_overflow(*job_, result, {});
    job_->save({NpyArray::of(result_shape_, result)});
    job_->save({NpyArray::of(pivots_shape_, pivots_)}, "pivots");
    profile();
  }

 private:
  [[nodiscard]] bool is_square() const { return rows_ == columns_; }
  [[nodiscard]] Dense item(const std::vector<Real>& values, std::size_t index) const {
    return {part(values, index, batch_), rows_};
  }

  void plan() {
    auto lu = blank<clfftLu>();
    lu.precision = precision_of<Real>;
    lu.noPivoting = job_->has("no-pivot") ? CL_TRUE : CL_FALSE;
    lu.rows = rows_;
    lu.columns = columns_;
    lu.batch = batch_;
    Buffers buffers{pipeline_.in_place(a_, factors_), pipeline_.output(pivots_, checked_product(pivots_shape_)),
                    pipeline_.output(status_, batch_)};
    if (is_square()) buffers.push_back(pipeline_.output(determinants_, 2 * batch_));
    pipeline_.add(clfftCreateLuPlan, lu, buffers);
    if (sides_ == 0) return;

    auto solve = blank<clfftSolve>();
    solve.precision = precision_of<Real>;
    solve.order = rows_;
    solve.columns = sides_;
    solve.batch = batch_;
    pipeline_.add(clfftCreateSolvePlan, solve, {buffers[0], buffers[1], pipeline_.in_place(b_, x_)});
  }

  void describe() const {
    Json all = Json::array();
    double least = 1;
    for (std::size_t i = 0; i < batch_; ++i) {
      all.push_back({{"sign", static_cast<int>(determinants_[2 * i] > 0) - static_cast<int>(determinants_[2 * i] < 0)},
                     {"log_abs", determinants_[2 * i + 1]}});
      least = std::min(least, reciprocal_condition(item(a_, i), item(factors_, i)));
    }
    job_->report().say(fmt::format("Determinant{}: sign {:+}, ln |det| = {}", batch_ > 1 ? " of the first matrix" : "",
                                   determinants_[0], determinants_[1]),
                       {{"determinants", all}});
    report_condition(*job_, least, roundoff_of<Real>);
  }

  void verify() const {
    constexpr double roundoff = roundoff_of<Real>;
    const auto judge = [&](const char* name, const char* formula, const std::function<double(std::size_t)>& ratio) {
      job_->report().judge(name, formula, worst_of(batch_, ratio), residual_limit);
    };
    judge("factors", "|P A - L U| / (n |A| eps)", [&](std::size_t i) {
      return factors_ratio(item(a_, i), item(factors_, i), part(pivots_, i, batch_), roundoff);
    });
    if (!is_square()) return;
    judge("determinant", "error of its logarithm / bound", [&](std::size_t i) {
      return determinant_ratio({determinants_[2 * i], determinants_[2 * i + 1]}, item(a_, i), item(factors_, i),
                               part(pivots_, i, batch_), roundoff);
    });
    if (sides_ == 0) return;
    judge("solution", "|B - A X| / (n |A| |X| eps)",
          [&](std::size_t i) { return solution_ratio(item(a_, i), item(x_, i), item(b_, i), roundoff); });
  }

  [[nodiscard]] double flops() const {
    const auto less = static_cast<double>(std::min(rows_, columns_));
    const auto more = static_cast<double>(std::max(rows_, columns_));
    return static_cast<double>(batch_) * less * less * (more - less / 3 + 2 * static_cast<double>(sides_));
  }

  void profile() {
    std::vector<Real> a, b;
    std::vector<int> pivots(pivots_shape_.back());
    const auto restore = [&] {
      a = transposed<Real>(a_, rows_, columns_);
      b = sides_ > 0 ? transposed<Real>(b_, rows_, sides_) : b_;
    };
    const auto by_lapack = [&] {
      for (std::size_t i = 0; i < batch_; ++i) {
        Real* const factors = &a[i * rows_ * columns_];
        lapack::getrf(rows_, columns_, factors, pivots.data());
        if (sides_ > 0) lapack::getrs(rows_, sides_, factors, pivots.data(), &b[i * rows_ * sides_]);
      }
    };
    job_->profile(
        pipeline_,
        {.work = flops(), .reference = lapack::description(), .run_reference = by_lapack, .restore = restore});
  }

  Job* job_;
  const Matrix* matrix_;
  std::size_t rows_;
  std::size_t columns_;
  std::size_t batch_;
  std::size_t sides_;
  std::vector<std::size_t> result_shape_;
  std::vector<std::size_t> pivots_shape_;
  std::vector<Real> a_;
  std::vector<Real> b_;
  std::vector<Real> factors_;
  std::vector<Real> x_;
  std::vector<Real> determinants_;
  std::vector<cl_int> pivots_;
  std::vector<cl_int> status_;
  Pipeline pipeline_;
};

void run_lud(Job& job) {
  job.require_distinct("pivots", "output");
  std::vector<Matrix> inputs = input_or_regular_matrix(job, !job.has("no-pivot"));
  if (job.has("solve")) inputs.push_back(job.read(text_of(job.flags(), "solve"), Purpose::right_hand_side));
  in_precision(job, inputs, [&]<class Real>(Real) { Decomposition<Real>(job, inputs).run(); });
}

const Registered<Command> lud_command({
    .name = "lud",
    .arguments = "A [--solve B] -o OUT.npy",
    .summary = "Factors P A = L U, and solves A X = B",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("solve", text_value("B"), "write the solution X in place of the factors");
          add("no-pivot", "exchange no rows");
          add("pivots", text_value("FILE"), "write the row that each step exchanged with");
        },
    .run = run_lud,
    .reads_tables = true,
    .place = 40,
});

}  // namespace
}  // namespace clfft::client::dwarfs

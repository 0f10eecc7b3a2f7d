#include "dwarfs/checks/residuals.hpp"
#include "dwarfs/numbers.hpp"
#include "dwarfs/pivots.hpp"
#include "dwarfs/resumable.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client::dwarfs {
namespace {

template <class Real>
class Inversion {
 public:
  Inversion(Job& job, const Matrix& matrix)
      : job_(&job),
        matrix_(&matrix),
        order_(matrix.rows()),
        batch_(matrix.batch()),
        repeats_(positive_count(job.flags(), "repeat")),
        steps_((order_ + CLFFT_INVERSE_STEP_COLUMNS - 1) / CLFFT_INVERSE_STEP_COLUMNS),
        a_(values_of<Real>(matrix, "an inverse")),
        x_(a_),
        pivots_(batch_ * order_),
        status_(batch_, CLFFT_NO_ZERO_PIVOT),
        last_input_(repeats_ > 1 ? a_.size() : 0),
        pipeline_(job.session()) {}

  void run() {
    job_->announce(
        fmt::format("Inverse of {}{}", matrix_->dimensions(), repeats_ > 1 ? fmt::format(", {} times", repeats_) : ""),
        real_type<Real>, matrix_->array.shape);
    const std::string task =
        fmt::format("inverse f{} {} {} {} {}", 8 * sizeof(Real), order_, batch_, repeats_, CLFFT_INVERSE_STEP_COLUMNS);
    Resumable work(*job_, {task, as_text(bytes_of(a_))}, checked_product(steps_, repeats_),
                   {bytes_of(x_), bytes_of(pivots_), bytes_of(status_), bytes_of(reciprocal_), bytes_of(last_input_)});
    invert(work);
    if (!regular()) work.forget();
    require_regular(*job_, matrix_->name, status_);
    report_condition(*job_, reciprocal_[0], roundoff_of<Real>);
    if (job_->has("verify")) verify();
    warn_of_overflow(*job_, x_, {});
    job_->save({NpyArray::of(matrix_->array.shape, x_)});
    work.forget();

    const auto order = static_cast<double>(order_);
    std::vector<Real> a;
    std::vector<int> pivots(order_);
    const auto by_lapack = [&] {
      for (std::size_t i = 0; i < batch_; ++i) {
        lapack::getrf(order_, order_, &a[i * order_ * order_], pivots.data());
        lapack::getri(order_, &a[i * order_ * order_], pivots.data());
      }
    };
    job_->profile(pipeline_, {.work = 2 * order * order * static_cast<double>(batch_ * order_),
                              .reference = lapack::description(),
                              .run_reference = by_lapack,
                              .restore = [&] { a = a_; }});
  }

 private:
  [[nodiscard]] Dense item(const std::vector<Real>& values, std::size_t index) const {
    return {part(values, index, batch_), order_};
  }
  [[nodiscard]] bool regular() const {
    return std::ranges::all_of(status_, [](cl_int column) { return column == CLFFT_NO_ZERO_PIVOT; });
  }

  void invert(Resumable& work) {
    auto inverse = blank<clfftInverse>();
    inverse.precision = precision_of<Real>;
    inverse.order = order_;
    inverse.batch = batch_;
    const Buffers buffers{pipeline_.in_place(a_, x_), pipeline_.output(pivots_, pivots_.size()),
                          pipeline_.output(status_, batch_)};
    const OperatorPlan& plan = pipeline_.add(clfftCreateInversePlan, inverse, buffers);
    job_->explain(pipeline_);
    const Session& session = job_->session();
    session.write(buffers[0], x_);
    session.write(buffers[1], pivots_);
    session.write(buffers[2], status_);

    const auto take = [&](std::size_t step) {
      plan.enqueue(step % steps_, 1);
      if ((step + 1) % steps_ != 0) return true;
      std::ranges::copy(session.read<cl_int>(buffers[2]), status_.begin());
      if (regular()) conclude((step + 1) / steps_);
      return regular();
    };
    work.run("Inverting", take, [&] { pipeline_.download(); });
  }

  // The first inverse gives the condition number exactly, and the last but one is what the last is checked against.
  void conclude(std::size_t inversions) {
    if (inversions != 1 && inversions + 1 != repeats_) return;
    pipeline_.download();
    if (inversions + 1 == repeats_) std::ranges::copy(x_, last_input_.begin());
    if (inversions != 1) return;
    double condition = 0;
    for (std::size_t i = 0; i < batch_; ++i) condition = worse(condition, item(a_, i).norm1() * item(x_, i).norm1());
    reciprocal_[0] = std::isnan(condition) ? 0 : 1 / condition;
  }

  void verify() const {
    const double ratio = worst_of(batch_, [&](std::size_t i) {
      return inverse_ratio(item(repeats_ > 1 ? last_input_ : a_, i), item(x_, i), roundoff_of<Real>);
    });
    job_->report().judge("inverse", "|I - X A| / (n |A| |X| eps)", ratio, residual_limit);
  }

  // The inverse of the transpose is the transpose of the inverse, so the major order does not matter.
  Job* job_;
  const Matrix* matrix_;
  std::size_t order_;
  std::size_t batch_;
  std::size_t repeats_;
  std::size_t steps_;  // Of one inversion.
  std::vector<Real> a_;
  std::vector<Real> x_;
  std::vector<cl_int> pivots_;
  std::vector<cl_int> status_;
  std::vector<double> reciprocal_ = std::vector<double>(1);
  std::vector<Real> last_input_;
  Pipeline pipeline_;
};

void run_inverse(Job& job) {
  const std::vector<Matrix> inputs = input_or_regular_matrix(job, true);
  require_square(inputs[0], "an inverse");
  in_precision(job, inputs, [&]<class Real>(Real) { Inversion<Real>(job, inputs[0]).run(); });
}

const Registered<Command> inverse_command({
    .name = "inverse",
    .arguments = "A [--checkpoint FILE] -o X.npy",
    .summary = "Inverts a matrix, and can resume",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("repeat", count_value(1)->value_name("K"), "invert K times, each result being the next input");
          Resumable::add_options(add);
        },
    .run = run_inverse,
    .reads_tables = true,
    .place = 50,
});

}  // namespace
}  // namespace clfft::client::dwarfs

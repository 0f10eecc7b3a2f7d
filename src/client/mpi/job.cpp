#include "mpi/job.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "mpi/fftw_slabs.hpp"
#include "mpi/parts.hpp"
#include "references/reference.hpp"
#include "system/error.hpp"
#include "system/timing.hpp"

namespace clfft::client::mpi {
namespace {

double reduced(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

template <class Work>
double seconds_of_slowest(const Work& work) {
  MPI_Barrier(MPI_COMM_WORLD);
  return reduced(seconds_of(work), MPI_MAX);
}

int allowed_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) throw Error("the rank's cores cannot be counted");
  return CPU_COUNT(&allowed);
#else
  return static_cast<int>(host_threads());
#endif
}

// The cores that the rank is bound to, or its share of the host's if that is less. FFTW needs the same on all ranks.
unsigned cores_of_a_rank() {
  MPI_Comm host = MPI_COMM_NULL;
  int neighbours = 1;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &neighbours);
  MPI_Comm_free(&host);
  const int share = std::clamp(static_cast<int>(host_threads()) / neighbours, 1, allowed_cores());
  return static_cast<unsigned>(reduced(share, MPI_MIN));
}

// The plan with its buffers. Only destroy() frees the plan: that is collective, so a rank that unwinds must not.
template <class Real>
class Distributed {
 public:
  Distributed(const Session& session, const Job& job) : session_(session) {
    check_distributed(clfftMpiCreatePlan(MPI_COMM_WORLD, &plan_, &job.descriptor));
    input_ = allocate(CLFFT_INPUT);
    output_ = job.descriptor.location == CLFFT_INPLACE ? input_ : allocate(CLFFT_OUTPUT);
    check_distributed(clfftMpiBakePlan(MPI_COMM_WORLD, plan_, session.queue()));
    values_.resize(input_.bytes / sizeof(Real));
    fill_input(job.problem, part(CLFFT_INPUT), values_.data());
    session.poison(output_);
    operands_ = {
        sizeof operands_, job.problem.backward() ? CLFFT_BACKWARD : CLFFT_FORWARD, {input_(), 0}, {output_(), 0}, {}};
  }

  void destroy() { check_distributed(clfftMpiDestroyPlan(MPI_COMM_WORLD, &plan_)); }

  [[nodiscard]] clfftMpiPart part(clfftSide side) const {
    clfftMpiPart part{};
    part.size = sizeof part;
    check_distributed(clfftMpiGetPart(plan_, side, world_rank(), &part));
    return part;
  }

  [[nodiscard]] std::string description() const {
    std::array<char, 1024> text{};
    check_distributed(clfftMpiGetPlanDescription(plan_, text.size(), text.data(), nullptr));
    return text.data();
  }

  void load() const { session_.write(input_, values_); }
  [[nodiscard]] std::vector<Real> result() const { return session_.read<Real>(output_); }

  void transform() const { check_distributed(clfftMpiTransform(MPI_COMM_WORLD, plan_, session_.queue(), &operands_)); }

  [[nodiscard]] clfftMpiTimes profile() const {
    clfftMpiTimes times{};
    times.size = sizeof times;
    check_distributed(clfftMpiProfileTransform(MPI_COMM_WORLD, plan_, session_.queue(), &operands_, &times));
    return times;
  }

 private:
  [[nodiscard]] Buffer allocate(clfftSide side) const {
    return session_.allocate(std::max<std::size_t>(part(side).bytes, sizeof(Real)));
  }

  const Session& session_;
  clfftMpiPlan plan_ = nullptr;
  Buffer input_, output_;
  std::vector<Real> values_;
  clfftMpiOperands operands_{};
};

// FFTW-MPI's result in the next higher precision, for the box of `part`, packed.
template <class Wide>
std::vector<Wide> expected_in(const Problem& problem, const clfftMpiPart& part) {
  const FftwSlabs<Wide> fftw(problem, CLFFT_MPI_NATURAL, true, {.threads = cores_of_a_rank()});
  fill_input(problem, fftw.part(CLFFT_INPUT), fftw.input());
  fftw.execute();
  const std::size_t width = scalars_per_element(problem, CLFFT_OUTPUT);
  std::vector<Wide> expected(width * part.count[0] * part.count[1] * part.count[2]);
  redistribute(fftw.part(CLFFT_OUTPUT), fftw.output(), part, expected.data(), width * sizeof(Wide));
  return expected;
}

// The relative L2 error of the whole array.
template <class Real>
double error_of(const Problem& problem, const Distributed<Real>& ours) {
  const clfftMpiPart part = ours.part(CLFFT_OUTPUT);
  const std::vector<Wider<Real>> expected = expected_in<Wider<Real>>(problem, part);
  const std::vector<Real> actual = ours.result();
  const std::size_t width = scalars_per_element(problem, CLFFT_OUTPUT);
  double difference = 0, norm = 0;
  auto wanted = expected.begin();
  for_each_element(part, [&](const Index& /*index*/, std::size_t offset) {
    for (std::size_t i = 0; i < width; ++i, ++wanted) {
      const Wider<Real> off = actual[offset * width + i] - *wanted;
      difference += static_cast<double>(off * off);
      norm += static_cast<double>(*wanted * *wanted);
    }
  });
  difference = reduced(difference, MPI_SUM);
  return std::sqrt(difference / reduced(norm, MPI_SUM));
}

// The two libraries take turns, each time on fresh input.
template <class Real>
Timing timing_of(const Job& job, const Distributed<Real>& ours) {
  Timing timing{.fftw_threads = cores_of_a_rank()};
  FftwSlabs<Real> fftw(job.problem, job.descriptor.order, job.descriptor.location == CLFFT_INPLACE,
                       {.threads = timing.fftw_threads, .measure = true});
  const auto mean = [](double seconds) { return reduced(seconds, MPI_SUM) / world_size(); };

  std::map<std::string_view, std::vector<double>> samples;
  for (std::size_t repeat = 0; repeat < job.repeats; ++repeat) {
    ours.load();
    samples["whole"].push_back(seconds_of_slowest([&] { ours.transform(); }));
    fill_input(job.problem, fftw.part(CLFFT_INPUT), fftw.input());
    double all = 0, in_mpi = 0;
    samples["fftw"].push_back(seconds_of_slowest([&] { all = seconds_of([&] { in_mpi = fftw.execute(); }); }));
    samples["fftw computing"].push_back(mean(all - in_mpi));
    samples["fftw exchange"].push_back(mean(in_mpi));
    ours.load();
    const clfftMpiTimes times = ours.profile();
    samples["computing"].push_back(mean(times.computing));
    samples["staging"].push_back(mean(times.staging));
    samples["exchange"].push_back(mean(times.exchange));
  }
  timing.whole = median(samples["whole"]);
  timing.computing = median(samples["computing"]);
  timing.staging = median(samples["staging"]);
  timing.exchange = median(samples["exchange"]);
  timing.fftw_whole = median(samples["fftw"]);
  timing.fftw_computing = median(samples["fftw computing"]);
  timing.fftw_exchange = median(samples["fftw exchange"]);
  return timing;
}

}  // namespace

void check_distributed(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Error("{}: {}", clfftGetStatusName(status), clfftMpiGetLastMessage());
}

clfftMpiProblem descriptor_of(const Problem& problem) {
  clfftMpiProblem descriptor{};
  descriptor.size = sizeof descriptor;
  descriptor.axisCount = static_cast<cl_uint>(problem.lengths.size());
  std::ranges::copy(problem.lengths, descriptor.lengths);
  if (problem.kind != Kind::c2c)
    descriptor.kind = problem.backward() ? CLFFT_MPI_REAL_BACKWARD : CLFFT_MPI_REAL_FORWARD;
  descriptor.precision = problem.is_double ? CLFFT_DOUBLE : CLFFT_SINGLE;
  descriptor.location = CLFFT_INPLACE;
  descriptor.backwardScale = 1;
  return descriptor;
}

Outcome run_job(const Session& session, const Job& job) {
  return with_precision(job.problem, [&]<class Real>(Real) {
    Distributed<Real> ours(session, job);
    ours.load();
    ours.transform();
    Outcome outcome{error_of(job.problem, ours), ours.description(), {}};
    if (job.repeats > 0) outcome.timing = timing_of(job, ours);
    ours.destroy();
    return outcome;
  });
}

}  // namespace clfft::client::mpi

#include "mpi/fftw_slabs.hpp"

#include <fftw3-mpi.h>

#include <algorithm>
#include <new>
#include <span>
#include <utility>

#include "mpi/parts.hpp"
#include "references/fftw_names.hpp"
#include "system/error.hpp"
#include "system/timing.hpp"

namespace clfft::client::mpi {
namespace {

double seconds_in_mpi = 0;

template <class Call, class... Args>
int timed(Call call, Args... args) {
  int code = MPI_SUCCESS;
  seconds_in_mpi += seconds_of([&] { code = call(args...); });
  return code;
}

struct Slab {
  std::ptrdiff_t count = 0, first = 0;
};

// `order` lists the axes from the fastest in memory to the slowest.
clfftMpiPart part_of(const std::vector<std::size_t>& extents, const std::vector<std::size_t>& order, std::size_t cut,
                     Slab slab) {
  clfftMpiPart part{};
  std::ranges::fill(part.count, 1);
  std::ranges::copy(extents, part.count);
  part.first[cut] = static_cast<cl_ulong>(slab.first);
  part.count[cut] = static_cast<cl_ulong>(slab.count);
  cl_ulong stride = 1;
  for (const std::size_t axis : order) part.strides[axis] = std::exchange(stride, stride * part.count[axis]);
  return part;
}

template <class Real>
std::shared_ptr<Real> allocate_bins(std::ptrdiff_t count) {
  Real* const scalars = FFTW(alloc_real)(2 * static_cast<std::size_t>(std::max<std::ptrdiff_t>(count, 1)));
  if (scalars == nullptr) throw std::bad_alloc();
  return {scalars, FFTW(free)};
}

template <class Real, class RawPlan>
std::shared_ptr<void> owned(RawPlan plan) {
  if (plan == nullptr) throw Error("FFTW-MPI has no plan for this transform, so it cannot be checked");
  return {plan, FFTW(destroy_plan)};
}

// Slowest first. FFTW-MPI drops the complex axes of length 1 when it plans, but not when it says what each rank holds.
// So it is never told of them.
std::vector<std::size_t> kept_axes(const Problem& problem) {
  std::vector<std::size_t> kept;
  for (std::size_t axis = problem.lengths.size(); axis-- > 0;)
    if (problem.lengths[axis] > 1 || (axis == 0 && (problem.kind != Kind::c2c || kept.empty()))) kept.push_back(axis);
  return kept;
}

template <class Real>
auto as_complex(Real* scalars) {
  return reinterpret_cast<decltype(FFTW(alloc_complex)(0))>(scalars);
}

int sign_of(const Problem& problem) { return problem.inverse ? FFTW_BACKWARD : FFTW_FORWARD; }

template <class Real>
std::shared_ptr<void> plan_alone(const Problem& problem, int length, Real* in, Real* out, unsigned flags) {
  if (problem.kind == Kind::r2c) return owned<Real>(FFTW(plan_dft_r2c_1d)(length, in, as_complex(out), flags));
  if (problem.kind == Kind::c2r) return owned<Real>(FFTW(plan_dft_c2r_1d)(length, as_complex(in), out, flags));
  return owned<Real>(FFTW(plan_dft_1d)(length, as_complex(in), as_complex(out), sign_of(problem), flags));
}

template <class Real>
std::shared_ptr<void> plan_together(const Problem& problem, const std::vector<std::ptrdiff_t>& n, Real* in, Real* out,
                                    unsigned flags) {
  const auto rank = static_cast<int>(n.size());
  if (problem.kind == Kind::r2c)
    return owned<Real>(FFTW(mpi_plan_dft_r2c)(rank, n.data(), in, as_complex(out), MPI_COMM_WORLD, flags));
  if (problem.kind == Kind::c2r)
    return owned<Real>(FFTW(mpi_plan_dft_c2r)(rank, n.data(), as_complex(in), out, MPI_COMM_WORLD, flags));
  return owned<Real>(
      FFTW(mpi_plan_dft)(rank, n.data(), as_complex(in), as_complex(out), MPI_COMM_WORLD, sign_of(problem), flags));
}

}  // namespace

template <class Real>
FftwSlabs<Real>::FftwSlabs(const Problem& problem, clfftMpiOrder order, bool in_place, const FftwOptions& options) {
  if (FFTW(init_threads)() == 0) throw Error("FFTW cannot start its threads");
  FFTW(mpi_init)();
  FFTW(plan_with_nthreads)(static_cast<int>(options.threads));

  std::vector<std::size_t> extents = problem.lengths;
  if (problem.kind != Kind::c2c) extents[0] = extents[0] / 2 + 1;
  // An array with one axis left has no slabs, and rank 0 transforms it alone.
  const std::vector<std::size_t> kept = kept_axes(problem);
  std::vector<std::ptrdiff_t> n, bins;
  for (const std::size_t axis : kept) {
    n.push_back(static_cast<std::ptrdiff_t>(problem.lengths[axis]));
    bins.push_back(static_cast<std::ptrdiff_t>(extents[axis]));
  }
  const auto rank = static_cast<int>(kept.size());
  Slab natural{.count = world_rank() == 0 ? bins[0] : 0}, transposed;
  const std::ptrdiff_t room =
      rank == 1 ? natural.count
                : FFTW(mpi_local_size_transposed)(rank, bins.data(), MPI_COMM_WORLD, &natural.count, &natural.first,
                                                  &transposed.count, &transposed.first);
  input_ = allocate_bins<Real>(room);
  output_ = in_place ? input_ : allocate_bins<Real>(room);

  std::vector<std::size_t> axes{0, 1, 2};
  axes.resize(extents.size());
  in_part_ = out_part_ = part_of(extents, axes, kept[0], natural);
  if (problem.kind != Kind::c2c) {
    clfftMpiPart& real = problem.kind == Kind::r2c ? in_part_ : out_part_;
    if (real.count[0] > 0) real.count[0] = problem.lengths[0];
    for (cl_ulong& stride : std::span(real.strides).subspan(1)) stride *= 2;
  }
  unsigned flags = options.measure ? FFTW_MEASURE : FFTW_ESTIMATE;
  if (order != CLFFT_MPI_NATURAL && rank > 1) {
    std::swap(axes[kept[0]], axes[kept[1]]);
    (order == CLFFT_MPI_TRANSPOSED_IN ? in_part_ : out_part_) = part_of(extents, axes, kept[1], transposed);
    flags |= order == CLFFT_MPI_TRANSPOSED_IN ? FFTW_MPI_TRANSPOSED_IN : FFTW_MPI_TRANSPOSED_OUT;
  }

  if (rank == 1) {
    std::fill_n(input(), 2, 0);
    plan_ = plan_alone(problem, room > 0 ? static_cast<int>(n[0]) : 1, input(), output(), flags);
  } else {
    plan_ = plan_together(problem, n, input(), output(), flags);
  }
}

template <class Real>
double FftwSlabs<Real>::execute() const {
  using RawPlan = decltype(FFTW(plan_dft_1d)(0, nullptr, nullptr, 0, 0));
  seconds_in_mpi = 0;
  FFTW(execute)(static_cast<RawPlan>(plan_.get()));
  return seconds_in_mpi;
}

template class FftwSlabs<float>;
template class FftwSlabs<double>;
template class FftwSlabs<long double>;

}  // namespace clfft::client::mpi

// FFTW has no profile, but MPI lets a program stand between it and the three calls with which it moves data.
using clfft::client::mpi::timed;

int MPI_Alltoall(const void* sendbuf, int sendcount, MPI_Datatype sendtype, void* recvbuf, int recvcount,
                 MPI_Datatype recvtype, MPI_Comm comm) {
  return timed(PMPI_Alltoall, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
}

int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls, MPI_Datatype sendtype, void* recvbuf,
                  const int* recvcounts, const int* rdispls, MPI_Datatype recvtype, MPI_Comm comm) {
  return timed(PMPI_Alltoallv, sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm);
}

int MPI_Sendrecv(const void* sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag, void* recvbuf,
                 int recvcount, MPI_Datatype recvtype, int source, int recvtag, MPI_Comm comm, MPI_Status* status) {
  return timed(PMPI_Sendrecv, sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source,
               recvtag, comm, status);
}

#include "mpi/parts.hpp"

#include <algorithm>

#include "problems/noise.hpp"

namespace clfft::client::mpi {
namespace {

std::vector<clfftMpiPart> parts_of_all(const clfftMpiPart& own) {
  std::vector<clfftMpiPart> parts(static_cast<std::size_t>(world_size()));
  MPI_Allgather(&own, sizeof own, MPI_BYTE, parts.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
  return parts;
}

// For each rank, the type that picks its box's elements out of our own part, whose rows are `pitch` apart.
class Selections {
 public:
  Selections(const clfftMpiPart& own, cl_ulong pitch, const std::vector<clfftMpiPart>& others, MPI_Datatype element) {
    for (const clfftMpiPart& other : others) {
      std::array<int, 3> sizes{}, counts{}, starts{};
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const cl_ulong first = std::max(own.first[axis], other.first[axis]);
        const cl_ulong end = std::min(own.first[axis] + own.count[axis], other.first[axis] + other.count[axis]);
        sizes[axis] = static_cast<int>(axis == 0 ? pitch : own.count[axis]);
        counts[axis] = static_cast<int>(std::max(end, first) - first);
        starts[axis] = static_cast<int>(first - own.first[axis]);
      }
      MPI_Datatype& type = types_.emplace_back();
      if (std::ranges::min(counts) == 0)
        MPI_Type_contiguous(0, element, &type);
      else
        MPI_Type_create_subarray(3, sizes.data(), counts.data(), starts.data(), MPI_ORDER_FORTRAN, element, &type);
      MPI_Type_commit(&type);
    }
  }
  Selections(const Selections&) = delete;
  Selections& operator=(const Selections&) = delete;
  ~Selections() {
    for (MPI_Datatype& type : types_) MPI_Type_free(&type);
  }

  [[nodiscard]] const MPI_Datatype* data() const { return types_.data(); }

 private:
  std::vector<MPI_Datatype> types_;
};

}  // namespace

int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int world_size() {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

std::size_t scalars_per_element(const Problem& problem, clfftSide side) {
  return problem.kind == (side == CLFFT_INPUT ? Kind::r2c : Kind::c2r) ? 1 : 2;
}

std::array<double, 2> input_at(const Problem& problem, const Index& index) {
  std::size_t number = 0, mirror = 0;
  for (std::size_t axis = problem.lengths.size(); axis-- > 0;) {
    const std::size_t length = problem.lengths[axis];
    number = number * length + index[axis];
    if (problem.kind == Kind::c2r) mirror = mirror * length + (length - index[axis]) % length;
  }
  const auto noise = [&](std::size_t at) {
    return problem.is_double ? noise_at(at) : static_cast<float>(noise_at(at));
  };
  if (problem.kind != Kind::c2r || number < mirror) return {noise(2 * number), noise(2 * number + 1)};
  return {noise(2 * mirror), number == mirror ? 0 : -noise(2 * mirror + 1)};
}

void redistribute(const clfftMpiPart& held, const void* from, const clfftMpiPart& wanted, void* to,
                  std::size_t element_bytes) {
  MPI_Datatype element = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(element_bytes), MPI_BYTE, &element);
  const Selections sent(held, held.strides[1], parts_of_all(wanted), element);
  const Selections received(wanted, wanted.count[0], parts_of_all(held), element);
  const std::vector<int> ones(static_cast<std::size_t>(world_size()), 1), zeros(ones.size());
  MPI_Alltoallw(from, ones.data(), zeros.data(), sent.data(), to, ones.data(), zeros.data(), received.data(),
                MPI_COMM_WORLD);
  MPI_Type_free(&element);
}

}  // namespace clfft::client::mpi

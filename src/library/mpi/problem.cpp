#include "mpi/problem.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "api/arguments.hpp"

namespace clfft::mpi {
namespace {

using base::Error;

constexpr cl_ulong most_elements = cl_ulong{1} << 48;
constexpr cl_ulong longest_message = cl_ulong{1} << 30;  // MPI counts in int

template <class... Args>
void require(bool holds, fmt::format_string<Args...> message, Args&&... args) {
  if (!holds) throw Error(CLFFT_INVALID_ARG_VALUE, message, std::forward<Args>(args)...);
}

template <class T>
T or_default(T value, T fallback) {
  return value == T{} ? fallback : value;
}

Triple lengths_of(const clfftMpiProblem& given) {
  require(given.axisCount == 2 || given.axisCount == 3, "axisCount is {}, and a distributed transform has 2 or 3 axes",
          given.axisCount);
  Triple lengths{1, 1, 1};
  cl_ulong room = most_elements;
  for (std::size_t axis = 0; axis < given.axisCount; ++axis) {
    require(given.lengths[axis] > 0, "axis {} has length 0", axis);
    room /= given.lengths[axis];
    if (room == 0) throw Error(CLFFT_INVALID_BUFFER_SIZE, "the product of the lengths exceeds 2^48");
    lengths[axis] = static_cast<Count>(given.lengths[axis]);
  }
  return lengths;
}

int best_ranks_along_y(Problem problem) {
  std::vector<std::tuple<Count, int, int>> grids;
  for (int along_y = 1; along_y <= problem.ranks; ++along_y) {
    if (problem.ranks % along_y != 0) continue;
    problem.ranks_along_y = along_y;
    Count busiest = 0;
    for (const std::size_t axis : natural_order) busiest += problem.with_whole(axis).box_of(0).volume();
    grids.emplace_back(busiest, along_y + problem.ranks / along_y, along_y);
  }
  return std::get<2>(std::ranges::min(grids));
}

int ranks_along_y_of(const clfftMpiProblem& given, const Problem& problem) {
  if (api::one_of(given.split, CLFFT_MPI_SLABS, CLFFT_MPI_PENCILS, "split") == CLFFT_MPI_SLABS) {
    require(given.ranksAlongY == 0, "ranksAlongY is {}, but the split is not CLFFT_MPI_PENCILS", given.ranksAlongY);
    return 1;
  }
  require(problem.axis_count == 3, "pencils need 3 axes");
  if (given.ranksAlongY == 0) return best_ranks_along_y(problem);
  require(static_cast<cl_uint>(problem.ranks) % given.ranksAlongY == 0,
          "ranksAlongY is {}, which does not divide the {} ranks", given.ranksAlongY, problem.ranks);
  return static_cast<int>(given.ranksAlongY);
}

}  // namespace

Distribution Problem::with_whole(std::size_t axis) const {
  Distribution distribution{lengths, {}};
  if (kind != CLFFT_MPI_COMPLEX) distribution.lengths[0] = lengths[0] / 2 + 1;
  const std::array<Distribution::Cut, 2> grid{{{ranks / ranks_along_y, ranks_along_y}, {ranks_along_y, 1}}};
  std::size_t side = 0;
  for (std::size_t other = axis_count; other-- > 0;) {
    if (other == axis) continue;
    if (const Distribution::Cut cut = grid[side++]; cut.parts > 1) distribution.cuts[other] = cut;
  }
  return distribution;
}

bool Problem::is_transposed(clfftSide side) const {
  return order == (side == CLFFT_INPUT ? CLFFT_MPI_TRANSPOSED_IN : CLFFT_MPI_TRANSPOSED_OUT);
}

bool Problem::is_real(clfftSide side) const {
  return kind == (side == CLFFT_INPUT ? CLFFT_MPI_REAL_FORWARD : CLFFT_MPI_REAL_BACKWARD);
}

Array Problem::array_of(clfftSide side, int rank) const {
  if (is_transposed(side))
    return Array::packed(with_whole(axis_count - 1).box_of(rank), with_slowest(axis_count - 2), complex_bytes());
  Box box = with_whole(0).box_of(rank);
  if (!is_real(side)) return Array::packed(box, natural_order, complex_bytes());
  box.count[0] = packed_rows ? lengths[0] : 2 * box.count[0];
  Array real = Array::packed(box, natural_order, complex_bytes() / 2);
  real.box.count[0] = lengths[0];
  return real;
}

Terms Problem::terms() const {
  return {{"axisCount", static_cast<Count>(axis_count)},
          {"lengths[0]", lengths[0]},
          {"lengths[1]", lengths[1]},
          {"lengths[2]", lengths[2]},
          {"kind", kind},
          {"precision", precision},
          {"location", static_cast<Count>(in_place)},
          {"order", order},
          {"split or ranksAlongY", ranks_along_y},
          {"packedRows", static_cast<Count>(packed_rows)},
          {"forwardScale", std::bit_cast<Count>(forward_scale)},
          {"backwardScale", std::bit_cast<Count>(backward_scale)},
          {"chunkBytes", chunk_bytes},
          {"messageBytes", message_bytes}};
}

Problem problem_of(const clfftMpiProblem& given, int ranks) {
  using api::one_of;
  const Triple lengths = lengths_of(given);
  const clfftResultLocation location = or_default(given.location, CLFFT_INPLACE);
  Problem problem{
      .axis_count = given.axisCount,
      .lengths = lengths,
      .kind = one_of(given.kind, CLFFT_MPI_COMPLEX, CLFFT_MPI_REAL_BACKWARD, "kind"),
      .order = one_of(given.order, CLFFT_MPI_NATURAL, CLFFT_MPI_TRANSPOSED_OUT, "order"),
      .precision = one_of(or_default(given.precision, CLFFT_SINGLE), CLFFT_SINGLE, CLFFT_DOUBLE, "precision"),
      .effort = one_of(or_default(given.effort, CLFFT_ESTIMATE), CLFFT_ESTIMATE, CLFFT_QUICK, "effort"),
      .in_place = one_of(location, CLFFT_INPLACE, CLFFT_OUTOFPLACE, "location") == CLFFT_INPLACE,
      .packed_rows = given.packedRows != CL_FALSE && given.kind != CLFFT_MPI_COMPLEX,
      .ranks = ranks,
      .forward_scale = or_default(given.forwardScale, 1.0),
      .backward_scale = or_default(given.backwardScale, 1 / static_cast<double>(Box{{}, lengths}.volume())),
      .chunk_bytes = api::count_of(given.chunkBytes, "chunkBytes"),
      .message_bytes = api::count_of(or_default(given.messageBytes, longest_message), "messageBytes")};
  problem.ranks_along_y = ranks_along_y_of(given, problem);

  require(given.messageBytes <= longest_message, "messageBytes is {}, and may be 2^30", given.messageBytes);
  require(std::isfinite(problem.forward_scale) && std::isfinite(problem.backward_scale), "a scale is not finite");
  require(!problem.packed_rows || !problem.in_place, "packedRows needs CLFFT_OUTOFPLACE: in place, rows are padded");
  for (const clfftSide side : {CLFFT_INPUT, CLFFT_OUTPUT})
    if (problem.is_real(side) && problem.is_transposed(side))
      throw Error(CLFFT_TRANSPOSED_NOTIMPLEMENTED, "the real side cannot be transposed, only the Hermitian one");
  return problem;
}

}  // namespace clfft::mpi

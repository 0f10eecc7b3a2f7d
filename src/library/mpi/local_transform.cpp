#include "mpi/local_transform.hpp"

#include <algorithm>

#include "mpi/failure.hpp"

namespace clfft::mpi {
namespace {

std::pair<clfftLayout, clfftLayout> layouts_of(const Problem& problem, const Step& step) {
  if (step.axes.front() != 0 || problem.kind == CLFFT_MPI_COMPLEX)
    return {CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_INTERLEAVED};
  if (problem.is_real(CLFFT_INPUT)) return {CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED};
  return {CLFFT_HERMITIAN_INTERLEAVED, CLFFT_REAL};
}

clfftBuffer advanced(const clfftBuffer& buffer, Count bytes) {
  return {buffer.memory, buffer.offset + static_cast<cl_ulong>(bytes)};
}

}  // namespace

LocalTransform::LocalTransform(const Problem& problem, const Step& step, bool scaled, const cl::CommandQueue& queue)
    : step_(step), is_batched_(step.axes.size() < problem.axis_count) {
  const Chunk& chunk = step.chunks.front();
  const Array result = step.result_of(chunk);
  const auto axis_of = [&](std::size_t axis, Count length) {
    return clfftAxis{static_cast<cl_ulong>(length), static_cast<cl_ulong>(step.source.strides[axis]),
                     static_cast<cl_ulong>(result.strides[axis])};
  };
  std::vector<clfftAxis> axes, batch;
  for (std::size_t axis = 0; axis < problem.axis_count; ++axis) {
    if (std::ranges::count(step.axes, axis) > 0)
      axes.push_back(axis_of(axis, problem.lengths[axis]));
    else  // the last batch axis is the one whose count may vary
      batch.insert(axis == step.chunk_axis ? batch.end() : batch.begin(), axis_of(axis, chunk.box.count[axis]));
  }

  clfftPlanHandle& plan = handle_.plan;
  check_clfft(clfftCreatePlanFromAxes(&plan, queue.getInfo<CL_QUEUE_CONTEXT>()(), static_cast<cl_uint>(axes.size()),
                                      axes.data(), static_cast<cl_uint>(batch.size()), batch.data()));
  const auto [in_layout, out_layout] = layouts_of(problem, step);
  const bool in_place = problem.in_place && step.source_home == Home::input && !step.exchanges;
  check_clfft(clfftSetPlanPrecision(plan, problem.precision));
  check_clfft(clfftSetLayout(plan, in_layout, out_layout));
  check_clfft(clfftSetResultLocation(plan, in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
  check_clfft(clfftSetPlanScaleDouble(plan, CLFFT_FORWARD, scaled ? problem.forward_scale : 1));
  check_clfft(clfftSetPlanScaleDouble(plan, CLFFT_BACKWARD, scaled ? problem.backward_scale : 1));
  check_clfft(clfftSetPlanEffort(plan, problem.effort));
  cl_command_queue raw_queue = queue();
  check_clfft(clfftBakePlan(plan, 1, &raw_queue, nullptr, nullptr));
}

void LocalTransform::enqueue(const cl::CommandQueue& queue, clfftDirection direction, const Chunk& chunk,
                             const clfftBuffer& source, const clfftBuffer& result) const {
  clfftOperands operands{};
  operands.size = sizeof operands;
  operands.direction = direction;
  operands.input[0] = advanced(source, step_.source.offset_of(chunk.box));
  operands.output[0] = advanced(result, step_.result_of(chunk).offset_of(chunk.box));
  operands.batch = is_batched_ ? static_cast<cl_ulong>(chunk.box.count[step_.chunk_axis]) : 1;
  check_clfft(clfftEnqueueOperands(handle_.plan, queue(), &operands, 0, nullptr, nullptr));
}

}  // namespace clfft::mpi

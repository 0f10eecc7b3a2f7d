#include "mpi/plan.hpp"

#include <algorithm>

#include "api/arguments.hpp"
#include "runtime/opencl/context.hpp"

namespace clfft::mpi {
namespace {

void check_operand(const clfftBuffer& buffer, const cl::Context& context, Count bytes, Count alignment,
                   std::string_view what) {
  if (bytes > 0) api::check_holds(runtime::OpenClContext(context).checked(buffer, what), {bytes, 1, alignment}, what);
}

bool overlap(const clfftBuffer& a, Count a_bytes, const clfftBuffer& b, Count b_bytes) {
  const auto end = [](const clfftBuffer& buffer, Count bytes) { return buffer.offset + static_cast<cl_ulong>(bytes); };
  return a.memory == b.memory && std::max(a.offset, b.offset) < std::min(end(a, a_bytes), end(b, b_bytes));
}

}  // namespace

void Plan::join(MPI_Comm comm, std::int64_t identity) {
  comm_ = Communicator::from(MPI_Comm_dup, comm);
  check_mpi(MPI_Bcast(&identity, 1, MPI_INT64_T, 0, comm_()));
  identity_ = identity;
}

Count Plan::bytes_needed(clfftSide side, int rank) const {
  const auto bytes = [&](clfftSide of) { return problem_.array_of(of, rank).bytes(); };
  return problem_.in_place ? std::max(bytes(CLFFT_INPUT), bytes(CLFFT_OUTPUT)) : bytes(side);
}

clfftMpiPart Plan::part(clfftSide side, int rank) const {
  if (rank < 0 || rank >= problem_.ranks)
    throw Error(CLFFT_INVALID_ARG_INDEX, "rank {} was asked for, and the plan has {}", rank, problem_.ranks);
  const Array array = problem_.array_of(api::one_of(side, CLFFT_INPUT, CLFFT_OUTPUT, "side"), rank);
  clfftMpiPart part{};
  std::ranges::fill(part.count, 1);
  std::ranges::copy(array.box.first, part.first);
  std::ranges::copy(array.box.count, part.count);
  std::ranges::copy(array.strides, part.strides);
  part.bytes = static_cast<cl_ulong>(bytes_needed(side, rank));
  return part;
}

Terms Plan::accept(MPI_Comm comm) const {
  int likeness = MPI_UNEQUAL;
  check_mpi(MPI_Comm_compare(comm, comm_(), &likeness));
  if (likeness != MPI_CONGRUENT)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the communicator has other ranks than the one that the plan was created on");
  return {{"the plan", identity_}};
}

Terms Plan::accept(MPI_Comm comm, cl_command_queue queue) const {
  const auto checked = api::callers_queue(queue);
  if (pipeline_) pipeline_->check_queue(*checked);
  return accept(comm);
}

Operands Plan::operands_of(const clfftMpiOperands& given) const {
  Operands operands{given.direction, {given.input, problem_.in_place ? given.input : given.output, given.scratch}};
  if (problem_.kind != CLFFT_MPI_COMPLEX)
    operands.direction = problem_.is_real(CLFFT_INPUT) ? CLFFT_FORWARD : CLFFT_BACKWARD;
  return operands;
}

Terms Plan::accept(MPI_Comm comm, cl_command_queue queue, const clfftMpiOperands& given) const {
  Terms terms = accept(comm, queue);
  const auto [direction, buffers] = operands_of(given);
  const auto& [input, output, scratch] = buffers;
  if (direction != CLFFT_FORWARD && direction != CLFFT_BACKWARD)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} is not a valid direction", static_cast<int>(direction));
  terms.push_back({"the direction", direction});

  const cl::Context context = api::callers_queue(queue)->getInfo<CL_QUEUE_CONTEXT>();
  const Array &in = route_.steps.front().source, &out = route_.steps.back().target;
  check_operand(input, context, in.bytes(), in.element_bytes, "the input buffer");
  check_operand(output, context, out.bytes(), out.element_bytes,
                problem_.in_place ? "the buffer, for its in-place result," : "the output buffer");
  if (!problem_.in_place && overlap(input, in.bytes(), output, out.bytes()))
    throw Error(CLFFT_INVALID_ARG_VALUE, "the output overlaps the input, and the plan is not CLFFT_INPLACE");
  if (scratch.memory == nullptr) return terms;
  check_operand(scratch, context, route_.scratch_bytes, 16, "the scratch buffer");
  if (scratch.memory == input.memory || scratch.memory == output.memory)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the scratch buffer is also the input or the output");
  return terms;
}

void Plan::bake(cl_command_queue queue) {
  if (pipeline_) return;
  std::unique_ptr<Pipeline> baked;
  together(comm_(), "bake", [&] {
    const auto model = api::callers_queue(queue);
    baked = std::make_unique<Pipeline>(problem_, route_, model->getInfo<CL_QUEUE_CONTEXT>(),
                                       model->getInfo<CL_QUEUE_DEVICE>());
  });
  baked->connect(comm_());
  pipeline_ = std::move(baked);
}

void Plan::transform(cl_command_queue queue, const clfftMpiOperands& given, clfftMpiTimes* times) {
  bake(queue);
  Operands operands = operands_of(given);
  together(comm_(), "transform", [&] {
    const auto callers = api::callers_queue(queue);
    callers->finish();
    if (given.scratch.memory != nullptr) return;
    if (scratch_() == nullptr)
      scratch_ = allocate(callers->getInfo<CL_QUEUE_CONTEXT>(), route_.scratch_bytes, "scratch");
    operands.at(Home::scratch) = {scratch_(), 0};
  });
  together(comm_(), "transform", [&] { pipeline_->run(operands, times); });
}

}  // namespace clfft::mpi

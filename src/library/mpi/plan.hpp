#pragma once

#include <memory>

#include "mpi/pipeline.hpp"

namespace clfft::mpi {

// What a clfftMpiPlan names.
class Plan {
 public:
  Plan(const Problem& problem, int rank) : problem_(problem), rank_(rank), route_(route_of(problem, rank)) {}

  // Collective, and needed once. The `identity` of rank 0, which it gives no other plan, becomes that of all.
  void join(MPI_Comm comm, std::int64_t identity);

  [[nodiscard]] const Route& route() const { return route_; }
  [[nodiscard]] clfftMpiPart part(clfftSide side, int rank) const;

  // Each checks the arguments of a collective call, and gives what must be the same on all ranks.
  [[nodiscard]] Terms accept(MPI_Comm comm) const;
  [[nodiscard]] Terms accept(MPI_Comm comm, cl_command_queue queue) const;
  [[nodiscard]] Terms accept(MPI_Comm comm, cl_command_queue queue, const clfftMpiOperands& given) const;

  // Collective, once the arguments have been accepted. They throw on all ranks or on none.
  void bake(cl_command_queue queue);
  void transform(cl_command_queue queue, const clfftMpiOperands& given, clfftMpiTimes* times);

 private:
  [[nodiscard]] Count bytes_needed(clfftSide side, int rank) const;
  [[nodiscard]] Operands operands_of(const clfftMpiOperands& given) const;

  Problem problem_;
  int rank_;
  Route route_;
  Communicator comm_;
  std::int64_t identity_ = 0;
  std::unique_ptr<Pipeline> pipeline_;
  cl::Buffer scratch_;
};

}  // namespace clfft::mpi

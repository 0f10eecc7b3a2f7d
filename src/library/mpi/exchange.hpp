#pragma once

#include <cstddef>
#include <vector>

#include "mpi/communicator.hpp"
#include "mpi/route.hpp"

namespace clfft::mpi {

// A step's collectives, between host buffers. They are neighbourhood collectives: those involve only the ranks that
// have something for each other, and unlike MPI_Alltoallv they take displacements of 64 bits. Counts are still int, so
// a chunk with longer messages than the limit takes several rounds.
class Exchange {
 public:
  // Allocates all that is needed later, when a rank that threw would leave the others waiting.
  Exchange(const Step& step, Count message_bytes);

  // Collective, and needed once.
  void connect(MPI_Comm comm);

  void start(std::size_t chunk, const void* outgoing, void* incoming);

  // MPI moves data only during its calls, so this also advances all chunks that have been started.
  [[nodiscard]] bool has_arrived(std::size_t chunk);

 private:
  // One for each peer.
  struct Pieces {
    Pieces(const std::vector<Array>& messages, Count first_byte, Count most_bytes);

    std::vector<int> bytes;
    std::vector<MPI_Aint> offsets;
  };
  struct Round {
    Pieces sent, received;
  };

  const Step& step_;
  std::size_t rounds_per_chunk_;
  std::vector<Round> rounds_;
  std::vector<MPI_Request> requests_;  // one for each round
  std::vector<MPI_Datatype> types_;
  Communicator neighbours_;
};

}  // namespace clfft::mpi

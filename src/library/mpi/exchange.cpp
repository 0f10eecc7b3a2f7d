#include "mpi/exchange.hpp"

#include <algorithm>

namespace clfft::mpi {

// Open MPI refuses null arrays even from a rank that has no neighbours, so each has a spare entry.
Exchange::Pieces::Pieces(const std::vector<Array>& messages, Count first_byte, Count most_bytes)
    : bytes(messages.size() + 1), offsets(messages.size() + 1) {
  for (std::size_t peer = 0; peer < messages.size(); ++peer) {
    const Count skipped = std::min(first_byte, messages[peer].bytes());
    bytes[peer] = static_cast<int>(std::min(messages[peer].bytes() - skipped, most_bytes));
    offsets[peer] = messages[peer].offset + skipped;
  }
}

Exchange::Exchange(const Step& step, Count message_bytes)
    : step_(step),
      rounds_per_chunk_(static_cast<std::size_t>(blocks_in(step.longest_message, message_bytes))),
      requests_(step.chunks.size() * rounds_per_chunk_, MPI_REQUEST_NULL),
      types_(std::max(step.receivers.size(), step.senders.size()) + 1, MPI_BYTE) {
  for (const Chunk& chunk : step.chunks)
    for (Count first = 0; first < step.longest_message; first += message_bytes)
      rounds_.push_back({{chunk.sent, first, message_bytes}, {chunk.received, first, message_bytes}});
}

void Exchange::connect(MPI_Comm comm) {
  neighbours_ = Communicator::from(MPI_Dist_graph_create_adjacent, comm, static_cast<int>(step_.senders.size()),
                                   step_.senders.data(), MPI_UNWEIGHTED, static_cast<int>(step_.receivers.size()),
                                   step_.receivers.data(), MPI_UNWEIGHTED, MPI_INFO_NULL, /*reorder=*/0);
}

void Exchange::start(std::size_t chunk, const void* outgoing, void* incoming) {
  for (std::size_t i = chunk * rounds_per_chunk_; i < (chunk + 1) * rounds_per_chunk_; ++i) {
    const auto& [sent, received] = rounds_[i];
    check_mpi(MPI_Ineighbor_alltoallw(outgoing, sent.bytes.data(), sent.offsets.data(), types_.data(), incoming,
                                      received.bytes.data(), received.offsets.data(), types_.data(), neighbours_(),
                                      &requests_[i]));
  }
}

bool Exchange::has_arrived(std::size_t chunk) {
  int done = 0;
  check_mpi(MPI_Testall(static_cast<int>(rounds_per_chunk_), &requests_[chunk * rounds_per_chunk_], &done,
                        MPI_STATUSES_IGNORE));
  return done != 0;
}

}  // namespace clfft::mpi

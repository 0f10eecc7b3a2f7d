#pragma once

#include "common/device.hpp"
#include "mpi/job.hpp"
#include "mpi/parts.hpp"

namespace clfft::test {

using client::mpi::descriptor_of;
using client::mpi::world_rank;
using client::mpi::world_size;

[[nodiscard]] inline const client::Session& rank_session() {
  static const client::Session session(client::choose_device({}));
  return session;
}

}  // namespace clfft::test

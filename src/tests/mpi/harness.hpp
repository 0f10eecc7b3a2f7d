#pragma once

#include "mpi/job.hpp"
#include "mpi/parts.hpp"
#include "opencl/device.hpp"

namespace clfft::test {

using client::mpi::descriptor_of;
using client::mpi::world_rank;
using client::mpi::world_size;

[[nodiscard]] inline const client::Session& rank_session() {
  static const client::Session session(client::choose_device({}));
  return session;
}

}  // namespace clfft::test

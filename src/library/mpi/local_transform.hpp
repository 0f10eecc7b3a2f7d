#pragma once

#include "mpi/route.hpp"
#include "runtime/opencl/bindings.hpp"

namespace clfft::mpi {

// A step's transform as an ordinary plan, baked. Its output strides pack the send buffer, and its batch is a chunk.
class LocalTransform {
 public:
  // The step has axes, and data on this rank. Only the route's last step is `scaled`.
  LocalTransform(const Problem& problem, const Step& step, bool scaled, const cl::CommandQueue& queue);

  void enqueue(const cl::CommandQueue& queue, clfftDirection direction, const Chunk& chunk, const clfftBuffer& source,
               const clfftBuffer& result) const;

 private:
  struct Handle {
    Handle() = default;
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;
    ~Handle() {
      if (plan != 0) clfftDestroyPlan(&plan);
    }

    clfftPlanHandle plan = 0;
  };

  const Step& step_;
  bool is_batched_;
  Handle handle_;
};

}  // namespace clfft::mpi

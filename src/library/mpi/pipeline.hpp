#pragma once

#include <deque>
#include <exception>
#include <optional>

#include "mpi/exchange.hpp"
#include "mpi/local_transform.hpp"
#include "mpi/staging.hpp"

namespace clfft::mpi {

// The checked operands of one transform.
struct Operands {
  clfftDirection direction = CLFFT_FORWARD;
  std::array<clfftBuffer, 3> buffers{};

  [[nodiscard]] clfftBuffer& at(Home home) { return buffers.at(static_cast<std::size_t>(home)); }
};

// A route, baked for a device. While one chunk is computed and downloaded, the one before is exchanged, and the one
// before that is uploaded.
class Pipeline {
 public:
  Pipeline(const Problem& problem, const Route& route, const cl::Context& context, const cl::Device& device);

  // Collective, and needed once.
  void connect(MPI_Comm comm);

  // Throws unless the queue has the context and device of the bake.
  void check_queue(const cl::CommandQueue& queue) const;

  // Collective. A rank whose device fails still takes part in every exchange, and throws at the end.
  // With `times`, each piece of work ends before the next begins, and is timed.
  void run(const Operands& operands, clfftMpiTimes* times);

 private:
  struct Stage {
    const Step& step;
    std::optional<LocalTransform> transform;
    std::optional<Exchange> exchange;

    explicit Stage(const Step& of) : step(of) {}
  };

  // The buffers of a chunk on its way.
  struct Slot {
    Slot(const cl::CommandQueue& queue, const Route& route);

    cl::Buffer packed;
    PinnedMemory outgoing, incoming;
    cl::Event downloaded, uploaded;
  };

  void run_stage(Stage& stage);
  void compute(const Stage& stage, const Chunk& chunk, const clfftBuffer& result);
  void produce(const Stage& stage, std::size_t index);
  void send(Stage& stage, std::size_t index);
  void deliver(Stage& stage, std::size_t index);

  [[nodiscard]] Slot& slot_of(std::size_t index) { return slots_[index % slots_.size()]; }
  [[nodiscard]] DeviceArray outgoing_of(const Step& step, std::size_t index);

  template <class Work>
  void on_device(const cl::CommandQueue& queue, cl_double clfftMpiTimes::* account, const Work& work);

  cl::CommandQueue computing_, downloads_, uploads_;
  std::deque<Slot> slots_;
  std::deque<Stage> stages_;

  // Of the current run.
  Operands operands_;
  clfftMpiTimes* times_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace clfft::mpi

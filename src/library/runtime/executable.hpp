#pragma once

#include "runtime/scratch_pool.hpp"

namespace clfft::runtime {

// A baked program on a device, and the one executor of launches. Calls on it must not overlap; its runs may.
class Executable : Executor {
 public:
  // The context must outlive it. See Queue::load().
  Executable(std::unique_ptr<Baked> baked, const Context& context, const Queue& queue, const DeviceInfo& device,
             const std::string& dump_path = {});
  virtual ~Executable() = default;

  // Its tables' contents and its sources are gone.
  [[nodiscard]] const Program& program() const { return baked_->program; }

  // Without scratch from the caller, it takes some of its own.
  void enqueue(Queue& queue, const Operands& operands, const Buffer& given_scratch = {});

  // What the tables were prepared from has changed. Runs that are under way keep what they have.
  void prepare_again() { is_stale_ = !unprepared_.empty(); }

  // For a run whose result does not matter: fills the tables that Baked::prepare() would have.
  void skip_preparation(Queue& queue, std::uint8_t byte);

 private:
  void forget_preparation();
  void run(const Buffer& scratch_buffer);
  void launch(const Launch& launch) override;
  [[nodiscard]] std::uint32_t read_word(Slot slot) override;
  [[nodiscard]] const Buffer& buffer_in(Slot slot) const;

  std::unique_ptr<Baked> baked_;
  std::vector<Handle> kernels_;
  const Context& context_;
  std::vector<Buffer> tables_;
  std::vector<std::size_t> unprepared_;  // those that Baked::prepare() fills
  Handle preparation_;                   // the mark after it; null until it is enqueued
  bool is_stale_ = false;
  std::optional<std::uint64_t> readers_order_;  // the Queue::order() that all runs since the preparation have shared
  ScratchPool pool_;

  // Of the call in progress.
  Queue* queue_ = nullptr;
  const Operands* operands_ = nullptr;
  const Buffer* scratch_ = nullptr;
  std::vector<std::uint64_t> words_;  // of a launch, one for each argument
  std::vector<Value> values_;
};

}  // namespace clfft::runtime

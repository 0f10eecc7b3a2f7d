#include "runtime/executable.hpp"

#include <cstring>

#include "base/immortal.hpp"

namespace clfft::runtime {

Executable::Executable(std::unique_ptr<Baked> baked, const Context& context, const Queue& queue,
                       const DeviceInfo& device, const std::string& dump_path)
    : baked_(std::move(baked)),
      kernels_(queue.load(program(), dump_path)),
      context_(context),
      pool_(context, program().scratch_bytes, program().counter_bytes) {
  baked_->program.sources.clear();
  for (auto& [bytes, contents] : baked_->program.tables) {
    if (bytes > device.max_buffer_bytes)
      throw base::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                        "the plan needs a table of {} bytes, and the device's largest buffer holds {}", bytes,
                        device.max_buffer_bytes);
    tables_.push_back(context.allocate(bytes, contents.get()));
    if (!std::exchange(contents, nullptr)) unprepared_.push_back(tables_.size() - 1);
  }
}

void Executable::skip_preparation(Queue& queue, std::uint8_t byte) {
  for (const std::size_t table : std::exchange(unprepared_, {})) queue.fill(tables_[table], byte);
}

void Executable::enqueue(Queue& queue, const Operands& operands, const Buffer& given_scratch) {
  baked_->check(operands);
  queue_ = &queue;
  operands_ = &operands;
  if (given_scratch.memory == nullptr && program().scratch_bytes > 0)
    return pool_.lend(queue, [&](const Buffer& lent) { run(lent); });
  if (const Count bytes = program().counter_bytes; bytes > 0)
    queue.fill({given_scratch.memory, given_scratch.offset, given_scratch.offset + bytes}, 0);
  run(given_scratch);
}

// The tables can be overwritten only where that comes after every run that reads them.
void Executable::forget_preparation() {
  if (preparation_ && (!readers_order_ || readers_order_ != queue_->order()))
    for (const std::size_t table : unprepared_) tables_[table] = context_.allocate(program().tables[table].bytes);
  preparation_.reset();
  is_stale_ = false;
}

// A preparation that failed, with the wait list of its run, or that was only recorded in a graph, is made again.
void Executable::run(const Buffer& scratch_buffer) {
  scratch_ = &scratch_buffer;
  if (is_stale_) forget_preparation();
  if (!unprepared_.empty())
    readers_order_ = !preparation_ || readers_order_ == queue_->order() ? queue_->order() : std::nullopt;
  const Queue::Progress prepared = preparation_ ? queue_->progress(preparation_) : Queue::Progress::unknown;
  if (prepared != Queue::Progress::failed && prepared != Queue::Progress::unknown) {
    queue_->wait_for(preparation_);
  } else if (!unprepared_.empty()) {
    baked_->prepare(*this);
    preparation_ = queue_->mark();
  }
  baked_->enqueue(*this, *operands_);
}

const Buffer& Executable::buffer_in(Slot slot) const {
  switch (slot.kind) {
    case Slot::Kind::operand:
      return operands_->buffers[slot.index];
    case Slot::Kind::setting:
      return operands_->settings[slot.index];
    case Slot::Kind::scratch:
      return *scratch_;
    case Slot::Kind::table:
      return tables_[slot.index];
    case Slot::Kind::none:
      break;
  }
  return base::immortal<Buffer>();
}

void Executable::launch(const Launch& launch) {
  const Kernel& kernel = program().kernels[launch.kernel];
  words_.assign(launch.arguments.size(), 0);
  values_.clear();
  const auto add = [&](auto scalar, bool is_borrowed = false) {
    std::uint64_t* const word = &words_[values_.size()];
    std::memcpy(word, static_cast<const void*>(&scalar), sizeof scalar);
    values_.push_back({std::as_bytes(std::span(word, 1)).first(sizeof scalar), is_borrowed});
  };
  const auto resolve = [&]<class T>(const T& argument) {
    if constexpr (std::is_same_v<T, MemoryOf>)
      add(buffer_in(argument).memory, argument.kind != Slot::Kind::table);
    else if constexpr (std::is_same_v<T, OffsetOf>)
      add(buffer_in(argument).offset + argument.offset);
    else
      add(argument);
  };
  for (const Argument& argument : launch.arguments) std::visit(resolve, argument);
  if (kernel.struct_members > 0) {
    values_.resize(values_.size() - kernel.struct_members);
    values_.push_back({std::as_bytes(std::span(words_).last(kernel.struct_members)), false});
  }
  queue_->launch(kernels_[launch.kernel], kernel, launch.groups, values_);
}

std::uint32_t Executable::read_word(Slot slot) {
  std::uint32_t word = 0;
  const Buffer& buffer = buffer_in(slot);
  queue_->read({buffer.memory, buffer.offset + slot.offset}, std::as_writable_bytes(std::span(&word, 1)));
  return word;
}

}  // namespace clfft::runtime

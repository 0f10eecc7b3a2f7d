#pragma once

#include <functional>
#include <optional>

#include "base/arguments.hpp"
#include "runtime/device_info.hpp"
#include "runtime/program.hpp"

// All that the FFT and the other operators give the rest of the library, which sees to handles, checks of buffers,
// compiling, queues, scratch and profiles.
namespace clfft::runtime {

// One of the buffers of a run.
struct Need {
  // A callback of the named kind, where one is set, makes the accesses. Optional buffers come last.
  enum class Use : std::uint8_t { plain, optional, pre_callback, post_callback, both_callbacks };
  const char* name;  // as messages call it, such as "the buffer of A"
  Count elements;    // for a batch of one
  Count element_bytes;
  Use use = Use::plain;
  bool apart = false;           // it is written while the others are read, so must not be one of them
  bool scaled_by_beta = false;  // unless beta is 0, it is read directly, whatever a post-callback does with it
  Count distance = 0;           // the elements that each further item of the batch adds
  int same_as = -1;             // the earlier buffer that it is, seen as a result; the caller gives that one alone

  [[nodiscard]] Count elements_for(Count batch) const { return elements + (batch - 1) * distance; }
};

// Device memory. Only its driver knows what `memory` means.
struct Buffer {
  void* memory = nullptr;
  Count offset = 0, bytes = 0;       // where the array begins, and where the memory ends
  std::shared_ptr<void> owner = {};  // NOLINT(readability-redundant-member-init): null where it is only borrowed

  [[nodiscard]] bool starts_with(const Buffer& other) const {
    return memory != nullptr && memory == other.memory && offset == other.offset;
  }
};

// What one run works on, checked against the operator's needs. An optional buffer that was left out is null.
struct Operands {
  std::span<const Buffer> buffers, settings;  // see Slot
  double alpha = 0, beta = 0;                 // the first is also a transform's scale
  Count first_step = 0, end_step = 1;
  Count batch = 1;
  bool backward = false;
};

// Runs launches in the order in which it is given them.
class Executor {
 public:
  virtual void launch(const Launch& launch) = 0;

  // Waits for all launches so far. For an operator that loops on a result.
  [[nodiscard]] virtual std::uint32_t read_word(Slot slot) = 0;

 protected:
  ~Executor() = default;
};

// A program, and the rule that lists its launches. How many there are depends on a run's batch and steps, and may be
// millions, so they are handed over one at a time. Calls on it do not overlap; its runs may.
class Baked {
 public:
  virtual ~Baked() = default;

  // Throws for operands that the program cannot take, before anything is enqueued.
  virtual void check(const Operands& /*operands*/) const {}
  // The launches that fill the tables without contents, before the first run.
  virtual void prepare(Executor& /*executor*/) {}
  virtual void enqueue(Executor& executor, const Operands& operands) = 0;

  Program program;
};

// Reads the arrays that a descriptor points to, which a caller on CUDA may have on the device.
struct ArrayReader {
  std::function<const void*(const void* array, std::size_t bytes, std::string_view what)> on_host;

  // Valid until the operator is made.
  template <class T>
  [[nodiscard]] std::span<const T> array_at(const T* pointer, std::size_t count, std::string_view what) const {
    const void* const array = &base::pointee(pointer, what);
    return {static_cast<const T*>(on_host ? on_host(array, count * sizeof(T), what) : array), count};
  }
};

// What a bake depends on beside the operator itself.
struct Target {
  DeviceInfo device;
  std::optional<base::Callback> pre, post;
  // The time of a candidate without callbacks, on buffers of the library's own. Infinite if the device refuses it.
  std::function<double(std::unique_ptr<Baked>)> seconds_of;
};

// `how_many` goes before the bytes, as "at least " does.
inline void check_scratch(const char* of_what, const char* how_many, Count bytes, const DeviceInfo& device) {
  if (bytes > device.max_buffer_bytes)
    throw base::Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                      "{} needs {}{} bytes of scratch, and the device's largest buffer holds {}", of_what, how_many,
                      bytes, device.max_buffer_bytes);
}

// A checked problem. It never changes, so copies of a plan share it, and it outlives what it bakes.
class Operator {
 public:
  virtual ~Operator() = default;

  [[nodiscard]] virtual const char* name() const = 0;
  [[nodiscard]] virtual std::vector<Need> needs() const = 0;
  [[nodiscard]] virtual bool needs_double() const { return false; }
  [[nodiscard]] virtual Count step_count() const { return 1; }
  [[nodiscard]] virtual Count batch() const { return 1; }  // where a run may take fewer items

  // If the device refuses the program for its size, this is called again with a smaller device.
  [[nodiscard]] virtual std::unique_ptr<Baked> bake(const Target& target) const = 0;
};

using OperatorPointer = std::shared_ptr<const Operator>;

}  // namespace clfft::runtime

#pragma once

#include <clFFT.ext.h>

#include <string_view>

#include "base/error.hpp"
#include "runtime/operator.hpp"

// What the executor asks of a driver.
namespace clfft::runtime {

// One of a driver's objects, which is released with the last copy.
using Handle = std::shared_ptr<void>;

// Where a plan's memory lives.
class Context {
 public:
  virtual ~Context() = default;

  // As the caller knows it.
  [[nodiscard]] virtual cl_context handle() const = 0;

  // Borrows the caller's memory, unless it is NULL. Refuses memory from elsewhere, which the message calls `what`.
  [[nodiscard]] virtual Buffer checked(const clfftBuffer& buffer, std::string_view what) const = 0;
  [[nodiscard]] virtual Buffer retained(Buffer buffer) const = 0;

  // With contents, kernels only read it.
  [[nodiscard]] virtual Buffer allocate(Count bytes, const void* contents = nullptr) const = 0;

  // An array of a descriptor, where the host can read it: the array itself, unless that is device memory.
  [[nodiscard]] virtual std::shared_ptr<const void> on_host(const void* array, std::size_t /*bytes*/,
                                                            std::string_view /*what*/) const {
    return {Handle(), array};
  }
};

using ContextPointer = std::shared_ptr<const Context>;

// A program or a kernel asks too much of the device.
class TooLarge : public base::Error {
 public:
  // What the driver said about it; 0 where it said nothing.
  struct Excess {
    Count group_limit = 0, local_bytes = 0;
  };

  TooLarge(const Error& error, Excess known) : Error(error), excess(known) {}

  Excess excess;
};

// Throws the log of a compiler, as TooLarge if it complains of resources.
[[noreturn]] void throw_build_failure(const std::string& log);

// Throws TooLarge where a built kernel can have no more than `limit` work-items, and needs more.
void check_group_size(const Kernel& kernel, Count limit);

// Where a program's source of that index is dumped.
[[nodiscard]] std::string numbered(const std::string& dump_path, std::size_t source);

// An argument of a kernel, as a driver takes it.
struct Value {
  std::span<const std::byte> bytes;
  bool is_borrowed;  // memory of the caller's, which may be new under an old handle
};

// The commands of one run on a device, each after the one before.
class Queue {
 public:
  enum class Progress : std::uint8_t {
    done,
    failed,
    ahead,      // still to come, on this queue
    elsewhere,  // likewise, on another
    unknown,    // recorded in a CUDA graph, which may run at any time or never
  };

  virtual ~Queue() = default;

  [[nodiscard]] virtual cl_context context() const = 0;
  [[nodiscard]] virtual const void* device_id() const = 0;
  [[nodiscard]] virtual DeviceInfo device() const = 0;

  // One for each of the program's kernels. A source that reaches the compiler is first written to
  // `dump_path`, unless that is empty. Throws TooLarge, or the compiler's log.
  [[nodiscard]] virtual std::vector<Handle> load(const Program& program, const std::string& dump_path) const = 0;

  virtual void launch(const Handle& loaded, const Kernel& kernel, Count groups, std::span<const Value> values) = 0;
  virtual void fill(const Buffer& buffer, std::uint8_t byte) = 0;  // from its offset to its end
  // These two wait. The second also waits for what others have put in the queue.
  virtual void read(const Buffer& buffer, std::span<std::byte> bytes) = 0;
  virtual void finish() = 0;

  // A number that runs share only if each begins after the one before has ended. Some queues have none.
  [[nodiscard]] virtual std::optional<std::uint64_t> order() const = 0;

  // A mark stands for all the commands so far. It costs less if it was announced before the last of them.
  virtual void will_mark() {}
  [[nodiscard]] virtual Handle mark() = 0;
  [[nodiscard]] virtual Progress progress(const Handle& mark) const = 0;
  virtual void wait_for(const Handle& mark) = 0;  // on the device

  // A new queue of the library's own on the same device. A timed one can tell how long each pass has taken.
  [[nodiscard]] virtual std::unique_ptr<Queue> side_queue(bool timed) const = 0;
  [[nodiscard]] virtual std::vector<double> seconds_by_pass() = 0;
};

}  // namespace clfft::runtime

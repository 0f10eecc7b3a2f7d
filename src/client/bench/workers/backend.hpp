#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/task.hpp"
#include "system/error.hpp"

// What a library must offer to be timed. A worker program is serve.cpp and one file that defines open_backend().
namespace clfft::client::bench {

// An array where the library computes. Reading and writing wait; all else may be queued.
class Memory {
 public:
  virtual ~Memory() = default;

  virtual void write(std::size_t offset, std::span<const std::byte> bytes) = 0;
  virtual void read(std::size_t offset, std::span<std::byte> bytes) = 0;
  // From the start of `source`, which may be this array.
  virtual void copy(std::size_t offset, Memory& source, std::size_t bytes) = 0;
  virtual void poison() = 0;
  // A cl_mem, or a pointer.
  [[nodiscard]] virtual void* handle() = 0;
};

using Array = std::shared_ptr<Memory>;

template <class T>
[[nodiscard]] T* pointer_to(const Array& array) {
  return static_cast<T*>(array->handle());
}

template <class T>
[[nodiscard]] std::vector<T> download(const Array& array, std::size_t count) {
  std::vector<T> values(count);
  array->read(0, std::as_writable_bytes(std::span(values)));
  return values;
}

// The planes of one side of a transform, each of `bytes`.
struct Arrays {
  std::vector<Array> planes;
  std::size_t bytes = 0;
};

class Transform {
 public:
  Transform() = default;
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  virtual ~Transform() = default;

  virtual void launch() = 0;
  // Whether it may change its input, though out of place.
  [[nodiscard]] virtual bool destroys_input() const { return false; }
  // Any of passes, scratch_bytes, description and pass_seconds.
  [[nodiscard]] virtual Json facts() { return Json::object(); }
};

class Operation;

// An operation, ready to launch.
class Routine : public Transform {
 public:
  // Follows Operation::restore(), for a library that overwrites arrays of its own.
  virtual void restore() {}
  // Whether facts() may launch it.
  [[nodiscard]] virtual bool times_passes() const { return false; }
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string version() const = 0;
  [[nodiscard]] virtual Array allocate(std::size_t bytes) = 0;
  // May overwrite the arrays, which outlive the transform. An exception counts as the library's refusal.
  [[nodiscard]] virtual std::unique_ptr<Transform> plan(const Task& /*task*/, const Arrays& /*input*/,
                                                        const Arrays& /*output*/) {
    throw Error("it has no transforms");
  }
  // The operation is set up, outlives the routine, and is of a class that names this library among its peers.
  [[nodiscard]] virtual std::unique_ptr<Routine> plan_operation(Operation& /*operation*/) {
    throw Error("it has no operators");
  }
  // Waits for all that is queued.
  virtual void finish() = 0;
};

[[nodiscard]] std::unique_ptr<Backend> open_backend(const Settings& settings);

}  // namespace clfft::client::bench

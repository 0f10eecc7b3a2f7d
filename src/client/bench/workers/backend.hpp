#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bench/task.hpp"
#include "problems/mesh.hpp"
#include "problems/sequences.hpp"
#include "problems/sparse.hpp"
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

// The planes of one side of a transform, each of `bytes`.
struct Arrays {
  std::vector<std::shared_ptr<Memory>> planes;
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

// The arrays of an operation. The inputs are only read; b and pivots are null where it has none.
struct Operands {
  std::shared_ptr<Memory> a;
  std::shared_ptr<Memory> b;
  std::shared_ptr<Memory> result;
  std::shared_ptr<Memory> pivots;
  std::shared_ptr<const Sequences> queries{}, subjects{};  // Of swat, whose a holds the queries in rows.
  // For spmv, a and b are its values and x. For bfs, a is the source, and the parents stand in place of the pivots.
  const Sparse* pattern = nullptr;
  std::shared_ptr<const Mesh> mesh{};  // Of cfd.
};

// An operation, ready to launch.
class Routine : public Transform {
 public:
  // Before each launch of an elimination, and outside its time: sets up what it overwrites.
  virtual void restore(const Operands& operands, std::size_t bytes) { operands.result->copy(0, *operands.a, bytes); }
  // How an LU decomposition takes its matrix and numbers its pivots. Each library may have its own way: LAPACK's by
  // default.
  [[nodiscard]] virtual bool column_major() const { return true; }
  [[nodiscard]] virtual int first_row() const { return 1; }
  // Whether facts() may launch it.
  [[nodiscard]] virtual bool times_passes() const { return false; }
};

class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual std::string version() const = 0;
  [[nodiscard]] virtual std::shared_ptr<Memory> allocate(std::size_t bytes) = 0;
  // May overwrite the arrays, which outlive the transform. An exception counts as the library's refusal.
  [[nodiscard]] virtual std::unique_ptr<Transform> plan(const Task& /*task*/, const Arrays& /*input*/,
                                                        const Arrays& /*output*/) {
    throw Error("it has no transforms");
  }
  [[nodiscard]] virtual std::unique_ptr<Routine> plan_operation(const Operation& operation,
                                                                const Operands& /*operands*/) {
    throw Error("it has no {}", operation.operator_name());
  }
  // Waits for all that is queued.
  virtual void finish() = 0;
};

[[nodiscard]] std::unique_ptr<Backend> open_backend(const Settings& settings);

}  // namespace clfft::client::bench

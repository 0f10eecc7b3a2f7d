#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fft/problem.hpp"
#include "runtime/device.hpp"
#include "runtime/launch.hpp"

// What an operator gives the C interface, which does the rest: handles, checks of buffers, queues, scratch and
// profiles.
namespace clfft::ops {

using fft::Callback;
using fft::Count;
using fft::Precision;

// One of the buffers of a run.
struct Need {
  // A callback of the named kind, where one is set, makes the accesses. Optional buffers come last.
  enum class Use : std::uint8_t { plain, optional, pre_callback, post_callback, both_callbacks };
  const char* name;  // as messages call it, such as "the buffer of A"
  Count elements;
  Count element_bytes;
  Use use = Use::plain;
  bool apart = false;  // it is written while the others are read, so must not be one of them
};

// What one run works on, checked against the operator's needs. An optional buffer that was left out is null.
struct Operands {
  std::span<const runtime::BufferAt> buffers;
  runtime::BufferAt scratch;
  std::span<const cl::Buffer> pre_userdata, post_userdata;
  double alpha = 0, beta = 0;
  Count first_step = 0, end_step = 1;
};

// What a bake depends on beside the operator itself.
struct Target {
  runtime::Device device;
  std::optional<Callback> pre, post;
  std::string dump_path;
};

// An operator's kernels on one device. Calls on it do not overlap; its runs may.
class Executable {
 public:
  virtual ~Executable() = default;

  virtual void enqueue(runtime::Chain& chain, const Operands& operands) = 0;

  [[nodiscard]] virtual Count scratch_bytes() const { return 0; }
  [[nodiscard]] virtual std::vector<std::string> pass_names() const = 0;
  [[nodiscard]] virtual std::string description() const = 0;
};

// A checked descriptor. It never changes, so copies of a plan share it.
class Operator {
 public:
  virtual ~Operator() = default;

  [[nodiscard]] virtual const char* name() const = 0;
  [[nodiscard]] virtual std::vector<Need> needs() const = 0;
  [[nodiscard]] virtual bool needs_double() const = 0;
  [[nodiscard]] virtual Count step_count() const { return 1; }

  [[nodiscard]] virtual std::unique_ptr<Executable> bake(const Target& target) const = 0;
};

}  // namespace clfft::ops

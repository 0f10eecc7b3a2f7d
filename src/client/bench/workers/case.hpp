#pragma once

#include <cstddef>
#include <memory>

#include "bench/channel.hpp"
#include "bench/workers/backend.hpp"

namespace clfft::client::bench {

// One task with its arrays, from planning to the check.
class Case {
 public:
  virtual ~Case() = default;

  virtual void plan() = 0;
  // Both return the seconds that the library took for a launch.
  virtual double load_and_launch() = 0;
  virtual double time(std::size_t launches) = 0;

  [[nodiscard]] virtual Json facts() = 0;

  // Does all that may fail before the output is sent.
  virtual void settle() = 0;
  virtual void send_output(const Channel& channel) = 0;
};

// The result is checked in the worker, so all that it sends is its error.
[[nodiscard]] std::unique_ptr<Case> make_operation_case(Backend& backend, const Task& task);

[[nodiscard]] std::unique_ptr<Case> make_transform_case(Backend& backend, const Task& task);

}  // namespace clfft::client::bench

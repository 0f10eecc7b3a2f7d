#pragma once

#include <clFFT.ext.h>

#include <cstddef>
#include <string>
#include <vector>

#include "common/device.hpp"
#include "common/layout.hpp"
#include "common/problem.hpp"

namespace clfft::client {

// Throws the status's name with the library's message, unless it is success.
void check(clfftStatus status);

// The library is set up while one of these lives.
class Setup {
 public:
  explicit Setup(bool dump_kernels = false);
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() { clfftTeardown(); }
};

using Buffers = std::vector<cl::Buffer>;  // One for each plane.

// Owns a plan for a problem of any rank. Both its scales are 1 until they are set.
class Plan {
 public:
  Plan(const Session& session, const Problem& problem, const Placement& placement);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  [[nodiscard]] clfftPlanHandle handle() const { return handle_; }

  void set_scale(double scale) const;
  void set_callback(clfftCallbackType type, const std::string& name, const std::string& source,
                    const cl::Buffer& userdata = {}) const;
  void bake(bool tune);

  // The output is ignored in place.
  void enqueue(const Buffers& input, const Buffers& output);
  [[nodiscard]] std::vector<double> pass_seconds(const Buffers& input, const Buffers& output) const;

  [[nodiscard]] std::size_t passes() const;
  [[nodiscard]] std::size_t scratch_bytes() const;
  [[nodiscard]] std::string description() const;

 private:
  explicit Plan(cl::CommandQueue queue, clfftDirection direction) : queue_(std::move(queue)), direction_(direction) {}

  cl::CommandQueue queue_;
  clfftDirection direction_;
  clfftPlanHandle handle_ = 0;
};

}  // namespace clfft::client

#pragma once

#include <clFFT.ext.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "opencl/session.hpp"
#include "problems/layout.hpp"
#include "problems/problem.hpp"
#include "problems/stages.hpp"

namespace clfft::client {

// Throws the status's name with the library's message, unless it is success.
void check(clfftStatus status);

// A descriptor with every field at its default.
template <class Descriptor>
[[nodiscard]] Descriptor blank() {
  Descriptor descriptor{};
  descriptor.size = sizeof descriptor;
  return descriptor;
}

// The library is set up while one of these lives.
class Setup {
 public:
  explicit Setup(bool dump_kernels = false);
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;
  ~Setup() { clfftTeardown(); }
};

using Buffers = std::vector<Buffer>;  // One for each plane.

// Owns a plan of any kind.
class PlanOwner {
 public:
  PlanOwner(const PlanOwner&) = delete;
  PlanOwner& operator=(const PlanOwner&) = delete;

  [[nodiscard]] clfftPlanHandle handle() const { return handle_; }
  [[nodiscard]] std::size_t passes() const;
  [[nodiscard]] std::size_t scratch_bytes() const;
  [[nodiscard]] std::string description() const;

 protected:
  explicit PlanOwner(const Session& session) : queue_(session.queue()) {}
  ~PlanOwner();

  // Calls get(capacity, text, needed) as the library's functions that give text expect.
  [[nodiscard]] static std::string fetch_text(const std::function<clfftStatus(std::size_t, char*, std::size_t*)>& get);

  cl_command_queue queue_;  // The session outlives its plans.
  clfftPlanHandle handle_ = 0;
};

// A transform of any rank. Both its scales are 1 until they are set.
class Plan : public PlanOwner {
 public:
  // With stages, the layouts are those of the packed problem, and the placement gives only the strides and distances.
  Plan(const Session& session, const Problem& problem, const Placement& placement, const Stages& stages = {});

  void set_scale(double scale) const;
  void set_callback(clfftCallbackType type, const std::string& name, const std::string& source,
                    const Buffer& userdata = {}) const;
  void bake(bool tune);

  // The output is ignored in place.
  void enqueue(const Buffers& input, const Buffers& output);
  [[nodiscard]] std::vector<double> pass_seconds(const Buffers& input, const Buffers& output) const;

 private:
  void set_filters(const Session& session, const Problem& problem, const Filters& filters);
  void set_frames(const Problem& problem, const Framing& frames) const;
  void set_measure(Measure measure) const;

  clfftDirection direction_;
  Buffer filters_;  // A plan on CUDA cannot retain them.
};

}  // namespace clfft::client

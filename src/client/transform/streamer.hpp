#pragma once

#include <clFFT.jobs.hpp>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "plans/plan.hpp"
#include "transform/job.hpp"

namespace clfft::client::transform {

// Whether the device holds the packed input and output at once, with as much again for scratch.
[[nodiscard]] bool fits(const Device& device, const Job& job);

struct StreamOutcome {
  std::optional<double> error;  // the largest of any checked part; none if no input was finite
  std::size_t checked = 0;      // transforms
  bool passed = true;
  double seconds = 0, transfer_seconds = 0;  // 0 unless timed
};

// Runs a job's batch from the host through several devices, whole or part by part.
class Streamer {
 public:
  Streamer(const std::vector<Device>& devices, const Job& job);

  // Transforms as many items as the packed input holds, and checks some that are spread evenly among them.
  template <class Real>
  void transform(const std::vector<Real>& input, std::vector<Real>& output,
                 const std::function<void(cl_ulong done, cl_ulong)>& progress);

  // Times the whole batch, and the same transfers with no transform between them.
  void time(std::span<const std::byte> input, std::span<std::byte> output);

  [[nodiscard]] std::size_t device_count() const { return device_count_; }
  [[nodiscard]] const StreamOutcome& outcome() const { return outcome_; }

 private:
  void stream(std::span<const std::byte> input, std::span<std::byte> output,
              std::function<void(cl_ulong, cl_ulong)> progress = {}) const;

  template <class Real>
  void check_sample(const std::vector<Real>& input, const std::vector<Real>& output);

  Job job_;
  std::size_t device_count_;
  Session first_;
  Plan plan_;
  JobQueue queue_;
  StreamOutcome outcome_;
};

}  // namespace clfft::client::transform

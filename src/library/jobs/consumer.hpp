#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "jobs/job.hpp"
#include "jobs/staging.hpp"

namespace clfft::jobs {

// Runs jobs on one device. Several threads bring one each: their transfers overlap, and their kernels take turns.
class Consumer {
 public:
  // What one thread keeps from job to job.
  struct Lane {
    std::unique_ptr<Staging> staging;
    std::vector<cl::Buffer> buffers;
  };

  Consumer(std::size_t index, const cl::Device& device, std::size_t lanes);

  [[nodiscard]] const cl::Device& device() const { return device_; }
  [[nodiscard]] bool suits(const Job& job) const;

  // What the arrays of its jobs may take together. The rest of the memory is for scratch, tables and other users.
  [[nodiscard]] std::uint64_t budget() const { return budget_; }

  [[nodiscard]] Outcome run(const Job& job, Lane& lane) noexcept;

 private:
  void allocate(const Job& job, Lane& lane) const;
  void execute(const Job& job, const Lane& lane, Seconds& seconds);

  cl::Device device_;
  cl_device_type type_;
  std::uint64_t budget_, lane_budget_;
  std::mutex turn_;  // guards the station's queue and program
  Station station_;
};

}  // namespace clfft::jobs

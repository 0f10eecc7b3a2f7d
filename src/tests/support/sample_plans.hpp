#pragma once

#include <clFFT.ops.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "support/device.hpp"

// A small plan of every kind, with its arrays, for the tests that treat all kinds alike.
namespace clfft::test {

struct Contents {
  std::vector<std::byte> bytes;
  bool holds_floats = false;
};
using Arrays = std::vector<Contents>;

struct SamplePlan {
  std::string name;
  std::function<clfftStatus(clfftPlanHandle*)> create;
  Arrays arrays;  // as they are before a run
  bool is_transform = false;
  std::function<clfftStatus(clfftPlanHandle)> set_up = [](clfftPlanHandle) { return CLFFT_SUCCESS; };

  [[nodiscard]] std::vector<cl::Buffer> uploaded() const;
  [[nodiscard]] Arrays downloaded(const std::vector<cl::Buffer>& buffers) const;

  // Forward, or with an alpha of 1.
  [[nodiscard]] clfftStatus enqueue(clfftPlanHandle plan, const std::vector<cl::Buffer>& buffers,
                                    const cl::CommandQueue& queue = machine().queue, cl_event* done = nullptr) const;

  // The arrays after a run of a fresh plan.
  [[nodiscard]] Arrays outcome(Pose pose = Pose::real) const;

  friend std::ostream& operator<<(std::ostream& out, const SamplePlan& sample) { return out << sample.name; }
};

// Each file in sample_plans/ adds those of one kind of plan, with a constant of the type Registered<SamplePlans>.
struct SamplePlans {
  using Make = std::vector<SamplePlan> (*)();

  std::string name;
  Make usual;
  Make rarer = nullptr;  // at the least sizes that reach an operator's remaining kernels
  int place = 0;
};

[[nodiscard]] std::vector<SamplePlan> sample_plans();
[[nodiscard]] std::vector<SamplePlan> rarer_sample_plans();
// One of the usual ones.
[[nodiscard]] SamplePlan sample_plan(const std::string& name);

// Floats to within the rounding of a different order of sums, and all else exactly.
[[nodiscard]] testing::AssertionResult agree(const Arrays& actual, const Arrays& expected);

}  // namespace clfft::test

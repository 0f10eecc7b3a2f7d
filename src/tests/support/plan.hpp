#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/counting.hpp"
#include "support/problem.hpp"

namespace clfft::test {

// Where the machine's device has no double precision, says so and marks the running test as skipped. The test goes on,
// and can still fail.
[[nodiscard]] bool skipped_for_want_of_double();

// Throws the status and the library's message, unless the call succeeded. A call that is refused because the machine's
// device has no double precision ends the test as skipped.
void require(clfftStatus status);

// The call gave this error, and the library's message holds each of the words.
[[nodiscard]] testing::AssertionResult refused(clfftStatus status, clfftStatus expected,
                                               std::initializer_list<std::string_view> words = {});

// Owns a plan of the C interface, and converts to its handle.
class TestPlan {
 public:
  // With all the defaults.
  explicit TestPlan(std::initializer_list<std::size_t> lengths);

  // Set up for the problem, but not baked.
  explicit TestPlan(const Problem& problem, const cl::Context& context = machine().context);

  TestPlan(const TestPlan&) = delete;
  TestPlan& operator=(const TestPlan&) = delete;
  ~TestPlan() { clfftDestroyPlan(&handle_); }

  operator clfftPlanHandle() const { return handle_; }  // NOLINT(google-explicit-constructor)

  [[nodiscard]] const std::vector<CountingCallback>& callbacks() const { return callbacks_; }

 private:
  clfftPlanHandle handle_ = 0;
  std::vector<CountingCallback> callbacks_;
};

[[nodiscard]] clfftStatus bake(clfftPlanHandle plan, const cl::CommandQueue& queue = machine().queue);
[[nodiscard]] bool is_baked(clfftPlanHandle plan);

// Each of these bakes the plan first.
[[nodiscard]] std::size_t scratch_bytes(clfftPlanHandle plan);
[[nodiscard]] cl_uint pass_count(clfftPlanHandle plan);
[[nodiscard]] std::string description(clfftPlanHandle plan);

// One transform on the machine's queue, with one buffer on each side.
[[nodiscard]] clfftStatus enqueue(clfftPlanHandle plan, const cl::Buffer& input, const cl::Buffer& output = {},
                                  clfftDirection direction = CLFFT_FORWARD, const cl::Buffer& scratch = {});

// A zeroed descriptor that knows its size.
template <class Descriptor>
[[nodiscard]] Descriptor sized() {
  Descriptor descriptor{};
  descriptor.size = sizeof descriptor;
  return descriptor;
}

}  // namespace clfft::test

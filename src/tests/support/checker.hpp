#pragma once

#include <gtest/gtest.h>

#include <span>
#include <string>

#include "support/describe.hpp"
#include "support/plan.hpp"
#include "support/reference.hpp"
#include "support/trial.hpp"

namespace clfft::test {

// Bakes the problem once and runs it in each of its directions. The results are within the error bound, nothing else
// was written, and counting callbacks saw each element once.
[[nodiscard]] testing::AssertionResult is_solved(const Problem& problem);

// The same, with a plan that the test has prepared.
[[nodiscard]] testing::AssertionResult solves(clfftPlanHandle plan, const Problem& problem,
                                              std::span<const CountingCallback> callbacks = {});

// The verdict on a trial that the test has run to its end, or on any other result.
[[nodiscard]] testing::AssertionResult is_right(Trial& trial);
[[nodiscard]] testing::AssertionResult is_right(const Problem& problem, clfftDirection direction, const Values& input,
                                                const Values& output);

// A table of the largest errors of the results that passed, by the class of their bound.
[[nodiscard]] std::string worst_errors();

}  // namespace clfft::test

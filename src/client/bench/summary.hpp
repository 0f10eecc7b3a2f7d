#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bench/comparison.hpp"

namespace clfft::client::bench {

// How many times as fast one entry ran as another; none unless both were right.
[[nodiscard]] std::optional<double> speed_ratio(const Comparison& comparison, const std::string& entry,
                                                const std::string& other);

[[nodiscard]] const char* status_name(Status status);

// The parts of the JSON report, as docs/benchmark.md describes them.
[[nodiscard]] Json comparison_json(const Comparison& comparison);
[[nodiscard]] Json operation_json(const Comparison& comparison);
[[nodiscard]] Json summary_json(std::span<const Comparison> comparisons, const std::vector<std::string>& peers);

}  // namespace clfft::client::bench

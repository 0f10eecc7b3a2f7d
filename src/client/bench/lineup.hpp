#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "bench/contest.hpp"
#include "bench/shapes.hpp"

// Who meets whom.
namespace clfft::client::bench {

inline constexpr const char* ours = "clFFT";
inline constexpr const char* floor_copy = "copy";
inline constexpr std::array form_labels{"backward", "real-backward", "in-place", "planar"};

// Every library but ours and the copy.
[[nodiscard]] std::vector<std::string> peer_names(const std::vector<Library>& libraries);

// Ours comes first. Each library's entry bears its name, and each of our other forms its label.
[[nodiscard]] Contest shape_contest(const Shape& shape, std::size_t bytes, const std::vector<std::string>& peers,
                                    bool with_forms);

// Whether that peer has the operator.
[[nodiscard]] bool offers(const std::string& peer, const Operation& operation);

// Ours comes first; then the peers that have the operator, or the copy if its traffic bounds it.
[[nodiscard]] Contest operation_contest(const Operation& operation, const std::vector<std::string>& peers);

// In each, the first entry uses the feature and the others are what it is compared with.
[[nodiscard]] std::vector<Contest> feature_contests(std::size_t bytes, const std::vector<std::string>& peers);

}  // namespace clfft::client::bench

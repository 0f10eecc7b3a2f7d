#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "bench/comparison.hpp"
#include "bench/operation.hpp"
#include "bench/shapes.hpp"

// The other libraries, and which of them each task is compared with.
namespace clfft::client::bench {

inline constexpr const char* ours = "clFFT";
inline constexpr const char* floor_copy = "copy";
inline constexpr std::array form_labels{"backward", "real-backward", "in-place", "planar"};

// The devices on which a peer takes part by default.
enum class Usual : std::uint8_t { on_cpu, on_others };

// Its worker is workers/NAME.cpp, with the name in lower case. An operation lists the peers that have its operator.
struct Peer {
  const char* name;
  Usual usual;
  bool has_transforms = false;

  [[nodiscard]] bool runs_on_host() const { return usual == Usual::on_cpu; }
};

inline constexpr std::array known_peers{
    Peer{"FFTW", Usual::on_cpu, true},
    Peer{"MKL", Usual::on_cpu, true},
    Peer{"cuFFT", Usual::on_others, true},
    Peer{"VkFFT", Usual::on_others, true},
    Peer{"VkFFT-CUDA", Usual::on_others, true},
    Peer{"OpenBLAS", Usual::on_cpu},
    Peer{"cuBLAS", Usual::on_others},
    Peer{"cuSOLVER", Usual::on_others},
    Peer{"cuSPARSE", Usual::on_others},
    Peer{"parasail", Usual::on_cpu},
    Peer{"Eigen", Usual::on_cpu},
    Peer{"loops", Usual::on_cpu},
    Peer{"Boost", Usual::on_cpu},
    Peer{"CLBlast", Usual::on_others},
    Peer{"zlib", Usual::on_cpu},
};

// Every library but ours and the copy.
[[nodiscard]] std::vector<std::string> peer_names(const std::vector<Library>& libraries);

// Ours comes first. Each library's entry bears its name, and each of our other forms its label.
[[nodiscard]] Comparison shape_comparison(const Shape& shape, std::size_t bytes, const std::vector<std::string>& peers,
                                          bool with_forms);

[[nodiscard]] bool offers(const std::string& peer, const Operation& operation);

// Ours comes first; then the copy, if it bounds the operation, and the peers that have the operator.
[[nodiscard]] Comparison operation_comparison(const Operation& operation, const std::vector<std::string>& peers);

// In each, the first entry uses the feature and the others are what it is compared with.
[[nodiscard]] std::vector<Comparison> feature_comparisons(std::size_t bytes, const std::vector<std::string>& peers);

}  // namespace clfft::client::bench

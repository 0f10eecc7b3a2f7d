#include "bench/peers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clfft::client::bench {
namespace {

// The copy moves the signal in rows of 1 KiB, whatever its type.
Task copy_task(std::size_t bytes) { return {filling({.lengths = {128}}, bytes), Variant::copy}; }

void add_forms(Comparison& comparison, const Problem& problem) {
  const auto [backward, real_backward, in_place, planar] = form_labels;
  Problem reversed = problem;
  reversed.inverse = true;
  if (problem.kind == Kind::r2c) reversed.kind = Kind::c2r;
  if (problem.kind != Kind::c2r) {
    comparison.entries.push_back({problem.kind == Kind::c2c ? backward : real_backward, ours, {reversed}});
  }
  comparison.entries.push_back({in_place, ours, {problem, Variant::in_place}});
  comparison.entries.push_back({planar, ours, {problem, Variant::planar}});
}

}  // namespace

std::vector<std::string> peer_names(const std::vector<Library>& libraries) {
  std::vector<std::string> names;
  for (const Library& library : libraries) {
    if (library.name != ours && library.name != floor_copy) names.push_back(library.name);
  }
  return names;
}

Comparison shape_comparison(const Shape& shape, std::size_t bytes, const std::vector<std::string>& peers,
                            bool with_forms) {
  const Problem problem = shape.has_batch ? shape.problem : filling(shape.problem, bytes);
  const std::string name = shape_name(problem) + (shape.has_batch ? fmt::format("@{}", problem.batch) : "");
  Comparison comparison{name, shape.group, {{ours, ours, {problem}}}};
  comparison.entries.push_back({floor_copy, floor_copy, copy_task(problem.batch * signal_bytes(problem))});
  for (const std::string& peer : peers) comparison.entries.push_back({peer, peer, {problem}});
  if (with_forms) add_forms(comparison, problem);
  return comparison;
}

bool offers(const std::string& peer, const Operation& operation) {
  return std::ranges::count(operation.peers, peer) != 0;
}

Comparison operation_comparison(const Operation& operation, const std::vector<std::string>& peers) {
  const Task task{{}, Variant::operation, operation.name};
  Comparison comparison{operation.name, operation.operator_name, {{ours, ours, task}}};
  if (offers(floor_copy, operation))
    comparison.entries.push_back({floor_copy, floor_copy, copy_task(operation.result_bytes)});
  for (const std::string& peer : peers) {
    if (offers(peer, operation)) comparison.entries.push_back({peer, peer, task});
  }
  return comparison;
}

std::vector<Comparison> feature_comparisons(std::size_t bytes, const std::vector<std::string>& peers) {
  const auto against_plain = [&](const char* feature, Variant variant, std::size_t length) {
    const Problem problem = filling({.lengths = {length}}, bytes);
    return Comparison{
        shape_name(problem), feature, {{feature, ours, {problem, variant}}, {"plain transform", ours, {problem}}}};
  };
  Comparison convolution = against_plain("convolution", Variant::convolution, 4096);
  if (std::ranges::count(peers, "cuFFT") != 0) {
    convolution.entries.push_back({"cuFFT, multiply, cuFFT", "cuFFT", convolution.entries[0].task});
  }
  return {against_plain("callbacks", Variant::callbacks, 1024), against_plain("callbacks", Variant::callbacks, 4096),
          against_plain("half storage", Variant::half, 1024), convolution};
}

}  // namespace clfft::client::bench

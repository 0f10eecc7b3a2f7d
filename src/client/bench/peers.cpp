#include "bench/peers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

// The copy moves the signal in rows of 1 KiB, whatever its type.
Task copy_task(std::size_t bytes, bool in_place = false) {
  return {.problem = filling({.lengths = {128}}, bytes), .variant = Variant::copy, .arrangement = {in_place}};
}

// Each differs from the listed task in one respect, unless that task has the form already or cannot have it.
void add_forms(Comparison& comparison, const Task& listed) {
  const auto [backward, real_backward, in_place, planar] = form_labels;
  const auto add = [&](const char* label) -> Task& {
    return comparison.entries.emplace_back(Entry{label, ours, listed}).task;
  };
  const Kind kind = listed.problem.kind;
  if (kind == Kind::c2c) add(backward).problem.inverse = true;
  if (kind == Kind::r2c) add(real_backward).problem.kind = Kind::c2r;
  if (!listed.arrangement.in_place && (kind == Kind::c2c || !listed.arrangement.columns))
    add(in_place).arrangement.in_place = true;
  if (kind == Kind::c2c || !listed.arrangement.in_place) add(planar).variant = Variant::planar;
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
  const Task task{.problem = problem, .arrangement = shape.arrangement};
  Comparison comparison{shape.name(), shape.group, {{ours, ours, task}}};
  const std::size_t signal = checked_product(problem.batch, signal_bytes(problem));
  comparison.entries.push_back({floor_copy, floor_copy, copy_task(signal, shape.arrangement.in_place)});
  for (const std::string& peer : peers) comparison.entries.push_back({peer, peer, task});
  if (with_forms) add_forms(comparison, task);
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
  for (const std::string& peer : peers) {
    const Task task = convolution.entries[0].task;
    if (peer == "cuFFT") convolution.entries.push_back({"cuFFT, multiply, cuFFT", peer, task});
    if (peer.starts_with("VkFFT")) convolution.entries.push_back({peer + ", fused", peer, task});
  }
  return {against_plain("callbacks", Variant::callbacks, 1024), against_plain("callbacks", Variant::callbacks, 4096),
          against_plain("half storage", Variant::half, 1024), convolution};
}

}  // namespace clfft::client::bench

#include "bench/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/peers.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

// Where the best peer takes less, the cost of a launch through a driver decides the ratio more than any kernel does.
constexpr double short_job_seconds = 50e-6;

// The geometric mean and the extremes of a ratio, over the comparisons that have it; null if none does.
template <class Ratio>
Json statistics(std::span<const Comparison> comparisons, const std::string& group, const Ratio& ratio_of) {
  std::vector<std::pair<double, std::string>> ratios;
  double logarithms = 0;
  for (const Comparison& comparison : comparisons) {
    const std::optional<double> ratio = ratio_of(comparison);
    if (!ratio || (group != "all" && group != comparison.group)) continue;
    ratios.emplace_back(*ratio, comparison.name);
    logarithms += std::log(*ratio);
  }
  if (ratios.empty()) return nullptr;
  const auto [worst, worst_shape] = std::ranges::min(ratios);
  return {{"geometric_mean", std::exp(logarithms / static_cast<double>(ratios.size()))},
          {"shapes", ratios.size()},
          {"worst", worst},
          {"worst_shape", worst_shape}};
}

// Our speed over that of the fastest peer.
std::optional<double> speed_against_best(const Comparison& comparison, const std::vector<std::string>& peers) {
  std::optional<double> least;
  for (const std::string& peer : peers) {
    if (const auto ratio = speed_ratio(comparison, ours, peer)) least = std::min(*ratio, least.value_or(*ratio));
  }
  return least;
}

Json group_json(std::span<const Comparison> comparisons, const std::string& group,
                const std::vector<std::string>& peers) {
  const auto ratio = [&](const std::string& entry, const std::string& other) {
    return statistics(comparisons, group,
                      [&](const Comparison& comparison) { return speed_ratio(comparison, entry, other); });
  };
  Json record{{"group", group}, {"speed_against", {{floor_copy, ratio(ours, floor_copy)}}}};
  for (const std::string& peer : peers) record["speed_against"][peer] = ratio(ours, peer);
  record["speed_against_best"] = statistics(
      comparisons, group, [&](const Comparison& comparison) { return speed_against_best(comparison, peers); });
  record["speed_against_best_over_50_us"] = statistics(comparisons, group, [&](const Comparison& comparison) {
    const std::optional<double> speed = speed_against_best(comparison, peers);
    return speed && *speed * comparison.timed(ours)->seconds > short_job_seconds ? speed : std::nullopt;
  });
  for (const char* form : form_labels) record["speed_of_forms"][form] = ratio(form, ours);
  return record;
}

Json library_json(std::span<const Comparison> comparisons, const std::string& name) {
  Json record{{"name", name}};
  const auto note_worst = [&](const std::string& key, double value, const Comparison& comparison) {
    if (value < record.value(key, 0.0)) return;
    record[key] = value;
    record[key + "_shape"] = comparison.name;
  };
  std::vector<double> bakes;
  for (const Comparison& comparison : comparisons) {
    const Result* result = comparison.timed(name);
    if (result == nullptr) continue;
    bakes.push_back(result->bake_seconds);
    note_worst("worst_bake_seconds", result->bake_seconds, comparison);
    note_worst(comparison.entries[0].task.problem.is_double ? "worst_error_f64" : "worst_error_f32", result->error,
               comparison);
  }
  record["shapes"] = bakes.size();
  if (!bakes.empty()) record["median_bake_seconds"] = median(bakes);
  return record;
}

}  // namespace

std::optional<double> speed_ratio(const Comparison& comparison, const std::string& entry, const std::string& other) {
  const Result* first = comparison.timed(entry);
  const Result* second = comparison.timed(other);
  if (first == nullptr || second == nullptr) return std::nullopt;
  return second->seconds / first->seconds;
}

const char* status_name(Status status) {
  constexpr std::array names{"ok", "refused", "wrong", "failed", "crashed", "hung"};
  return names.at(static_cast<std::size_t>(status));
}

Json comparison_json(const Comparison& comparison) {
  Json record{
      {"shape", comparison.name}, {"group", comparison.group}, {"batch", comparison.entries[0].task.problem.batch}};
  for (const Entry& entry : comparison.entries) {
    const Result& result = entry.result;
    Json& item = record["results"][entry.label] = result.facts;
    item["status"] = status_name(result.status);
    if (result.ok()) {
      item.update({{"seconds", result.seconds}, {"bake_seconds", result.bake_seconds}, {"error", result.error}});
    } else {
      item["message"] = result.message;
    }
  }
  return record;
}

Json operation_json(const Comparison& comparison) {
  const auto operation = operation_named(comparison.name);
  Json record = comparison_json(comparison);
  record.update(
      {{"flops", operation->flops}, {"result_bytes", operation->result_bytes}, {"speed_against", Json::object()}});
  record.update(operation->counts());
  for (const Entry& other : std::span(comparison.entries).subspan(1)) {
    const auto ratio = speed_ratio(comparison, ours, other.label);
    record["speed_against"][other.label] = ratio ? Json(*ratio) : Json();
  }
  return record;
}

Json summary_json(std::span<const Comparison> comparisons, const std::vector<std::string>& peers) {
  std::vector<std::string> groups;
  for (const Comparison& comparison : comparisons) {
    if (std::ranges::count(groups, comparison.group) == 0) groups.push_back(comparison.group);
  }
  groups.emplace_back("all");

  Json summary;
  for (const std::string& group : groups) summary["groups"].push_back(group_json(comparisons, group, peers));
  summary["libraries"].push_back(library_json(comparisons, ours));
  for (const std::string& peer : peers) summary["libraries"].push_back(library_json(comparisons, peer));
  return summary;
}

}  // namespace clfft::client::bench

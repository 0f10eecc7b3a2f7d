#include "bench/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "bench/peers.hpp"
#include "bench/summary.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

constexpr std::size_t time_width = 8;

// Right-aligned under its title.
std::string cell(const std::string& title, const std::string& text, std::size_t least_width = 6) {
  return fmt::format(" {:>{}}", text, std::max(least_width, title.size()));
}

std::string ratio_cell(const std::string& title, std::optional<double> ratio) {
  return cell(title, ratio ? fmt::format("{:.2f}", *ratio) : "-");
}

std::string mean_cell(const std::string& title, const Json& statistics) {
  return ratio_cell(title, statistics.is_null() ? std::nullopt : std::optional<double>(statistics["geometric_mean"]));
}

std::string time_text(const Result& result) {
  if (!result.ok()) return status_name(result.status);
  return fmt::format("{:.{}f}", result.seconds * 1e6, result.seconds < 1e-4 ? 1 : 0);
}

std::string row_title(const Comparison& comparison, std::size_t number, std::size_t total) {
  return fmt::format("{}/{} {}", number, total, comparison.name);
}

void print_bakes(const Comparison& comparison) {
  std::vector<std::string> bakes;
  for (const Entry& entry : comparison.entries) {
    if (entry.label != entry.library || entry.label == floor_copy || !entry.result.ok()) continue;
    bakes.push_back(fmt::format("{} {:.1f}", entry.label, entry.result.bake_seconds * 1e3));
  }
  fmt::print("  bake, ms: {}\n", fmt::join(bakes, ", "));
}

std::string plan_cells(const Result& result) {
  if (!result.ok()) return "";
  return fmt::format(" {:>6} {:>7.1f} {:>6.0f} {:>7.1e}", result.facts.value("passes", 0),
                     result.facts.value("scratch_bytes", 0.0) / mebibyte, result.bake_seconds * 1e3, result.error);
}

void print_plan(const Entry& entry) {
  fmt::print("  {}: {}\n", entry.label, entry.result.facts["description"].get<std::string>());
  std::vector<double> times = entry.result.facts["pass_seconds"];
  for (double& time : times) time *= 1e6;
  if (!entry.result.facts.contains("pass_names")) return fmt::print("  passes, us: {:.1f}\n", fmt::join(times, " + "));
  const std::vector<std::string> names = entry.result.facts["pass_names"];
  for (std::size_t pass = 0; pass < names.size(); ++pass)
    fmt::print("  {:>10.1f} us in {}\n", times[pass], names[pass]);
}

void print_library(const Json& library) {
  if (library["shapes"] == 0) return;
  fmt::print("{}, right on {}: bake median {:.0f} ms, worst {:.0f} ms ({})", library["name"].get<std::string>(),
             library["shapes"].get<int>(), library["median_bake_seconds"].get<double>() * 1e3,
             library["worst_bake_seconds"].get<double>() * 1e3, library["worst_bake_seconds_shape"].get<std::string>());
  for (const std::string key : {"worst_error_f32", "worst_error_f64"}) {
    if (!library.contains(key)) continue;
    fmt::print("; worst error {:.1e} ({})", library[key].get<double>(), library[key + "_shape"].get<std::string>());
  }
  fmt::print("\n");
}

void print_worst(const std::string& what, const Json& statistics) {
  if (statistics.is_null()) return;
  fmt::print("Worst {}: {:.2f} ({})\n", what, statistics["worst"].get<double>(),
             statistics["worst_shape"].get<std::string>());
}

}  // namespace

std::string Table::ratio_heading() const {
  std::string text = cell(floor_copy, floor_copy);
  for (const std::string& peer : peers) text += cell(peer, peer);
  if (!forms.empty()) text += " |";
  for (const std::string& form : forms) text += cell(form, form);
  return text;
}

void Table::make_room_for(const std::vector<Comparison>& comparisons) {
  for (const Comparison& comparison : comparisons)
    name_width = std::max(name_width, row_title(comparison, comparisons.size(), comparisons.size()).size());
}

void Table::print_heading() const {
  std::string times = cell(ours, ours, time_width) + cell(floor_copy, floor_copy, time_width);
  for (const std::string& peer : peers) times += cell(peer, peer, time_width);
  fmt::print("\nMicroseconds | our speed over each other's{} | our passes, scratch MiB, bake ms, error\n",
             forms.empty() ? "" : " | speed of our other forms over the listed one");
  fmt::print("{:<{}}{} |{} | passes scratch   bake   error\n", "", name_width, times, ratio_heading());
  std::fflush(stdout);
}

void Table::print_row(const Comparison& comparison, std::size_t number, std::size_t total) const {
  std::string times;
  std::string ratios;
  for (const Entry& entry : comparison.entries) {
    if (entry.label != entry.library) continue;
    times += cell(entry.label, time_text(entry.result), time_width);
    if (entry.label != ours) ratios += ratio_cell(entry.label, speed_ratio(comparison, ours, entry.label));
  }
  if (!forms.empty()) ratios += " |";
  for (const std::string& form : forms) ratios += ratio_cell(form, speed_ratio(comparison, form, ours));
  fmt::print("{:<{}}{} |{} |{}\n", row_title(comparison, number, total), name_width, times, ratios,
             plan_cells(comparison.entries[0].result));
  if (explain) print_bakes(comparison);
  print_notes(comparison);
}

void Table::print_notes(const Comparison& comparison) const {
  for (const Entry& entry : comparison.entries) {
    const Result& result = entry.result;
    if (!result.ok() && (entry.library == ours || result.status != Status::refused)) {
      fmt::print("  {} {}: {}\n", entry.label, status_name(result.status), result.message);
    }
    if (result.ok() && !result.facts.value("stayed_finite", true))
      fmt::print("  {} overflowed while it was timed, so its time is in doubt\n", entry.label);
    if (explain && result.facts.contains("description")) print_plan(entry);
  }
  std::fflush(stdout);
}

void Table::print_summary(const Json& summary) const {
  fmt::print("\n{:<{}}{} |{}\n", "Geometric means of speed", name_width, ratio_heading(),
             cell("best peer", "best peer"));
  for (const Json& group : summary["groups"]) {
    std::string means = mean_cell(floor_copy, group["speed_against"][floor_copy]);
    for (const std::string& peer : peers) means += mean_cell(peer, group["speed_against"][peer]);
    if (!forms.empty()) means += " |";
    for (const std::string& form : forms) means += mean_cell(form, group["speed_of_forms"][form]);
    fmt::print("{:<{}}{} |{}\n", group["group"].get<std::string>(), name_width, means,
               mean_cell("best peer", group["speed_against_best"]));
  }
  const Json& all = summary["groups"].back();
  print_worst("against the best peer", all["speed_against_best"]);
  if (all["speed_against_best_over_50_us"] != all["speed_against_best"])
    print_worst("where the best peer takes over 50 us", all["speed_against_best_over_50_us"]);
  for (const std::string& peer : peers) print_worst("against " + peer, all["speed_against"][peer]);
  print_worst("against the copy", all["speed_against"][floor_copy]);
  for (const std::string& form : forms) print_worst(form + " form", all["speed_of_forms"][form]);
  for (const Json& library : summary["libraries"]) print_library(library);
}

void Table::print_operation(const Comparison& comparison) const {
  fmt::print("{}\n", comparison.name);
  const auto operation = operation_named(comparison.name);
  for (const Entry& entry : comparison.entries) {
    const Result& result = entry.result;
    fmt::print("  {:<9}{:>10}", entry.label, time_text(result));
    if (result.ok()) {
      fmt::print(" us {:>16}, bake {:>5.0f} ms, error {:.1e}", operation->rate(result.seconds, result.facts),
                 result.bake_seconds * 1e3, result.error);
    }
    const auto ratio = speed_ratio(comparison, ours, entry.label);
    fmt::print("{}\n", ratio && entry.label != ours ? fmt::format("; our speed is {:.2f} of it", *ratio) : "");
  }
  print_notes(comparison);
}

void Table::print_feature(const Comparison& comparison) const {
  const Entry& feature = comparison.entries[0];
  const auto time_of = [](const Entry& entry) { return time_text(entry.result) + (entry.result.ok() ? " us" : ""); };
  fmt::print("{}, {}: {}", feature.label, comparison.name, time_of(feature));
  if (feature.result.ok()) fmt::print(" (error {:.1e})", feature.result.error);
  for (const Entry& other : std::span(comparison.entries).subspan(1)) {
    fmt::print("; {}: {}", other.label, time_of(other));
    if (const auto ratio = speed_ratio(comparison, feature.label, other.label)) fmt::print(", speed {:.2f}", *ratio);
  }
  fmt::print("\n");
  print_notes(comparison);
}

}  // namespace clfft::client::bench

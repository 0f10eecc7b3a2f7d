#include "fft/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <utility>

namespace clfft::fft {
namespace {

// Format 2 has added the lag.
constexpr const char *heading = "recipe 2", *earlier_heading = "recipe 1";

// Adds one line, a word and its numbers, to the recipe. Only a missing lane dimension is negative.
bool take(Recipe& recipe, const std::string& word, const std::vector<Count>& numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i)
    if (numbers[i] < (word == "tiling" && i == 1 ? -1 : 0)) return false;
  if (word == "lanes" && numbers.size() == 1 && std::in_range<int>(numbers[0])) {
    recipe.lanes = static_cast<int>(numbers[0]);
  } else if (word == "lag" && numbers.size() == 1) {
    recipe.lag = numbers[0];
  } else if (word == "segment" && numbers.size() == 1) {
    recipe.decomposition.push_back({{}, numbers[0] != 0});
  } else if (word == "sweep" && !recipe.decomposition.empty() && numbers.size() % 2 == 0) {
    std::vector<Factor>& factors = recipe.decomposition.back().sweeps.emplace_back();
    for (std::size_t i = 0; i < numbers.size(); i += 2)
      factors.push_back({static_cast<std::size_t>(numbers[i]), numbers[i + 1]});
  } else if (word == "tiling" && numbers.size() >= 4) {
    Tiling& tiling = recipe.tilings.emplace_back();
    tiling.threads = numbers[0];
    if (numbers[1] >= 0) tiling.lane_dim = numbers[1];
    tiling.copy_in = numbers[2] != 0;
    tiling.copy_out = numbers[3] != 0;
    tiling.columns.assign(numbers.begin() + 4, numbers.end());
  } else if (word == "radices" && !recipe.tilings.empty()) {
    recipe.tilings.back().radices.push_back(numbers);
  } else {
    return false;
  }
  return true;
}

}  // namespace

std::string to_text(const Recipe& recipe) {
  std::string text = fmt::format("{}\nlanes {}\nlag {}\n", heading, recipe.lanes, recipe.lag);
  for (const Segment& segment : recipe.decomposition) {
    text += fmt::format("segment {:d}\n", segment.fused);
    for (const std::vector<Factor>& factors : segment.sweeps) {
      text += "sweep";
      for (const Factor& factor : factors) text += fmt::format(" {} {}", factor.axis, factor.length);
      text += '\n';
    }
  }
  for (const Tiling& tiling : recipe.tilings) {
    text += fmt::format("tiling {} {} {:d} {:d} {}\n", tiling.threads,
                        tiling.lane_dim ? static_cast<Count>(*tiling.lane_dim) : -1, tiling.copy_in, tiling.copy_out,
                        fmt::join(tiling.columns, " "));
    for (const std::vector<Count>& radices : tiling.radices)
      text += fmt::format("radices {}\n", fmt::join(radices, " "));
  }
  return text;
}

std::optional<Recipe> recipe_from_text(const std::string& text) {
  std::istringstream lines(text);
  std::string line;
  if (!std::getline(lines, line) || (line != heading && line != earlier_heading)) return std::nullopt;
  Recipe recipe;
  while (std::getline(lines, line)) {
    std::istringstream fields(line);
    std::string word;
    std::vector<Count> numbers;
    fields >> word;
    while (!fields.eof() && !(fields >> std::ws).eof())
      if (!(fields >> numbers.emplace_back())) return std::nullopt;
    if (!take(recipe, word, numbers)) return std::nullopt;
  }
  return recipe;
}

}  // namespace clfft::fft

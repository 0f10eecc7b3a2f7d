#pragma once

#include <string>
#include <utility>
#include <vector>

#include "fft/problem.hpp"
#include "fft/recipe.hpp"
#include "runtime/device_info.hpp"

// A file of measurements is the line "costs 1", a line for the device, and one for each recipe that was timed:
//
//   r2c f32 apart 1 640 480|recipe 2;lanes 1;lag 0;...|1 8.9 20 31.5
//
// The shape comes first: kind, precision, `apart` or `inplace`, the transforms that lie side by side as columns, and
// the lengths. The recipe has semicolons for its line ends. Last come batch counts, each with its microseconds.
namespace clfft::costs {

using base::Count;

inline constexpr const char* heading = "costs 1";

[[nodiscard]] std::string to_line(const runtime::DeviceInfo& device);
[[nodiscard]] runtime::DeviceInfo device_from(const std::string& line);

[[nodiscard]] fft::Problem problem_of(const std::string& shape, Count batch);

struct Record {
  std::string shape;
  fft::Recipe recipe;
  std::vector<std::pair<Count, double>> times;
};
[[nodiscard]] std::string to_line(const Record& record);
[[nodiscard]] Record record_from(const std::string& line);

}  // namespace clfft::costs

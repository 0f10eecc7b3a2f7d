#include "records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <tuple>

namespace clfft::costs {
namespace {

// All that the planner reads.
template <class Device>
auto fields_of(Device& device) {
  auto& unit = device.unit;
  return std::tie(device.is_cpu, device.is_amd_cpu, device.compute_units, device.max_group_size, device.local_bytes,
                  device.vector_bytes, device.cache_bytes, device.max_buffer_bytes, device.splits_wide_vectors,
                  device.allows_extras, device.has_ptx, device.groups_can_wait, device.launches_overlap, unit.warp_size,
                  unit.schedulers, unit.lane_registers, unit.item_registers, unit.warps, unit.groups, unit.local_bytes);
}

[[noreturn]] void refuse(const char* what, const std::string& text) {
  throw std::invalid_argument(fmt::format("not {}: '{}'", what, text));
}

}  // namespace

std::string to_line(const runtime::DeviceInfo& device) {
  return std::apply([](const auto&... field) { return (fmt::format("{:d} ", field) + ...); }, fields_of(device)) +
         device.name;
}

runtime::DeviceInfo device_from(const std::string& line) {
  runtime::DeviceInfo device;
  std::istringstream words(line);
  std::apply([&](auto&... field) { (words >> ... >> field); }, fields_of(device));
  if (!words) refuse("a device", line);
  return device;
}

fft::Problem problem_of(const std::string& shape, Count batch) {
  std::istringstream words(shape);
  std::string kind, precision, placement;
  Count columns = 0;
  words >> kind >> precision >> placement >> columns;
  fft::Problem problem;
  problem.precision = precision == "f64" ? fft::Precision::f64 : fft::Precision::f32;
  problem.in_place = placement == "inplace";
  if (kind == "r2c") problem.kind = fft::Kind::real_forward;
  if (kind == "c2r") problem.kind = fft::Kind::real_backward;
  if (kind != "c2c") (kind == "r2c" ? problem.in : problem.out).layout = fft::Layout::real;

  Count in_stride = 1, out_stride = 1;
  const auto next_axis = [&](Count length, bool halved) {
    const Count in = halved && kind == "c2r" ? length / 2 + 1 : length,
                out = halved && kind == "r2c" ? length / 2 + 1 : length;
    return fft::Axis{length,
                     {std::exchange(in_stride, in_stride * in), {0, in}},
                     {std::exchange(out_stride, out_stride * out), {0, out}}};
  };
  problem.batch_axes.push_back(next_axis(columns, false));
  for (Count length = 0; words >> length && length > 0;)
    problem.axes.push_back(next_axis(length, problem.axes.empty()));
  problem.batch_axes.push_back(next_axis(batch, false));
  if (!words.eof() || columns < 1 || problem.axes.empty()) refuse("a shape", shape);
  return fft::normalised(problem);
}

std::string to_line(const Record& record) {
  std::string line = fmt::format("{}|{}|", record.shape, fft::to_text(record.recipe));
  std::ranges::replace(line, '\n', ';');
  for (const auto& [batch, microseconds] : record.times) line += fmt::format("{} {:.4g} ", batch, microseconds);
  return line.substr(0, line.size() - 1);
}

Record record_from(const std::string& line) {
  std::istringstream parts(line);
  Record record;
  std::string text;
  std::getline(std::getline(parts, record.shape, '|'), text, '|');
  std::ranges::replace(text, ';', '\n');
  const std::optional<fft::Recipe> recipe = fft::recipe_from_text(text);
  for (std::pair<Count, double> time; parts >> time.first >> time.second;) record.times.push_back(time);
  if (!recipe || record.times.empty() || !parts.eof()) refuse("a measurement", line);
  record.recipe = *recipe;
  return record;
}

}  // namespace clfft::costs

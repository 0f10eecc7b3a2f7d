#include "fft/kernel/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace clfft::fft {
namespace {

struct Declaration {
  std::string type, name;
};

Declaration declaration_of(Parameter parameter, Precision precision) {
  using enum Parameter::What;
  const char* const real = precision == Precision::f64 ? "double" : "float";
  constexpr std::array<const char*, buffer_count> buffers{"input",    "output", "filter",  "spectrum",   "block",
                                                          "counters", "work",   "between", "input_copy", "output_copy",
                                                          "means",    "frames", "sums",    "more_sums"};
  const std::string buffer = buffers.at(static_cast<std::size_t>(parameter.buffer));
  const std::string plane = parameter.index == 0 ? buffer : buffer + "_imaginary";
  const std::string table = fmt::format("__global const {}* restrict", real);
  switch (parameter.what) {
    case memory:
      return {"__global char*", plane + "_buffer"};
    case offset:
      return {"long", plane + "_offset"};
    case first_offset:
      return {"long", buffer + "_first"};
    case userdata:
      return {"__global char*", fmt::format("{}_data{}", buffer, parameter.index)};
    case real_gain:
      return {real, buffer + "_real_gain"};
    case imaginary_gain:
      return {real, buffer + "_imaginary_gain"};
    case constants:
      return {table, parameter.index == 0 ? "constants" : "constants_again"};
    case spectrum:
      return {table, "spectrum"};
   case slots:
      return {"long", "slot_count"};
    case items:
      break;
  }
  return {"long", "item_count"};
}

}  // namespace

bool Parameter::is_number() const {
  return what != What::memory && what != What::userdata && what != What::constants && what != What::spectrum;
}

std::string Parameters::use(Parameter parameter) {
  if (std::ranges::find(list_, parameter) == list_.end())
    list_.insert(parameter.is_number() ? list_.end() : std::ranges::find_if(list_, &Parameter::is_number), parameter);
  return (parameter.is_number() ? "numbers." : "") + declaration_of(parameter, precision_).name;
}

// Padding is written out, since rusticl ignores the alignment of members.
std::string Parameters::struct_definition(const std::string& struct_name) const {
  std::string members;
  for (const Parameter& parameter : list_)
    if (const auto [type, name] = declaration_of(parameter, precision_); parameter.is_number())
      members += fmt::format("  {} {}{};\n", type, name, type == "float" ? fmt::format(", {}_padding", name) : "");
  return fmt::format("\ntypedef struct {{\n{}}} {};\n", members, struct_name);
}

std::vector<std::string> Parameters::declarations(const std::string& struct_name) const {
  std::vector<std::string> result;
  for (const Parameter& parameter : list_)
    if (const auto [type, name] = declaration_of(parameter, precision_); !parameter.is_number())
      result.push_back(fmt::format("{} {}", type, name));
  result.push_back(struct_name + " numbers");
  return result;
}

const Callback* callback_of(const Problem& problem, Buffer buffer) {
  const std::optional<Callback>& callback = (buffer == Buffer::input ? problem.in : problem.out).callback;
  return is_side(buffer) && callback ? &*callback : nullptr;
}

}  // namespace clfft::fft

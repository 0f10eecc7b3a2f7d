#include "support/describe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace clfft::test {
namespace {

std::string describe(const Side& side, std::string_view name) {
  std::string text;
  if (side.planar) text += " planar";
  if (side.half) text += " half";
  if (side.counted) text += " callback";
  if (side.window) {
    text += fmt::format(" window {} from {}", fmt::join(side.window->count, "x"), fmt::join(side.window->first, ","));
  }
  if (!side.strides.empty()) text += fmt::format(" strides {}", fmt::join(side.strides, ","));
  if (side.offset != 0) text += fmt::format(" offset {}", side.offset);
  return text.empty() ? text : fmt::format(" {}:{};", name, text);
}

std::string operation(const Problem& problem) {
  constexpr std::array kinds{"c2c", "r2c", "c2r", "trig", "complex", "real"};
  constexpr std::array trig_kinds{"dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"};
  constexpr std::array modes{"circular", "full", "same", "valid"};
  std::string text = kinds.at(static_cast<std::size_t>(problem.kind));
  for (const clfftTrigKind kind : problem.trig_kinds) text += fmt::format(" {}", trig_kinds.at(kind - CLFFT_DCT_I));
  if (problem.is_filter()) {
    text +=
        fmt::format(" {} {} by {}", modes.at(problem.filter.mode - CLFFT_CIRCULAR),
                    problem.filter.correlate ? "correlation" : "convolution", fmt::join(problem.filter.lengths, "x"));
  }
  return text;
}

bool client_can_run(const Problem& problem) {
  const auto plain = [](const Side& side) { return !side.half && !side.window; };
  const bool fourier = problem.kind != Kind::trig && !problem.is_filter();
  return fourier && problem.lengths.size() <= 3 && problem.batch.size() == 1 && plain(problem.in) &&
         plain(problem.out) && !problem.is_transposed && problem.placement != Placement::one_buffer;
}

}  // namespace

std::string describe(const Problem& problem) {
  std::string text = fmt::format("{} {} {} batch {}", operation(problem), problem.is_double ? "f64" : "f32",
                                 fmt::join(problem.lengths, "x"), fmt::join(problem.batch, "x"));
  if (problem.spare_items != 0) text += fmt::format(" of {}", problem.batch.back() + problem.spare_items);
  if (problem.placement == Placement::in_place) text += " in-place";
  if (problem.placement == Placement::one_buffer) text += " one-buffer";
  if (problem.is_transposed) text += " transposed";
  if (problem.scale) text += fmt::format(" scale {}", *problem.scale);
  if (problem.brings_scratch) text += " scratch";
  if (problem.is_measured) text += " measured";
  if (problem.is_quick) text += " quick";
  return fmt::format("{}{}{} on {}", text, describe(problem.in, "in"), describe(problem.out, "out"),
                     name_of(problem.pose));
}

std::optional<std::string> client_command(const Problem& problem, clfftDirection direction) {
  if (!client_can_run(problem)) return std::nullopt;
  const Counts in = problem.strides(CLFFT_INPUT);
  const Counts out = problem.strides(CLFFT_OUTPUT);
  std::string command = "clFFT-client";
  for (std::size_t axis = 0; axis < problem.lengths.size(); ++axis) {
    command += fmt::format(" -{0} {1} --is{2} {3} --os{2} {4}", "xyz"[axis], problem.lengths[axis], "XYZ"[axis],
                           in[axis], out[axis]);
  }
  command += fmt::format(" -b {} --iD {} --oD {} --inLayout {} --outLayout {}", problem.batch[0], in.back(), out.back(),
                         static_cast<int>(problem.layout(CLFFT_INPUT)), static_cast<int>(problem.layout(CLFFT_OUTPUT)));
  if (problem.placement == Placement::out_of_place) command += " -o";
  if (problem.is_double) command += " --double";
  if (direction == CLFFT_BACKWARD) command += " --inv";
  if (problem.is_measured) command += " --tune";
  if (problem.pose != Pose::real || problem.in.counted || problem.out.counted) {
    command += "  # on the device as it is, without callbacks";
  }
  return command;
}

std::ostream& operator<<(std::ostream& stream, const Problem& problem) { return stream << describe(problem); }

std::string test_name(const testing::TestParamInfo<Problem>& info) {
  std::string name = describe(info.param);
  std::erase_if(name, [](char c) { return c == ':' || c == ';'; });
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace clfft::test

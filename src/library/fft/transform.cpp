#include "fft/transform.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "fft/baked_transform.hpp"
#include "fft/planner/forms.hpp"
#include "fft/planner/framing.hpp"
#include "fft/planner/planner.hpp"
#include "fft/quick/quick.hpp"
#include "fft/tuning.hpp"
#include "runtime/settings.hpp"

namespace clfft::fft {
namespace {

using base::Error;
using runtime::Need;

// What messages call a side's only buffer, and its two planes.
using SideNames = std::array<const char*, 3>;
constexpr SideNames input_names{"the input buffer", "the input's real plane", "the input's imaginary plane"};
constexpr SideNames output_names{"the output buffer", "the output's real plane", "the output's imaginary plane"};
constexpr SideNames result_names{"the buffer, for its in-place result,", "the real plane, for its in-place result,",
                                 "the imaginary plane, for its in-place result,"};

// Before planning, which takes long for a huge length with many divisors. Whatever the plan, the device must hold both
// sides of one transform, unless callbacks stand for them, and the whole of an axis that is too long for one tile.
// That axis lies in scratch if the output cannot hold it meanwhile.
void check_size(const Problem& problem, const runtime::DeviceInfo& device) {
  const Count longest = std::ranges::max(problem.axes, {}, &Axis::length).length;
  const Count axis_bytes = longest * scalar_bytes(problem.precision) * (problem.kind == Kind::complex ? 2 : 1);
  Count bytes = axis_bytes;
  for (const auto& [side, placement] : {std::pair{&problem.in, &Axis::in}, {&problem.out, &Axis::out}}) {
    if (!side->callback)
      bytes = std::max(bytes, span(problem, placement, 1) * element_bytes(*side, problem.precision));
    else if (const Count local = device.local_bytes + device.local_reserve; side->callback->local_bytes > local)
      throw Error(CLFFT_INVALID_ARG_VALUE, "the callback {} asks for {} bytes of local memory, and the device has {}",
                  side->callback->name, side->callback->local_bytes, local);
  }
  if (bytes > device.memory_bytes)
    throw Error(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE,
                "one transform needs at least {} bytes of memory, and the device has {}", bytes, device.memory_bytes);
  if ((problem.in_place || problem.out.callback || problem.out.storage != Storage::native) &&
      axis_bytes > device.local_bytes + device.local_reserve)
    runtime::check_scratch("one transform", "at least ", axis_bytes, device);
}

}  // namespace

std::vector<Need> Transform::needs() const {
  std::vector<Need> list;
  const auto add = [&](const Side& side, Placement Axis::* placement, const SideNames& names, Need::Use use) {
    static_cast<void>(span(problem_, placement, batch()));  // refuses what would overflow
    for (int plane = 0; plane < plane_count(side); ++plane)
      list.push_back({.name = names.at(plane + plane_count(side) - 1),
                      .elements = span(problem_, placement, 1),
                      .element_bytes = element_bytes(side, problem_.precision),
                      .use = use,
                      .distance = (problem_.batch_axes.back().*placement).stride,
                      .same_as = &names == &result_names ? plane : -1});
  };
  add(problem_.in, &Axis::in, input_names, Need::Use::pre_callback);
  if (problem_.filter_at_enqueue)
    list.push_back({.name = "the filter",
                    .elements = filter_elements(problem_),
                    .element_bytes = filter_element_bytes(problem_),
                    .distance = problem_.batch_axes.back().filter_stride});
  add(problem_.out, &Axis::out, problem_.in_place ? result_names : output_names, Need::Use::post_callback);
  return list;
}

std::unique_ptr<runtime::Baked> Transform::bake(const runtime::Target& target) const {
  const runtime::DeviceInfo& device = target.device;
  Problem problem = problem_;
  problem.avoid_scratch = runtime::settings().avoid_scratch;
  problem.run_length = run_length_on(device, problem);
  check_size(problem, device);
  if (auto general = effort_ == CLFFT_QUICK ? quick::baked(problem, device) : nullptr) return general;
  // A form that has been measured stays.
  if (!remembered_recipe(problem, device) && !classless_recipe(problem, device))
    problem = cheapest_form(problem, device);
  std::optional<Recipe> recipe = remembered_recipe(problem, device);
  const bool measures = effort_ == CLFFT_MEASURE && !recipe;
  if (!recipe) recipe = classless_recipe(problem, device);
  Schedule schedule = recipe ? follow(*recipe, problem, device) : plan(problem, device);
  // Before tables are computed for a transform that no buffer could hold.
  runtime::check_scratch("one transform", "", schedule.scratch_bytes(1), device);
  if (measures) schedule = follow(measured_recipe(problem, target), problem, device);
  return baked_transform(std::move(problem), std::move(schedule), device);
}

}  // namespace clfft::fft

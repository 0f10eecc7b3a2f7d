// The setters of what a plan does around its transform: storage, windows, trigonometric kinds, filters, frames and
// powers.
#include <algorithm>
#include <cmath>

#include "api/arguments.hpp"
#include "api/fft_plan.hpp"
#include "api/fft_signal.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

SideSettings& side_of(FftSettings& settings, clfftSide side) {
  return one_of(side, CLFFT_INPUT, CLFFT_OUTPUT, "side") == CLFFT_INPUT ? settings.in : settings.out;
}

// An array with an entry for each axis of the plan.
template <class T>
std::span<const T> per_axis(const FftSettings& settings, cl_uint rank, const T* values, std::string_view what) {
  if (rank != settings.lengths.size())
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} have rank {}, and the plan has rank {}", what, rank,
                settings.lengths.size());
  return array_at(values, rank, what);
}

fft::Taper window_at(const cl_double* values, Count length) {
  if (values == nullptr) return {};
  if (length == 0) throw Error(CLFFT_INVALID_ARG_VALUE, "frames with a window need a length");
  const std::span window(values, static_cast<std::size_t>(length));
  if (const auto bad = std::ranges::find_if_not(window, [](double w) { return std::isfinite(w); }); bad != window.end())
    throw Error(CLFFT_INVALID_ARG_VALUE, "element {} of the window is {}", bad - window.begin(), *bad);
  return std::make_shared<std::vector<double>>(window.begin(), window.end());
}

FrameSettings settings_of(const clfftFrames& given, clfftSide side) {
  static_assert(static_cast<int>(fft::Ends::wrapped) == CLFFT_ENDS_WRAPPED);
  if (given.samples == 0 || given.hop == 0)
    throw Error(CLFFT_INVALID_ARG_VALUE, "the signal has {} samples and the hop is {}, and neither can be 0",
                given.samples, given.hop);
  if (side == CLFFT_OUTPUT && (given.taps > 1 || given.removeMean != CL_FALSE))
    throw Error(CLFFT_INVALID_ARG_VALUE, "overlap-add cannot undo {}",
                given.taps > 1 ? "taps" : "the removal of means");
  if (side == CLFFT_INPUT && given.plainSum != CL_FALSE)
    throw Error(CLFFT_INVALID_ARG_VALUE, "plainSum is for overlap-add, which has its frames on the output");
  const Count length = count_of(given.length, "a frame's length");
  return {.samples = count_of(given.samples, "a signal's length"),
          .length = length,
          .hop = count_of(given.hop, "a hop"),
          .padding = count_of(given.padding, "a padding"),
          .count = count_of(given.count, "a count of frames"),
          .distance = count_of(given.distance, "a distance"),
          .taps = std::max<Count>(given.taps, 1),
          .ends = static_cast<fft::Ends>(one_of(given.ends, CLFFT_ENDS_ZERO, CLFFT_ENDS_WRAPPED, "kind of ends")),
          .removes_mean = given.removeMean != CL_FALSE,
          .plain_sum = given.plainSum != CL_FALSE,
          .window = window_at(given.window, length)};
}

}  // namespace

clfftStatus clfftSetPlanStorage(clfftPlanHandle plan, clfftSide side, clfftStorage storage) {
  static_assert(static_cast<int>(fft::Storage::uint16) == CLFFT_STORAGE_UINT16 - CLFFT_STORAGE_NATIVE);
  return set(plan, [&](FftSettings& settings) {
    const int index = one_of(storage, CLFFT_STORAGE_NATIVE, CLFFT_STORAGE_UINT16, "storage") - CLFFT_STORAGE_NATIVE;
    side_of(settings, side).storage = static_cast<fft::Storage>(index);
    if (base::is_integer(settings.out.storage))
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  "only the input can be stored as integers; a post-callback can round results");
  });
}

clfftStatus clfftSetPlanCentred(clfftPlanHandle plan, clfftSide side, cl_bool centred) {
  return set(plan, [&](FftSettings& settings) { side_of(settings, side).centred = centred != CL_FALSE; });
}

clfftStatus clfftSetPlanWindow(clfftPlanHandle plan, clfftSide side, cl_uint rank, const cl_ulong* first,
                               const cl_ulong* count) {
  return set(plan, [&](FftSettings& settings) {
    std::vector<fft::Window>& windows = side_of(settings, side).windows;
    windows.clear();
    if (rank == 0) return;
    const auto counts = per_axis(settings, rank, count, "the window's counts");
    for (std::size_t i = 0; i < rank; ++i) {
      const cl_ulong start = first ? first[i] : 0;
      if (counts[i] == 0 || std::max(start, counts[i]) > max_count)
        throw Error(CLFFT_INVALID_ARG_VALUE, "axis {} cannot have a window of {} elements from {} on", i, counts[i],
                    start);
      windows.push_back({static_cast<fft::Count>(start), static_cast<fft::Count>(counts[i])});
    }
  });
}

clfftStatus clfftSetPlanTrigKinds(clfftPlanHandle plan, cl_uint rank, const clfftTrigKind* kinds) {
  static_assert(static_cast<int>(fft::TrigKind::dst4) == CLFFT_DST_IV - CLFFT_DCT_I);
  return set(plan, [&](FftSettings& settings) {
    settings.trig_kinds.clear();
    for (const clfftTrigKind kind : per_axis(settings, rank, kinds, "the kinds")) {
      const int index = one_of(kind, CLFFT_DCT_I, CLFFT_DST_IV, "trigonometric kind") - CLFFT_DCT_I;
      settings.trig_kinds.push_back(static_cast<fft::TrigKind>(index));
    }
    settings.in.layout = settings.out.layout = CLFFT_REAL;
    settings.filter.reset();
  });
}

clfftStatus clfftSetPlanFilter(clfftPlanHandle plan, const clfftFilter* filter) {
  return with_object<FftPlan>(plan, [&](FftPlan& self) {
    const clfftFilter given = descriptor_at(filter, "the clfftFilter");
    const clfftFilterMode mode = one_of(given.mode, CLFFT_CIRCULAR, CLFFT_LINEAR_VALID, "filter mode");
    if (given.layout != CLFFT_COMPLEX_INTERLEAVED && given.layout != CLFFT_REAL)
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  "a filter is CLFFT_COMPLEX_INTERLEAVED or CLFFT_REAL, and this has layout {}",
                  static_cast<int>(given.layout));
    const auto lengths = per_axis(self.settings(), given.rank, given.lengths, "the filter's lengths");
    const bool at_enqueue = given.atEnqueue != CL_FALSE;
    if (!at_enqueue && given.values.memory == nullptr)
      throw Error(CLFFT_INVALID_MEM_OBJECT, "the filter's buffer is NULL");
    const runtime::Context& context = *self.context();
    self.set_filter({mode, given.correlate != CL_FALSE, positive({lengths.begin(), lengths.end()}),
                     at_enqueue ? runtime::Buffer() : context.retained(context.checked(given.values, "the filter")),
                     given.bankAxes, at_enqueue},
                    given.layout);
  });
}

clfftStatus clfftSetPlanFrames(clfftPlanHandle plan, clfftSide side, const clfftFrames* frames) {
  return set(plan, [&](FftSettings& settings) {
    std::optional<FrameSettings>& own = side_of(settings, side).frames;
    own.reset();
    if (frames != nullptr) own = settings_of(descriptor_at(frames, "the clfftFrames"), side);
  });
}

clfftStatus clfftGetPlanSpectrumCount(clfftPlanHandle plan, cl_ulong* count) {
  return get(plan, [&](const FftSettings& settings) { pointee(count, "the count") = spectrum_count(settings); });
}

clfftStatus clfftSetPlanPower(clfftPlanHandle plan, const clfftPower* power) {
  return set(plan, [&](FftSettings& settings) {
    settings.out.power.reset();
    if (power == nullptr) return;
    const double floor = settings.out.power.emplace(descriptor_at(power, "the clfftPower")).floor;
    if (!std::isfinite(floor) || floor < 0)
      throw Error(CLFFT_INVALID_ARG_VALUE, "the floor is {}, and must be a power or magnitude, not decibels", floor);
  });
}

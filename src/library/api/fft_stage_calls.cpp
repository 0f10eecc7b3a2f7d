// The setters of what a plan does around its transform: storage, windows, trigonometric kinds and filters.
#include <algorithm>

#include "api/arguments.hpp"
#include "api/fft_plan.hpp"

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

}  // namespace

clfftStatus clfftSetPlanStorage(clfftPlanHandle plan, clfftSide side, clfftStorage storage) {
  return set(plan, [&](FftSettings& settings) {
    side_of(settings, side).half =
        one_of(storage, CLFFT_STORAGE_NATIVE, CLFFT_STORAGE_HALF, "storage") == CLFFT_STORAGE_HALF;
  });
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
    FftSettings settings = self.settings();
    const clfftFilter given = descriptor_at(filter, "the clfftFilter");
    const clfftFilterMode mode = one_of(given.mode, CLFFT_CIRCULAR, CLFFT_LINEAR_VALID, "filter mode");
    if (given.layout != CLFFT_COMPLEX_INTERLEAVED && given.layout != CLFFT_REAL)
      throw Error(CLFFT_INVALID_ARG_VALUE,
                  "a filter is CLFFT_COMPLEX_INTERLEAVED or CLFFT_REAL, and this has layout {}",
                  static_cast<int>(given.layout));
    const auto lengths = per_axis(settings, given.rank, given.lengths, "the filter's lengths");
    if (given.values.memory == nullptr) throw Error(CLFFT_INVALID_MEM_OBJECT, "the filter's buffer is NULL");
    settings.filter = {mode, given.correlate != CL_FALSE, positive({lengths.begin(), lengths.end()}),
                       self.context()->retained(self.context()->checked(given.values, "the filter"))};
    settings.in.layout = settings.out.layout = given.layout;
    settings.trig_kinds.clear();
    self.replace(std::move(settings));
  });
}

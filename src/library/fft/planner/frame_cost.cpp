#include "fft/planner/frame_cost.hpp"

#include <algorithm>

#include "fft/planner/cost.hpp"
#include "fft/planner/steps.hpp"

namespace clfft::fft {
namespace {

// The share of a tile's elements that come from memory, or reach it. Frames that overlap meet in the nearest caches.
double memory_share(const Pass& pass, const Sweep& sweep, const View& view) {
  const Array& array = view.array;
  if (array.carry)
    return array.carry->shift == 0 ? 1 / real(pass.turns)
                                   : real(array.carry->shift) / real(array.carry->shift + array.carry->extent);
  if (!array.framing || sweep.factors.empty()) return real(addends(view));
  const Frames& frames = array.framing->frames;
  return std::min(real(frames.hop) / real(frames.length), 1.0) * real(addends(view));
}

// The frames whose elements one work-item reads together.
double frames_in_hand(const Sweep& sweep) {
  const Step& step = sweep.steps.front();
  const Count columns = product(sweep.tiling.columns), in_frame = step.iterations() / columns;
  if (!taps_are_shared(sweep) || in_frame % sweep.tiling.threads != 0) return 1;
  return real(std::clamp<Count>(step.unroll * sweep.tiling.threads / in_frame, 1, columns));
}

}  // namespace

bool taps_are_shared(const Sweep& sweep) {
  const Array& array = sweep.reader.array;
  return array.framing && array.sum && array.sum->walks.front().step == array.framing->frames.hop;
}

GpuProfile with_frames(GpuProfile profile, const Pass& pass, const Sweep& sweep, const Mapping& mapping) {
  const Array &source = sweep.reader.array, &target = sweep.writer.array;
  if (source.special_axes() == 0 && target.special_axes() == 0) return profile;
  constexpr double warp_size = 32, instructions_per_load = 4, addends_in_flight = 8;
  const auto in_warps = [](const Step& step) { return real(step.iterations() * elements(step)) / warp_size; };
  const double count = real(addends(sweep.reader)), frames = frames_in_hand(sweep);
  const double loads = (count + frames - 1) / frames - 1 + (source.weights ? count / frames : 0);
  profile.tile_words += in_warps(sweep.steps.front()) * loads + in_warps(sweep.steps.back()) * (target.carry ? 2 : 0);
  profile.arithmetic += in_warps(sweep.steps.front()) * (2 * count + instructions_per_load * loads);
  profile.bursts *= std::max(count / addends_in_flight, 1.0);
  profile.overlapped_words += 3 * std::min(count, addends_in_flight);  // samples and weights
  profile.local_bytes += pass.carry_reals(sweep) * mapping.scalar_bytes;

  const double turns = real(pass.turns);
  for (const auto& [traffic, view] : {std::pair{&profile.read, &sweep.reader}, {&profile.written, &sweep.writer}}) {
    const double share = turns * memory_share(pass, sweep, *view);
    for (double* part : {&traffic->bytes, &traffic->runs, &traffic->straddling_runs, &traffic->unaligned_runs})
      *part *= share;
    for (double* part : {&traffic->requests, &traffic->partial_requests}) *part *= view->array.carry ? share : turns;
  }
  for (double* part : {&profile.steps, &profile.bursts, &profile.turns, &profile.arithmetic, &profile.elements,
                       &profile.tile_words, &profile.ragged_words, &profile.twiddle_words, &profile.permuted,
                       &profile.staged, &profile.item_arithmetic, &profile.item_elements})
    *part *= turns;
  return profile;
}

}  // namespace clfft::fft

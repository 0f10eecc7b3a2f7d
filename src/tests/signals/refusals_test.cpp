// Stages that make no sense, alone or together.
#include <gmock/gmock.h>

#include <cmath>

#include "support/fails_with.hpp"
#include "support/plan.hpp"
#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

struct Refusal {
  clfftStatus status;
  const char* words;
  std::function<void(Fft&)> change;  // of a sound short-time transform of real data
};

Frames sound_frames() { return {.samples = 100, .hop = 4}; }

// The same frames, changed, on one side.
std::function<void(Fft&)> with_frames(clfftSide side, const std::function<void(Frames&)>& change) {
  return [=](Fft& plan) {
    Frames frames = sound_frames();
    change(frames);
    plan =
        side == CLFFT_INPUT ? Fft::stft(machine().context(), 16, frames) : Fft::istft(machine().context(), 16, frames);
  };
}

TEST(SignalStages, AreRefusedWithTheCause) {
  constexpr clfftStatus contradiction = CLFFT_INVALID_PLAN, bad_value = CLFFT_INVALID_ARG_VALUE;
  constexpr clfftSide in = CLFFT_INPUT, out = CLFFT_OUTPUT;
  const cl::Buffer taps = upload(std::vector(3, 1.0F));
  const auto plain = [] { return Fft::real_forward(machine().context(), {16}); };
  const std::vector<Refusal> refusals{
      {bad_value, "the hop is 0", with_frames(in, [](Frames& f) { f.hop = 0; })},
      {bad_value, "element 1 of the window is nan", with_frames(in, [](Frames& f) { f.window = {1, NAN}; })},
      {bad_value, "kind of ends", with_frames(in, [](Frames& f) { f.ends = static_cast<clfftEnds>(5); })},
      {bad_value, "plainSum", with_frames(in, [](Frames& f) { f.plain_sum = true; })},
      {bad_value, "cannot undo taps", with_frames(out, [](Frames& f) { f.taps = 2; })},
      {bad_value, "removal of means", with_frames(out, [](Frames& f) { f.remove_mean = true; })},
      {contradiction, "a frame has 17 samples", with_frames(in, [](Frames& f) { f.window.assign(17, 1); })},
      {contradiction, "no frame of 16 samples fits in 15", with_frames(in, [](Frames& f) { f.samples = 15; })},
      {contradiction, "a padding of 100",
       with_frames(in, [](Frames& f) { f = {100, 4, {}, 100, CLFFT_ENDS_REFLECTED}; })},
      {contradiction, "leave gaps", with_frames(out, [](Frames& f) { f.hop = 17; })},
      {contradiction, "cover only 96", with_frames(out, [](Frames& f) { f.count = 21; })},
      {contradiction, "zero at element 1", with_frames(out, [](Frames& f) { f.window = {1, 0, 1, 1, 1, 1e-6, 1, 1}; })},
      {CLFFT_INVALID_BUFFER_SIZE, "2^48", with_frames(in, [](Frames& f) { f.count = cl_ulong{1} << 59U; })},
      {contradiction, "out of place", [](Fft& plan) { plan.set_placement(CLFFT_INPLACE); }},
      {contradiction, "only one side", [](Fft& plan) { plan.set_frames(out, sound_frames()); }},
      {contradiction, "cannot be Hermitian", [](Fft& plan) { plan.set_layout(CLFFT_HERMITIAN_PLANAR, CLFFT_REAL); }},
      {contradiction, "no window of elements", [](Fft& plan) { plan.set_window(in, {8}); }},
      {contradiction, "results overlap", [](Fft& plan) { plan.set_batch(2).set_distances(100, 9); }},
      {contradiction, "takes no frames", [&](Fft& plan) { plan.set_filter({taps(), {3}}); }},
      {contradiction, "no negative frequencies", [](Fft& plan) { plan.set_centred(out); }},
      {bad_value, "only the input", [](Fft& plan) { plan.set_storage(out, CLFFT_STORAGE_INT16); }},
      {bad_value, "not decibels", [](Fft& plan) { plan.set_power({.decibels = true, .floor = -120}); }},
      {contradiction, "one axis",
       [](Fft& plan) { (plan = Fft::real_forward(machine().context(), {4, 4})).set_frames(in, sound_frames()); }},
      {contradiction, "need frames", [&](Fft& plan) { (plan = plain()).set_power({.group = 2}); }},
      {contradiction, "one-sided",
       [&](Fft& plan) { (plan = plain()).set_trig_kinds({CLFFT_DCT_II}).set_power({.one_sided = true}); }},
      {contradiction, "can be centred",
       [&](Fft& plan) { (plan = plain()).set_trig_kinds({CLFFT_DCT_II}).set_centred(in); }},
      {contradiction, "out of place", [](Fft& plan) { (plan = Fft(machine().context(), {16})).set_power(); }},
      {contradiction, "overlap-add cannot store",
       [](Fft& plan) { (plan = Fft::istft(machine().context(), 16, sound_frames())).set_power(); }},
      {contradiction, "has 1 batch axes",
       [&](Fft& plan) { (plan = plain()).set_filter({.values = taps(), .lengths = {3}, .bank_axes = 2}); }}};
  for (const Refusal& refusal : refusals) {
    Fft plan = Fft::stft(machine().context(), 16, sound_frames());
    const auto attempt = [&] {
      refusal.change(plan);
      plan.bake(machine().queue());
    };
    EXPECT_THAT(attempt, fails_with(refusal.status, refusal.words));
  }
}

TEST(SignalStages, CanBeRemoved) {
  const Fft plan = Fft::spectrogram(machine().context(), 16, sound_frames(), {.group = 5});
  EXPECT_EQ(plan.spectrum_count(), 5U) << "22 frames";
  require(clfftSetPlanPower(plan.handle(), nullptr));
  EXPECT_EQ(plan.spectrum_count(), 22U);
  require(clfftSetPlanFrames(plan.handle(), CLFFT_INPUT, nullptr));
  EXPECT_THAT([&] { return plan.spectrum_count(); }, fails_with(CLFFT_INVALID_PLAN, "no frames"));
}

}  // namespace
}  // namespace clfft::test

#include <algorithm>
#include <random>

#include "support/signals/pipeline.hpp"

namespace clfft::test {
namespace {

class PipelineDraw {
 public:
  explicit PipelineDraw(std::uint64_t seed) : engine_(seed) {
    using enum Pipeline::Kind;
    // Seven jobs share no factor with ten devices, so every pair comes up.
    p_.pose = capable_poses.at(seed % capable_poses.size());
    p_.batch = one_in(3) ? Counts{between(1, 3), between(1, 3)} : Counts{one_of<Count>({1, 1, 2, 5})};
    const std::uint64_t job = seed % 7;
    if (job <= 2) {
      p_.kind = one_of({complex, real_forward, real_forward, cosine});
      cut_into_frames();
      if (job > 0) take_power(job == 2);
    } else if (job == 3) {
      p_.kind = one_of({complex, real_backward, real_backward, cosine});
      add_overlaps();
    } else {
      p_.kind =
          job == 4 ? one_of({complex, complex, real_forward, real_backward}) : one_of({real_filter, complex_filter});
      job == 4 ? take_several_axes() : filter(job == 5);
      if (one_in(3)) take_power(false);
    }
    arrange_spectrum();
    choose_storage();
  }

  [[nodiscard]] const Pipeline& pipeline() const { return p_; }

 private:
  Count between(Count least, Count most) { return least + static_cast<Count>(engine_() % (most - least + 1)); }
  bool one_in(Count chances) { return between(1, chances) == 1; }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[between(0, std::ssize(values) - 1)];
  }

  Frames& frames_of(Count taps) {
    p_.lengths = {one_of<Count>({8, 15, 16, 37, 45, 64, 83, 94, 100, 256, 400, 1024, 1155})};
    Frames& frames = p_.frames.emplace();
    frames.taps = taps;
    const Count longest = p_.lengths[0] * taps;
    if (!one_in(5)) frames.window = uneven_window(one_in(3) ? between(longest / 2, longest) : longest);
    const Count length = p_.frame_length();
    frames.hop = one_of({length / 4, length / 2, std::min(length, p_.lengths[0]), between(1 + length / 20, length)});
    frames.padding = one_of({Count{0}, length / 2, between(0, length - 1)});
    frames.samples = length + between(0, static_cast<Count>(frames.hop) * (one_in(3) ? 3 : 40'000 / (longest + 50)));
    p_.frames_fastest = one_in(6);
    return frames;
  }

  void cut_into_frames() {
    Frames& frames = frames_of(one_in(3) ? one_of<Count>({2, 3, 8, 17}) : 1);
    if (one_in(8)) frames.hop += p_.frame_length();
    frames.ends = static_cast<clfftEnds>(between(CLFFT_ENDS_ZERO, CLFFT_ENDS_WRAPPED));
    frames.remove_mean = one_in(3);
    if (one_in(3)) frames.count = std::max<Count>(p_.frame_count() + between(-2, 2), 1);
  }

  void add_overlaps() {
    Frames& frames = frames_of(1);
    p_.overlap_add = true;
    frames.plain_sum = one_in(4);
    frames.count = p_.frame_count() + between(1, 3);
  }

  void take_power(bool sums) {
    Power& power = p_.power.emplace();
    power.magnitude = one_in(4);
    power.one_sided = p_.kind == Pipeline::Kind::real_forward && one_in(2);
    power.decibels = one_in(3);
    power.floor = one_in(2) ? 0.5 : 0;
    if (sums) power.group = one_in(2) ? CLFFT_ALL_FRAMES : one_of({between(1, 9), between(1, p_.frame_count())});
  }

  void take_several_axes() {
    p_.lengths.resize(between(1, 3));
    for (Count& length : p_.lengths)
      length = p_.lengths.size() == 1 ? between(8, 3000) : between(2, p_.lengths.size() == 2 ? 90 : 20);
  }

  void filter(bool is_long) {
    p_.lengths = is_long ? Counts{between(1024, 12'000)} : Counts(between(1, 2));
    for (Count& length : p_.lengths) {
      if (!is_long) length = between(4, p_.lengths.size() == 1 ? 300 : 30);
      p_.filter.lengths.push_back(between(1, std::min<Count>(length - 2, p_.lengths.size() == 1 ? 70 : 8)));
    }
    p_.filter.mode = static_cast<clfftFilterMode>(between(CLFFT_CIRCULAR, CLFFT_LINEAR_VALID));
    p_.filter.correlate = one_in(2);
    p_.filter.bank_axes = between(0, p_.batch.size() == 1 ? 1 : 3);
    p_.filter.at_enqueue = one_in(3);
    if (!is_long) p_.batch.back() *= between(1, 7);
  }

  void arrange_spectrum() {
    if (p_.is_filter()) return;
    const clfftSide side = p_.spectrum_side();
    if (const Count all = p_.shape(side)[0]; one_in(4)) {
      p_.bins = between((all + 1) / 2, all);
      p_.first_bin = between(0, all - p_.bins);
    }
    if (p_.kind == Pipeline::Kind::cosine) return;
    const bool spectrum = (p_.kind == Pipeline::Kind::complex || p_.lengths.size() > 1) && !one_in(3);
    const bool signal = !p_.frames && (!spectrum || one_in(2));
    p_.centred_input = side == CLFFT_INPUT ? spectrum : signal;
    p_.centred_output = side == CLFFT_INPUT ? signal : spectrum;
  }

  void choose_storage() {
    using enum Pipeline::Hook;
    p_.is_double = one_in(5);
    p_.backward = p_.kind == Pipeline::Kind::complex && one_in(2);
    p_.planar = one_in(5);
    p_.gap = one_in(5) ? 3 : 1;
    p_.scale = one_of({1.0, -0.25, 0.375});
    if (one_in(3) && (p_.kind != Pipeline::Kind::real_backward || p_.lengths.size() == 1))
      p_.storage = static_cast<clfftStorage>(between(CLFFT_STORAGE_INT8, CLFFT_STORAGE_UINT16));
    const bool is_native = p_.storage == CLFFT_STORAGE_NATIVE;
    if (!p_.planar && is_native && one_in(4)) p_.pre = one_of({plain, plain, with_local_memory});
    if (!p_.planar && one_in(4)) p_.post = one_of({plain, plain, with_local_memory});
    const bool alike =
        p_.shape(CLFFT_INPUT) == p_.shape(CLFFT_OUTPUT) && p_.is_real(CLFFT_INPUT) == p_.is_real(CLFFT_OUTPUT);
    p_.in_place = alike && is_native && !p_.frames && !p_.power && one_in(2);
  }

  std::mt19937_64 engine_;
  Pipeline p_;
};

}  // namespace

Pipeline random_pipeline(std::uint64_t seed) { return PipelineDraw(seed).pipeline(); }

}  // namespace clfft::test

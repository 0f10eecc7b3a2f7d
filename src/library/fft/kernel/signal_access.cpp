// Reduces the elements of frames to the samples of a signal. Nearly all frames lie within the signal, and theirs are
// plain accesses with no mask. So that they pay nothing for the others, there are two versions of the code. The one for
// the ends has all the conditions, and goes lane by lane.
#include "fft/kernel/signal_access.hpp"

#include <algorithm>

#include "codegen/lane_rows.hpp"

namespace clfft::fft {
namespace {

using namespace codegen;  // NOLINT(google-build-using-namespace)

// Where the samples before, within and after a signal come from. An odd end is twice the last sample, less its
// reflection.
std::vector<Piece> extension(const Framing& framing) {
  const Count samples = framing.samples, last = samples - 1, margin = framing.frames.margin;
  std::vector<Piece> pieces{{0, samples}};
  const auto add = [&](Count step, Count shift_before, Count shift_after, int sign) {
    pieces.push_back({-margin, 0, step, shift_before, sign});
    pieces.push_back({samples, samples + margin, step, shift_after, sign});
  };
  const Ends ends = framing.frames.ends;
  if (ends == Ends::reflected || ends == Ends::odd) add(-1, 0, 2 * last, ends == Ends::odd ? -1 : 1);
  if (ends == Ends::constant || ends == Ends::odd) add(0, 0, last, ends == Ends::odd ? 2 : 1);
  if (ends == Ends::wrapped) add(1, samples, -samples, 1);
  return pieces;
}

struct SignalWriter {
  Block& block;
  const BoundArray& signal;
  const Strides& strides = signal.array->strides;
  const Framing& framing = signal.array->framing.value();
  const Frames& frames = framing.frames;

  [[nodiscard]] Index frame_of(const Element& element) const {
    return framing.group ? element.at[1] + element.at[2] * *framing.group : element.at[1];
  }

  [[nodiscard]] Index sample_of(const Element& element) const {
    return frame_of(element) * frames.hop + element.at[0] + frames.start;
  }

  // Of that sample of the element's signal.
  [[nodiscard]] Index offset_of(const Element& element, const Index& sample) const {
    return offset_in(strides, element) + (sample - sample_of(element) + frames.start) * strides[0];
  }

  [[nodiscard]] std::vector<Access> plain_accesses(const Elements& elements) const {
    std::vector<Access> accesses;
    for (const Element& element : elements) accesses.push_back({offset_of(element, sample_of(element)), element.mask});
    return accesses;
  }

  // The last run of a group, and the last group, may reach past their frames.
  [[nodiscard]] Mask in_group(const Element& element) const {
    return framing.group ? less(block, element.at[1], *framing.group) : Mask();
  }

  // Whether the first `length` samples of every element's frame are in the signal, and no frame is before `first`.
  [[nodiscard]] Mask all_interior(const Elements& elements, Count length, Count first) const {
    first = std::max(first, ceil_div(std::max<Count>(-frames.start, 0), frames.hop));
    const Count room = framing.samples - frames.start - length;
    const Count end = room < 0 ? 0 : std::min(room / frames.hop + 1, frames.count);
    std::vector<Mask> seen;
    Mask all;
    for (const Element& element : elements) {
      const Mask own = element.in_array & in_group(element) & within(block, frame_of(element), first, end);
      if (std::ranges::find(seen, own) != seen.end()) continue;
      seen.push_back(own);
      all = all & in_all_lanes(block, own);
    }
    return all;
  }

  void choose(const Mask& interior, const std::function<void()>& inside, const std::function<void()>& at_ends) const {
    if (interior.never) return at_ends();
    when(block, interior, inside);
    if (!interior.always()) block.scope("else", at_ends);
  }

  // Row q of the corrections for the first hops, and the rows after those for the hops after the last frame's first.
  [[nodiscard]] Real correction(const Element& element) const {
    const Count overlaps = frames.overlaps();
    const std::string row = fmt::format("{0} < {1} ? {0} : {0} < {2} || {0} >= {2} + {1} ? 2 * {1} : {0} + {1} - {2}",
                                        frame_of(element).text(), overlaps, frames.count);
    const Index index = block.bounded(row, 2 * overlaps) * frames.hop + element.at[0];
    return look_up(block, *signal.constants, frames.corrections, {index}).front();
  }
};

// With both masks in one.
Elements of_lane(Elements elements, const Index& lane) {
  for (Element& element : elements) {
    for (Index& coordinate : element.at) coordinate = coordinate.in_lane(lane);
    element.mask = in_lane(std::exchange(element.in_array, {}) & element.mask, lane);
  }
  return elements;
}

Port for_single_samples(Port port) {
  port.pairs_may_align = false;
  return port;
}

}  // namespace

Values read_frames(Block& block, const BoundArray& signal, const Elements& elements,
                   const std::function<Values(const Elements&, Reach)>& read) {
  const SignalWriter writer{block, signal};
  const bool imaginary = signal.array->layout != Layout::real;
  const Variables result(block, elements.size(), block.lanes(), imaginary);
  const auto inside = [&] {
    Elements plain = elements;
    for (Element& element : plain) element.in_array = {};
    result.assign(read(plain, Reach::interior));
  };
  const auto read_lane = [&](const Index& lane) {
    Elements own = of_lane(elements, lane);
    for (Element& element : own)
      element.mask =
          element.mask & writer.in_group(element) & less(block, writer.frame_of(element), writer.frames.count);
    return read(own, Reach::ends);
  };
  writer.choose(writer.all_interior(elements, writer.frames.length, 0), inside, [&] {
    if (block.lanes() == 1) return result.assign(read_lane(0));
    const LaneRows rows(block, elements.size(), false);
    block.for_each_lane([&](const Index& lane) { rows.set(lane, read_lane(lane)); });
    result.assign(rows.vectors(imaginary));
  });
  return result.values();
}

Values read_samples(Block& block, const BoundArray& signal, const Elements& elements, Reach reach) {
  const SignalWriter writer{block, signal};
  if (reach == Reach::interior) return signal.port.load(block, writer.plain_accesses(elements));
  const Port port = for_single_samples(signal.port);
  Values values(elements.size());
  for (const auto& [first, end, step, shift, sign] : extension(writer.framing)) {
    std::vector<Access> accesses;
    for (const Element& element : elements) {
      const Index sample = writer.sample_of(element);
      accesses.push_back(
          {writer.offset_of(element, sample * step + shift), element.mask & within(block, sample, first, end)});
    }
    const Values loaded = port.load(block, accesses);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = values[i] + loaded[i] * sign;
  }
  return values;
}

void write_samples(Block& block, const BoundArray& signal, const Elements& elements, const Values& values) {
  if (elements.empty()) return;
  const SignalWriter writer{block, signal};
  const Frames& frames = writer.frames;
  const auto write_lane = [&](const Index& lane, Values own) {
    std::vector<Access> accesses;
    for (const Element& element : of_lane(elements, lane)) {
      if (frames.corrections) own[accesses.size()] = own[accesses.size()] * Complex{writer.correction(element), {}};
      const Index sample = writer.sample_of(element);
      accesses.push_back(
          {writer.offset_of(element, sample), element.mask & within(block, sample, 0, writer.framing.samples)});
    }
    for_single_samples(signal.port).store(block, accesses, own);
  };
  writer.choose(
      writer.all_interior(elements, frames.hop, frames.corrections ? frames.overlaps() : 0),
      [&] { signal.port.store(block, writer.plain_accesses(elements), values); },
      [&] {
        if (block.lanes() == 1) return write_lane(0, values);
        const LaneRows rows(block, values.size(), false);
        rows.set(values);
        block.for_each_lane([&](const Index& lane) { write_lane(lane, rows.in_lane(lane)); });
      });
}

}  // namespace clfft::fft

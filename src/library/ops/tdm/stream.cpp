#include "ops/tdm/stream.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace clfft::ops::tdm {
namespace {

Count count_up_to(std::uint64_t count, std::uint64_t most, const char* things) {
  if (count < 1 || count > most)
    throw Error(CLFFT_INVALID_ARG_VALUE, "there are {} {}, and must be from 1 to {}", count, things, most);
  return static_cast<Count>(count);
}

void check_times(std::span<const double> times, const clfftEpisodes& given) {
  if (given.leastGap < 0 || !std::isfinite(given.leastGap))
    throw Error(CLFFT_INVALID_ARG_VALUE, "the least gap is {}, and must be a finite number from 0 up", given.leastGap);
  if (!(given.mostGap >= given.leastGap))
    throw Error(CLFFT_INVALID_ARG_VALUE, "the most gap is {}, and must be no less than the least, {}", given.mostGap,
                given.leastGap);
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (!std::isfinite(times[i]))
      throw Error(CLFFT_INVALID_ARG_VALUE, "times[{}] is {}, and must be finite", i, times[i]);
    if (i > 0 && times[i] < times[i - 1])
      throw Error(CLFFT_INVALID_ARG_VALUE, "times[{}] is {}, and must not be less than the {} before it", i, times[i],
                  times[i - 1]);
  }
}

}  // namespace

Stream::Stream(const clfftEpisodes& given, const ArrayReader& reader)
    : types(count_up_to(given.typeCount, CLFFT_EPISODES_MAX_TYPES, "types")),
      events(count_up_to(given.eventCount, CLFFT_EPISODES_MAX_EVENTS, "events")) {
  const auto event_types = reader.array_at(given.types, events, "the types");
  const auto times = reader.array_at(given.times, events, "the times");
  check_times(times, given);
  lay_out(event_types);

  // A rounded difference is monotonic in both its times, so all three bounds only move forward.
  std::vector<std::uint32_t> filled(types.size());
  std::uint32_t later = 0, first = 0, end = 0;
  for (std::uint32_t place = 0; place < events; ++place) {
    const double now = times[place];
    while (later < events && times[later] <= now) ++later;
    while (first < events && (first <= place || times[first] - now < given.leastGap)) ++first;
    while (end < events && (end < first || times[end] - now <= given.mostGap)) ++end;
    const std::uint32_t slot = types[event_types[place]].first_slot + filled[event_types[place]]++;
    places[slot] = place;
    moments[slot] = later - 1;
    followers[slot] = {first, end};
  }
  fill_directories();
}

void Stream::lay_out(std::span<const std::uint32_t> event_types) {
  for (std::size_t i = 0; i < event_types.size(); ++i) {
    if (event_types[i] >= types.size())
      throw Error(CLFFT_INVALID_ARG_VALUE, "types[{}] is {}, and must be less than {}", i, event_types[i],
                  types.size());
    ++types[event_types[i]].events;
  }
  std::uint32_t slots = 0;
  for (Type& type : types) {
    type.first_slot = slots;
    slots += type.events + sentinels;
    commonest = std::max<Count>(commonest, type.events);
  }
  places.assign(slots, std::numeric_limits<std::uint32_t>::max());
  moments.resize(slots);
  followers.resize(slots);
}

// A directory has one or two entries for each of the type's events, so that few lie between two entries.
void Stream::fill_directories() {
  for (Type& type : types) {
    type.directory = static_cast<std::uint32_t>(directories.size());
    type.shift = std::bit_width(static_cast<std::uint64_t>(events / std::max<Count>(type.events, 1))) - 1;
    std::uint32_t slot = type.first_slot;
    for (Count entry = 0; entry <= (events >> type.shift) + 1; ++entry) {
      while (places[slot] < entry << type.shift) ++slot;
      directories.push_back(slot);
    }
  }
}

}  // namespace clfft::ops::tdm

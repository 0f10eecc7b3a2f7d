#include "references/episodes.hpp"

#include <limits>

#include "system/parallel.hpp"

namespace clfft::client {

EpisodeCounter::EpisodeCounter(const EpisodeSearch& search) : search_(&search), by_type_(search.type_count) {
  for (std::size_t place = 0; place < search.types.size(); ++place)
    by_type_[search.types[place]].push_back({search.times[place], place, search.times[place]});
}

std::vector<cl_ulong> EpisodeCounter::counts(unsigned threads) const {
  std::vector<cl_ulong> result(search_->episodes.size());
  for_each_in_parallel(result.size(), [&](std::size_t i) { result[i] = count(search_->episodes[i]); }, threads);
  return result;
}

cl_ulong EpisodeCounter::count(std::span<const cl_uint> episode) const {
  if (episode.empty()) return 0;
  std::span<const Event> ends = by_type_[episode[0]];
  std::vector<Event> kept, next;
  for (const cl_uint type : episode.subspan(1)) {
    std::size_t early = 0;  // the ends that are long enough before this event
    for (const Event& event : by_type_[type]) {
      while (early < ends.size() && ends[early].place < event.place &&
             event.time - ends[early].time >= search_->least_gap)
        ++early;
      if (early > 0 && event.time - ends[early - 1].time <= search_->most_gap)
        next.push_back({event.time, event.place, ends[early - 1].start});
    }
    kept.swap(next);
    next.clear();
    ends = kept;
  }

  cl_ulong found = 0;
  double busy_until = -std::numeric_limits<double>::infinity();
  for (const Event& end : ends) {
    if (end.start < busy_until) continue;
    ++found;
    busy_until = end.time;
  }
  return found;
}

}  // namespace clfft::client

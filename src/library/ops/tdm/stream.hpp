#pragma once

#include <cstdint>
#include <vector>

#include "ops/names.hpp"

namespace clfft::ops::tdm {

// A stream of events as tdm.cl takes it. An event's *place* is its number in the stream, and its *slot* its number when
// they are sorted by type. All comparisons of times are made here, and leave only places to compare.
struct Stream {
  Stream(const clfftEpisodes& given, const ArrayReader& reader);

  // After each type's events come so many slots with a place past any event's.
  static constexpr Count sentinels = 4;

  struct Type {
    std::uint32_t first_slot, events;
    // Entry k of its directory is the first of its slots with a place from k << shift up.
    std::uint32_t directory, shift;
  };
  struct Range {
    std::uint32_t first, end;
  };

  std::vector<Type> types;
  std::vector<std::uint32_t> directories;
  Count events, commonest = 0;  // in all, and of one type

  // For each slot:
  std::vector<std::uint32_t> places;
  std::vector<std::uint32_t> moments;  // the last place with the same time
  std::vector<Range> followers;        // the places that may come next in an occurrence

 private:
  void lay_out(std::span<const std::uint32_t> event_types);
  void fill_directories();
};

}  // namespace clfft::ops::tdm

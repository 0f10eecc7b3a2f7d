#pragma once

#include <string>
#include <utility>
#include <vector>

#include "formats/table_options.hpp"
#include "problems/events.hpp"

namespace clfft::client {

struct EventFiles {
  EpisodeSearch search;            // without its gaps
  std::vector<std::string> names;  // of the types
  std::vector<std::string> notes;  // what the user should know
};

// A type and a time on each line of the first, and an episode's types on each line of the second.
[[nodiscard]] EventFiles read_events(const std::string& events_path, const std::string& episodes_path,
                                     const TableOptions& options = {});

// The classic file that holds the least and the most gap.
[[nodiscard]] std::pair<double, double> read_interval(const std::string& path, std::vector<std::string>& notes,
                                                      const TableOptions& options = {});

}  // namespace clfft::client

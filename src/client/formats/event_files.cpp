#include "formats/event_files.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "formats/records.hpp"

namespace clfft::client {
namespace {

// Numbers the types as they first appear.
class TypeNames {
 public:
  explicit TypeNames(std::vector<std::string>& names) : names_(&names) {}

  cl_uint operator()(std::string_view name) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(name), static_cast<cl_uint>(names_->size()));
    if (is_new) names_->emplace_back(name);
    return entry->second;
  }

 private:
  std::vector<std::string>* names_;
  std::unordered_map<std::string, cl_uint> numbers_;
};

struct EventColumns {
  std::size_t type = 0, time = 1;
  std::size_t least = 2, most = 2;  // cells in a row
};

// A heading may put them in any place, among other columns. `rows` stands at the first row.
EventColumns event_columns(const Records& rows) {
  const auto time = rows.cell_called({"time", "times", "timestamp", "timestamps", "spike_time", "spike_times", "time_s",
                                      "time_ms", "time (s)", "time (ms)", "onset", "t"});
  const auto type = rows.cell_called(
      {"type", "event", "event_type", "neuron", "neuron_id", "unit", "unit_id", "cluster", "channel", "label"});
  if (time && type) return {*type, *time, std::max(*type, *time) + 1, SIZE_MAX};
  return time == 0U ? EventColumns{.type = 1, .time = 0} : EventColumns{};
}

void read_stream(const std::string& path, const TableOptions& options, TypeNames& type_of, EventFiles& files) {
  const std::string text = read_text(path);
  Records rows({text, path}, options, 2, files.notes);
  std::vector<double>& times = files.search.times;
  std::optional<EventColumns> columns;
  while (rows.next()) {
    if (!columns) columns = event_columns(rows);
    const auto [type_cell, time_cell, least, most] = *columns;
    if (rows.cells().size() < least || rows.cells().size() > most) {
      rows.place().fail(
          "an event is a type and a time, and this line has {} fields{}", rows.cells().size(),
          times.empty() ? "; --skip-rows passes over a title, and a heading may name the columns type and time" : "");
    }
    const std::string_view type = rows.cells()[type_cell];
    if (type.starts_with('#')) (void)rows.place().parse_number(type);  // which refuses an error cell by that name
    const double time = rows.finite(time_cell, "the time");
    if (!times.empty() && time < times.back())
      rows.place().fail("the time {} is before the {} above it; sort the events by time", time, times.back());
    times.push_back(time);
    files.search.types.push_back(type_of(type));
  }
  if (times.empty()) rows.place().fail("there are no events: lines with a type and then a time");
}

// A type's name may hold blanks if commas, semicolons or tabs separate it from the next.
void read_episodes(const std::string& path, TypeNames& type_of, EventFiles& files) {
  const auto has_blank = [](const std::string& name) { return name.find(' ') != std::string::npos; };
  const std::string_view separators = std::ranges::any_of(files.names, has_blank) ? "\t,;\"" : " \t,;\"";
  const std::string text = read_text(path);
  Lines lines(text, path);
  const std::size_t known = files.names.size();
  std::size_t strays = 0, first_stray_line = 0;
  while (lines.next_content()) {
    std::vector<cl_uint>& episode = files.search.episodes.emplace_back();
    for (const std::string_view name : split_words(lines.text(), separators))
      if (!trim(name).empty()) episode.push_back(type_of(trim(name)));
    if (std::ranges::any_of(episode, [&](cl_uint type) { return type >= known; }) && strays++ == 0)
      first_stray_line = lines.number();
  }
  if (files.search.episodes.empty()) lines.fail("there are no episodes");
  if (strays > 0)
    files.notes.push_back(
        fmt::format("{}, line {}: no event has the type {}; episodes with such types count 0: {} of {}", lines.path(),
                    first_stray_line, excerpt(files.names[known]), strays, files.search.episodes.size()));
}

}  // namespace

EventFiles read_events(const std::string& events_path, const std::string& episodes_path, const TableOptions& options) {
  EventFiles files;
  TypeNames type_of(files.names);
  read_stream(events_path, options, type_of, files);
  read_episodes(episodes_path, type_of, files);
  files.search.type_count = files.names.size();
  return files;
}

std::pair<double, double> read_interval(const std::string& path, std::vector<std::string>& notes,
                                        const TableOptions& options) {
  const std::string text = read_text(path);
  Records rows({text, path}, options, 2, notes);
  std::vector<double> gaps;
  while (gaps.size() <= 2 && rows.next())
    for (std::size_t i = 0; i < rows.cells().size(); ++i) gaps.push_back(rows.finite(i, "a gap"));
  if (gaps.size() != 2) rows.place().fail("an interval is two numbers, the least gap and the most");
  return {gaps[0], gaps[1]};
}

}  // namespace clfft::client

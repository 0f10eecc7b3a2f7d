#include "formats/event_files.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "formats/cell_kinds.hpp"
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

  [[nodiscard]] bool knows(std::string_view name) const { return numbers_.contains(std::string(name)); }

 private:
  std::vector<std::string>* names_;
  std::unordered_map<std::string, cl_uint> numbers_;
};

void refuse_error_cell(std::string_view cell, CellKind least, const Lines& place) {
  if (kind_of(cell) >= least) (void)place.parse_number(cell);  // which refuses it by that name
}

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
  constexpr std::array totals{"total", "totals", "grand total", "sum"};
  std::optional<std::string> total;
  while (rows.next()) {
    if (!columns) columns = event_columns(rows);
    const auto [type_cell, time_cell, least, most] = *columns;
    if (rows.cells().size() < least || rows.cells().size() > most) {
      rows.place().fail(
          "an event is a type and a time, and this line has {} fields{}", rows.cells().size(),
          times.empty() ? "; --skip-rows passes over a title, and a heading may name the columns type and time" : "");
    }
    const std::string_view type = rows.cells()[type_cell];
    refuse_error_cell(type, CellKind::perhaps_failure, rows.place());
    total.reset();
    if (!type_of.knows(type) && std::ranges::count(totals, lower_case(type)) != 0)
      total = rows.place().remark("{} is read as an event; if it is the table's total, remove it", excerpt(type));
    const double time = rows.finite(time_cell, "the time");
    if (!times.empty() && time < times.back())
      rows.place().fail("the time {} is before the {} above it; sort the events by time", time, times.back());
    times.push_back(time);
    files.search.types.push_back(type_of(type));
  }
  if (times.empty()) rows.place().fail("there are no events: lines with a type and then a time");
  if (total) files.notes.push_back(*total);
}

// The separator of a heading whose first cell is empty above a label, as pandas and R write it.
std::optional<char> separator_after_labels(Lines lines) {
  if (!lines.next_content()) return std::nullopt;
  const std::string_view heading = lines.text();
  if (!lines.next_content()) return std::nullopt;
  for (const char separator : {';', '\t', ','}) {
    const auto names = split_cells(heading, separator), cells = split_cells(lines.text(), separator);
    if (names.size() == cells.size() && unquoted(names[0]).empty() && !unquoted(cells[0]).empty()) return separator;
  }
  return std::nullopt;
}

// The names in a line after its first `start` letters. No comment starts in the name of an event's type.
std::vector<std::string_view> episode_in(const Lines& lines, std::size_t start, std::string_view separators,
                                         const TypeNames& types) {
  const std::string_view line = lines.whole_text();
  std::size_t comment = lines.text().size();
  std::vector<std::string_view> names;
  for (const std::string_view word : split_words(line.substr(start), separators)) {
    const auto begin = static_cast<std::size_t>(word.data() - line.data()), end = begin + word.size();
    if (comment < end && types.knows(trim(word))) comment = line.find('#', end);
    const std::string_view name = trim(word.substr(0, std::max(comment, begin) - begin));
    if (!name.empty()) names.push_back(name);
    if (comment < end) break;
  }
  if (trim(line, "# \t,;").empty()) return names;  // A comment's frame.
  // These rows have no shape that would tell an error cell from a comment, so its spelling must.
  for (const std::string_view cell : split_words(line.substr(start), "\t,;")) {
    if (cell.data() > line.data() + std::min(comment, line.size())) break;
    refuse_error_cell(unquoted(cell), CellKind::failure, lines);
  }
  return names;
}

// A type's name may hold blanks if commas, semicolons or tabs separate it from the next.
void read_episodes(const std::string& path, TypeNames& type_of, EventFiles& files) {
  const auto has_blank = [](const std::string& name) { return name.find(' ') != std::string::npos; };
  const std::string_view separators = std::ranges::any_of(files.names, has_blank) ? "\t,;\"" : " \t,;\"";
  const std::string text = read_text(path);
  Lines lines(text, path);
  const std::size_t known = files.names.size();
  std::size_t strays = 0, first_stray_line = 0;
  const std::optional<char> after_label = separator_after_labels(lines);
  if (after_label && lines.next_content())
    files.notes.push_back(
        lines.remark("{} is taken for a heading, and column 1 for row labels", excerpt(lines.text())));
  while (lines.next_without_comment()) {
    const bool has_label = after_label && !is_empty_row(lines.text());
    const std::size_t start = has_label ? split_cells(lines.text(), *after_label)[0].size() : 0;
    const std::vector<std::string_view> names = episode_in(lines, start, separators, type_of);
    if (names.empty()) continue;
    std::vector<cl_uint>& episode = files.search.episodes.emplace_back();
    for (const std::string_view name : names) episode.push_back(type_of(name));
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

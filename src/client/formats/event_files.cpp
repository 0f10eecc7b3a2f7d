#include "formats/event_files.hpp"

#include <algorithm>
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

void read_stream(const std::string& path, TypeNames& type_of, EventFiles& files) {
  const std::string text = read_text(path);
  Records rows({text, path}, files.notes);
  std::vector<double>& times = files.search.times;
  while (rows.next()) {
    if (rows.cells().size() != 2)
      rows.place().fail("an event is a type and a time, and this line has {} fields", rows.cells().size());
    const double time = rows.finite(1, "the time");
    if (!times.empty() && time < times.back())
      rows.place().fail("the time {} is before the {} above it; sort the events by time", time, times.back());
    times.push_back(time);
    files.search.types.push_back(type_of(rows.cells()[0]));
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
        fmt::format("{}, line {}: no event has the type {}; episodes with such types count 0: {} of {}", path,
                    first_stray_line, excerpt(files.names[known]), strays, files.search.episodes.size()));
}

}  // namespace

EventFiles read_events(const std::string& events_path, const std::string& episodes_path) {
  EventFiles files;
  TypeNames type_of(files.names);
  read_stream(events_path, type_of, files);
  read_episodes(episodes_path, type_of, files);
  files.search.type_count = files.names.size();
  return files;
}

std::pair<double, double> read_interval(const std::string& path, std::vector<std::string>& notes) {
  const std::string text = read_text(path);
  Records rows({text, path}, notes);
  std::vector<double> gaps;
  while (gaps.size() <= 2 && rows.next())
    for (std::size_t i = 0; i < rows.cells().size(); ++i) gaps.push_back(rows.finite(i, "a gap"));
  if (gaps.size() != 2) rows.place().fail("an interval is two numbers, the least gap and the most");
  return {gaps[0], gaps[1]};
}

}  // namespace clfft::client

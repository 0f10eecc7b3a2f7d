#include <fmt/ranges.h>

#include <cmath>
#include <functional>
#include <numeric>
#include <tuple>

#include "command_line/table_flags.hpp"
#include "dwarfs/independent_steps.hpp"
#include "formats/event_files.hpp"
#include "formats/text.hpp"
#include "references/episodes.hpp"
#include "system/error.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

std::pair<double, double> interval_in(const std::string& text) {
  const std::vector<std::string_view> words = split_words(text, ", ");
  if (words.size() != 2 || !to_number(words[0]) || !to_number(words[1]))
    throw Error("--interval is two numbers with a comma between them, as in 0.004,0.006, and not {}", excerpt(text));
  return {*to_number(words[0]), *to_number(words[1])};
}

EventFiles generated_events(const Job& job) {
  const std::size_t events = positive_count(job.flags(), "size");
  if (events > CLFFT_EPISODES_MAX_EVENTS) throw Error("--size is at most {}", CLFFT_EPISODES_MAX_EVENTS);
  return {random_spikes(events, events / 100 + 1), {}, {}};
}

// The classic form has the interval in a file between the other two.
EventFiles input_events(Job& job) {
  const bool classic =
      !job.has("interval") && job.has("file") && job.flags()["file"].as<std::vector<std::string>>().size() == 3;
  const std::vector<std::string> paths =
      classic ? job.files({"EVENTS", "INTERVAL", "EPISODES"}) : job.files({"EVENTS", "EPISODES"});
  if (!paths.empty() && !classic && !job.has("interval"))
    throw Error("give --interval LO,HI, the least and the most time from one event of an episode to the next");
  EventFiles files = with_progress("Reading", [&] {
    return paths.empty() ? generated_events(job)
                         : read_events(paths.front(), paths.back(), table_options(job.flags(), paths.front()));
  });
  auto gaps = std::tie(files.search.least_gap, files.search.most_gap);
  if (classic) gaps = read_interval(paths[1], files.notes, table_options(job.flags(), paths[1]));
  if (job.has("interval")) gaps = interval_in(text_of(job.flags(), "interval"));
  if (const auto [least, most] = gaps; !std::isfinite(least) || least < 0 || std::isnan(most) || least > most)
    throw Error("the interval is from {} to {}; it must start at 0 or later, and not end before it starts", least,
                most);
  for (const std::string& note : files.notes) job.report().warn(note);
  return files;
}

std::string table_of_counts(const EventFiles& files, const std::vector<cl_ulong>& counts) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    std::string& line = lines.emplace_back();
    for (const cl_uint type : files.search.episodes[i]) line += files.names[type] + ' ';
    line.back() = '\t';
    line += std::to_string(counts[i]);
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

void run_tdm(Job& job) {
  const EventFiles files = input_events(job);
  const EpisodeSearch& search = files.search;
  const std::size_t count = search.episodes.size();
  if (job.has("output")) require_storable(text_of(job.flags(), "output"), {'u', sizeof(cl_ulong)}, {count});
  job.report().say(fmt::format("{} episodes in {} events, with gaps from {} to {}", count, search.times.size(),
                               search.least_gap, search.most_gap),
                   {{"shape", {count}}, {"type", "u8"}, {"events", search.times.size()}});
  job.session().require_room(checked_product(count, search.descriptor().episodeLength * sizeof(cl_uint)));
  const std::vector<cl_uint> rows = search.rows();
  std::vector<cl_ulong> counts;
  Pipeline pipeline(job.session());
  pipeline.add(clfftCreateEpisodesPlan, search.descriptor(), {pipeline.input(rows), pipeline.output(counts, count)});
  job.explain(pipeline);
  run_with_progress(job, pipeline, "Counting");

  if (!job.has("output") && !job.has("size")) job.report().say(table_of_counts(files, counts), {{"counts", counts}});
  const cl_ulong total = std::accumulate(counts.begin(), counts.end(), cl_ulong{0});
  job.report().say(fmt::format("{} occurrences in all", total), {{"total", total}});
  if (job.has("verify")) {
    const auto expected = with_progress("Checking", [&] { return EpisodeCounter(search).counts(host_threads()); });
    job.report().judge(
        "counts", "how many differ from the host's",
        std::inner_product(counts.begin(), counts.end(), expected.begin(), 0.0, std::plus{}, std::not_equal_to{}), 0);
  }
  if (job.has("output")) job.save({NpyArray::of({count}, counts)});
  if (!job.has("profile")) return;
  const EpisodeCounter counter(search);
  job.profile(pipeline,
              {.reference = "loops on the host", .run_reference = [&] { (void)counter.counts(host_threads()); }});
}

const Registered<Command> tdm_command({
    .name = "tdm",
    .arguments = "EVENTS EPISODES --interval LO,HI [-o COUNTS.csv]",
    .summary = "Counts how often episodes occur in a stream of events",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("interval", text_value("LO,HI"), "the least and the most time from one event of an episode to the next");
        },
    .run = run_tdm,
    .file = "the events, a type and a time on each line; and then the episodes, one on each line",
    .output = "write the counts, and do not print them: .npy, .mtx, .csv, .tsv or .txt",
    .size = "generate N events and about N / 100 episodes in place of the files",
    .is_exact = true,
    .reads_tables = true,
    .place = 160,
});

}  // namespace
}  // namespace clfft::client::dwarfs

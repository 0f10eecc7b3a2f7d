#include <algorithm>
#include <filesystem>

#include "dwarfs/hits.hpp"
#include "dwarfs/job.hpp"
#include "formats/fasta.hpp"
#include "formats/substitutions.hpp"
#include "formats/text.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

Scheme scheme_of(const Job& job) {
  const double open = job.flags()["open"].as<double>(), extend = job.flags()["extend"].as<double>();
  if (extend < 0 || open < extend)
    throw Error("--open is {} and --extend is {}; penalties are at least 0, and --open at least --extend", open,
                extend);
  const Scheme standard = blosum62();
  return whole_scheme(job.has("matrix")
                          ? read_substitutions(text_of(job.flags(), "matrix"))
                          : Substitutions{standard.alphabet, {standard.matrix.begin(), standard.matrix.end()}},
                      open, extend, job.has("global"));
}

Search read_search(Job& job) {
  const auto paths = job.has("file") ? job.flags()["file"].as<std::vector<std::string>>() : std::vector<std::string>{};
  if (job.has("size")) {
    if (!paths.empty() || job.has("matrix"))
      throw Error("--size generates proteins, and goes with no file or --matrix");
    constexpr std::size_t queries = 8, mean_length = 370;
    const std::size_t subjects = positive_count(job.flags(), "size");
    job.session().require_room(checked_product(subjects, mean_length));
    return {scheme_of(job), random_proteins(queries, 1), random_proteins(subjects, 2)};
  }
  if (paths.size() != 2)
    throw Error("give the files QUERY and DB, or --size N for generated proteins; {} given", paths.size());
  const Scheme scheme = scheme_of(job);
  const auto read = [&](const std::string& path) {
    if (std::error_code ignored; std::filesystem::equivalent(Path(path), Path(text_of(job.flags(), "output")), ignored))
      throw Error("{} is an input, and cannot be the output too", path);
    SequenceFile file = with_progress("Reading", [&] { return read_sequences(path, scheme.alphabet); });
    for (const std::string& note : file.notes) job.report().warn(note);
    return std::move(file.sequences);
  };
  return {scheme, read(paths[0]), read(paths[1])};
}

// Takes the queries to the device in batches, whose rows and scores are of a modest size.
class Scorer {
 public:
  Scorer(const Job& job, const Search& search)
      : search_(&search), length_(search.queries.longest()), pipeline_(job.session()) {
    constexpr std::size_t most_entries = std::size_t{1} << 24U;
    const std::size_t count = search.queries.size();
    const std::size_t most = std::max<std::size_t>(1, most_entries / std::max(length_, search.subjects.size()));
    const std::size_t batches = (count + most - 1) / most;
    batch_ = (count + batches - 1) / batches;
    rows_.resize(batch_ * length_);
    pipeline_.add(clfftCreateSwatPlan, search_of(search.scheme, search.subjects, length_, batch_),
                  {pipeline_.input(rows_), pipeline_.output(scores_, batch_ * search.subjects.size())});
  }

  [[nodiscard]] const Pipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] std::size_t batch() const { return batch_; }

  void load(std::size_t first) { std::ranges::copy(search_->queries.as_rows(first, batch_, length_), rows_.begin()); }

  // Queries are asked for in order.
  [[nodiscard]] std::span<const cl_int> scores_of(std::size_t query) {
    if (query % batch_ == 0) {
      load(query);
      pipeline_.upload();
      pipeline_.compute();
      pipeline_.download();
    }
    return std::span(scores_).subspan(query % batch_ * search_->subjects.size(), search_->subjects.size());
  }

 private:
  const Search* search_;
  std::size_t length_;
  std::size_t batch_ = 1;
  std::vector<cl_uchar> rows_;
  std::vector<cl_int> scores_;
  Pipeline pipeline_;
};

std::vector<cl_int> defined_scores(const Search& search, std::size_t query) {
  std::vector<cl_int> scores(search.subjects.size());
  for_each_in_parallel(scores.size(), [&](std::size_t i) {
    scores[i] = defined_score(search.scheme, search.queries[query], search.subjects[i]);
  });
  return scores;
}

std::vector<Hit> find_hits(Job& job, const Search& search, Scorer& scorer) {
  std::vector<Hit> hits;
  double wrong = 0;
  {
    Progress progress("Searching", search.queries.size());
    for (std::size_t query = 0; query < search.queries.size(); progress.advance_to(++query)) {
      const std::span<const cl_int> scores = scorer.scores_of(query);
      std::ranges::move(best_hits(query, scores, count_of(job.flags(), "top")), std::back_inserter(hits));
      if (!job.has("verify")) continue;
      const std::vector<cl_int> expected = defined_scores(search, query);
      for (std::size_t i = 0; i < scores.size(); ++i) wrong += scores[i] != expected[i] ? 1 : 0;
    }
  }
  if (job.has("verify")) job.report().judge("scores", "pairs that differ", wrong, 0);
  if (job.has("scores-only")) return hits;

  search.align(hits);
  if (job.has("verify")) {
    const auto others = std::ranges::count_if(hits, [&](const Hit& hit) { return search.rescore(hit) != hit.score; });
    job.report().judge("alignments", "those with another score", static_cast<double>(others), 0);
  }
  return hits;
}

void present(Job& job, const Search& search, const std::vector<Hit>& hits) {
  const std::string table = search.table(hits, !job.has("scores-only")), path = text_of(job.flags(), "output");
  if (job.has("show")) {
    std::vector<std::string> pictures(hits.size());
    std::ranges::transform(hits, pictures.begin(), [&](const Hit& hit) { return search.picture(hit); });
    job.report().say(fmt::format("\n{}", fmt::join(pictures, "\n")), {{"alignments", pictures}});
  }
  if (!job.has("output")) {
    if (!job.has("show") && !job.has("size")) job.report().say(table.substr(0, table.size() - 1), {{"table", table}});
  } else if (!job.report().passed()) {
    job.report().warn(fmt::format("a check failed, so {} was not written", path));
  } else {
    write_atomically(path, {table});
    job.report().say(fmt::format("Wrote {} ({} hits)", path, hits.size()), {{"output", path}, {"hits", hits.size()}});
  }
}

void run_swat(Job& job) {
  if (job.has("single") || job.has("double")) throw Error("scores are exact, so swat takes no precision");
  if (job.has("show") && job.has("scores-only")) throw Error("--show does not go with --scores-only");
  job.require_distinct("output", "matrix");
  if (job.has("output")) require_writable(text_of(job.flags(), "output"));
  const Search search = read_search(job);
  const Sequences &queries = search.queries, &subjects = search.subjects;
  job.report().say(
      fmt::format("{} alignment of {} x {} sequences, with {} x {} residues", search.scheme.global ? "Global" : "Local",
                  queries.size(), subjects.size(), queries.residues.size(), subjects.residues.size()),
      {{"queries", queries.size()}, {"subjects", subjects.size()}});
  Scorer scorer(job, search);
  job.explain(scorer.pipeline());
  present(job, search, find_hits(job, search, scorer));

  scorer.load(0);
  const auto on_host = [&] {
    for (std::size_t query = 0; query < scorer.batch(); ++query) std::ignore = defined_scores(search, query);
  };
  job.profile(scorer.pipeline(), {.work = static_cast<double>(queries.offsets[scorer.batch()]) *
                                          static_cast<double>(subjects.residues.size()),
                                  .unit = {"gcups", "GCUPS"},
                                  .reference = "loops on the host",
                                  .run_reference = on_host});
}

void add_options(po::options_description_easy_init& add) {
  add("matrix", text_value("FILE"), "the scoring matrix, in NCBI's layout (default: BLOSUM62)");
  add("open", po::value<double>()->default_value(11)->value_name("X"), "the cost of a gap's first residue");
  add("extend", po::value<double>()->default_value(1)->value_name("Y"), "the cost of each further one");
  add("global", "align whole sequences (Needleman-Wunsch)");
  add("top", count_value(10), "keep each query's best N hits, or all for 0");
  add("show", "print the alignments");
  add("scores-only", "leave out positions and CIGARs, which the host computes");
}

const Registered<Command> swat_command({
    .name = "swat",
    .arguments = "QUERY DB -o HITS.tsv",
    .summary = "Aligns the sequences of one FASTA file with those of another (Smith-Waterman)",
    .add_options = add_options,
    .run = run_swat,
    .file = "an input: FASTA, also gzipped, or a classic .data file",
    .output = "write the table of hits",
    .size = "generate 8 queries and N subjects in place of the files",
    .is_exact = true,
    .place = 60,
});

}  // namespace
}  // namespace clfft::client::dwarfs

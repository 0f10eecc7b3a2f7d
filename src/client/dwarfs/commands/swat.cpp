#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>

#include "dwarfs/hits.hpp"
#include "dwarfs/job.hpp"
#include "formats/fasta.hpp"
#include "formats/input.hpp"
#include "formats/named_matrices.hpp"
#include "formats/text.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

bool wants_blast_table(const Flags& flags) { return text_of(flags, "format") == "blast6"; }

double number_of(const Job& job, const char* flag, double otherwise) {
  return job.has(flag) ? job.flags()[flag].as<double>() : otherwise;
}

// A file comes before a name.
Substitutions matrix_of(const Job& job) {
  if ((job.has("reward") || job.has("penalty")) && (!job.has("dna") || job.has("matrix")))
    throw Error("--reward and --penalty go with --dna, and not with --matrix");
  if (job.has("dna") && !job.has("matrix")) {
    const double reward = number_of(job, "reward", 2);
    if (reward <= 0) throw Error("--reward is {}, and must be above 0", reward);
    return nucleotide_matrix(reward, std::abs(number_of(job, "penalty", 3)));
  }
  if (!job.has("matrix")) return *named_matrix("BLOSUM62");
  const std::string name = text_of(job.flags(), "matrix");
  if (name == "-" || std::filesystem::exists(Path(name))) return read_substitutions(name);
  if (const std::optional<Substitutions> matrix = named_matrix(name)) return *matrix;
  throw Error("cannot read {}: there is no such file, and the matrices by name are {}", name, matrix_names());
}

// No code for nucleotides is E or L.
bool is_for_proteins(std::string_view alphabet) { return alphabet.find_first_of("EL") != std::string_view::npos; }

std::vector<Strand> strands_of(const Job& job, Molecule molecule) {
  if (molecule != Molecule::dna) {
    if (job.has("strand")) throw Error("--strand goes with --dna");
    return {Strand::plus};
  }
  const std::string choice = job.has("strand") ? text_of(job.flags(), "strand") : "both";
  if (choice == "both") return {Strand::plus, Strand::minus};
  if (choice != "plus" && choice != "minus")
    throw Error("--strand is both, plus or minus, and not {}", excerpt(choice));
  return {choice == "plus" ? Strand::plus : Strand::minus};
}

// All but the sequences.
Search scoring_of(const Job& job) {
  const Substitutions matrix = matrix_of(job);
  const double open = number_of(job, "open", matrix.open), extend = number_of(job, "extend", matrix.extend);
  if (extend < 0 || open < extend)
    throw Error("--open is {} and --extend is {}; penalties are at least 0, and --open at least --extend", open,
                extend);
  if (job.has("dna") && is_for_proteins(matrix.alphabet))
    throw Error("{} scores proteins, and does not go with --dna", text_of(job.flags(), "matrix"));
  const Molecule molecule = job.has("dna") || matrix.name == "NUC.4.4" ? Molecule::dna : Molecule::any;
  return {.scheme = whole_scheme(matrix, open, extend, job.has("global")),
          .queries = {},
          .subjects = {},
          .molecule = molecule,
          .strands = strands_of(job, molecule),
          .statistics = job.has("global") ? std::nullopt : statistics_of(matrix, open, extend)};
}

Sequences read_input(Job& job, const std::string& path, const Search& search) {
  if (std::error_code ignored; std::filesystem::equivalent(Path(path), Path(text_of(job.flags(), "output")), ignored))
    throw Error("{} is an input, and cannot be the output too", path);
  SequenceFile file =
      with_progress("Reading", [&] { return read_sequences(path, search.scheme.alphabet, search.molecule); });
  for (const std::string& note : file.notes) job.report().warn(note);
  if (file.looks_like_dna && is_for_proteins(search.scheme.alphabet)) {
    job.report().warn(
        fmt::format("{}: it looks like DNA or RNA, but is scored as protein; --dna scores nucleotides, "
                    "on both strands",
                    input_name(path)));
  }
  return std::move(file.sequences);
}

Search read_search(Job& job) {
  const auto paths = job.has("file") ? job.flags()["file"].as<std::vector<std::string>>() : std::vector<std::string>{};
  if (job.has("size") && (!paths.empty() || job.has("matrix") || job.has("dna")))
    throw Error("--size generates proteins, and goes with no file, --matrix or --dna");
  if (!job.has("size") && paths.size() != 2)
    throw Error("give the files QUERY and DB, or --size N for generated proteins; {} given", paths.size());
  Search search = scoring_of(job);
  if (job.has("size")) {
    constexpr std::size_t queries = 8, mean_length = 370;
    const std::size_t subjects = positive_count(job.flags(), "size");
    job.session().require_room(checked_product(subjects, mean_length));
    search.queries = random_proteins(queries, 1);
    search.subjects = random_proteins(subjects, 2);
  } else {
    search.queries = on_strands(read_input(job, paths[0], search), search.strands, search.scheme.alphabet);
    search.subjects = read_input(job, paths[1], search);
  }
  return search;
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

// A subject is a hit once, on the query's first strand unless its last scores more.
std::vector<Hit> hits_on_better_strands(std::size_t query, std::span<const cl_int> first, std::span<const cl_int> last,
                                        std::size_t top) {
  std::vector<cl_int> better(first.size());
  std::ranges::transform(first, last, better.begin(), std::ranges::max);
  std::vector<Hit> hits = best_hits(query, better, top);
  for (Hit& hit : hits) hit.query += hit.score > first[hit.subject] ? 1 : 0;
  return hits;
}

std::vector<Hit> find_hits(Job& job, const Search& search, Scorer& scorer) {
  std::vector<Hit> hits;
  double wrong = 0;
  {
    Progress progress("Searching", search.queries.size());
    std::vector<cl_int> first_strand;
    for (std::size_t query = 0; query < search.queries.size(); progress.advance_to(++query)) {
      const std::span<const cl_int> scores = scorer.scores_of(query);
      if (job.has("verify")) {
        const std::vector<cl_int> expected = defined_scores(search, query);
        for (std::size_t i = 0; i < scores.size(); ++i) wrong += scores[i] != expected[i] ? 1 : 0;
      }
      const std::size_t strand = query % search.strands.size();
      if (strand == 0) first_strand.assign(scores.begin(), scores.end());
      if (strand + 1 < search.strands.size()) continue;
      std::ranges::move(hits_on_better_strands(query - strand, first_strand, scores, count_of(job.flags(), "top")),
                        std::back_inserter(hits));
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
  const std::string path = text_of(job.flags(), "output");
  const char separator = extension_of(path) == ".csv" ? ',' : '\t';
  const bool blast = wants_blast_table(job.flags());
  const std::string table =
      blast ? search.blast_table(hits, separator) : search.table(hits, !job.has("scores-only"), separator);
  if (job.has("show")) {
    std::vector<std::string> pictures(hits.size());
    std::ranges::transform(hits, pictures.begin(), [&](const Hit& hit) { return search.picture(hit); });
    job.report().say(fmt::format("\n{}", fmt::join(pictures, "\n")), {{"alignments", pictures}});
  }
  if (!job.has("output")) {
    if (blast || (!job.has("show") && !job.has("size"))) job.report().give(table, {{"table", table}});
  } else if (!job.report().passed()) {
    job.report().warn(fmt::format("a check failed, so {} was not written", path));
  } else {
    write_atomically(path, {table});
    const auto rows = std::ranges::count(table, '\n') - (blast ? 0 : 1);
    job.report().say(fmt::format("Wrote {} ({} hits)", path, rows), {{"output", path}, {"hits", rows}});
  }
}

void check_flags(const Job& job) {
  if (job.has("single") || job.has("double")) throw Error("scores are exact, so swat takes no precision");
  if (job.has("show") && job.has("scores-only")) throw Error("--show does not go with --scores-only");
  if (const std::string format = text_of(job.flags(), "format");
      job.has("format") && format != "tsv" && format != "blast6")
    throw Error("--format is tsv or blast6, and not {}", excerpt(format));
  if (wants_blast_table(job.flags()) && (job.has("show") || job.has("scores-only")))
    throw Error("--format blast6 does not go with --show or --scores-only");
  job.require_distinct("output", "matrix");
  if (job.has("output")) require_writable_as(text_of(job.flags(), "output"), {".tsv", ".csv", ".txt", ".dat"});
}

void run_swat(Job& job) {
  check_flags(job);
  const Search search = read_search(job);
  if (wants_blast_table(job.flags()) && !search.statistics)
    job.report().warn(
        "no statistics are known for this scoring, so each E-value is nan and each bit score is the raw score");
  const Sequences &queries = search.queries, &subjects = search.subjects;
  const std::size_t strands = search.strands.size();
  job.report().say(
      fmt::format("{} alignment of {} x {} sequences, with {} x {} residues{}",
                  search.scheme.global ? "Global" : "Local", queries.size() / strands, subjects.size(),
                  queries.residues.size() / strands, subjects.residues.size(), strands > 1 ? ", on both strands" : ""),
      {{"queries", queries.size() / strands}, {"subjects", subjects.size()}});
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
  const auto number = [](const char* name) { return po::value<double>()->value_name(name); };
  add("matrix", text_value("NAME"),
      ("a file in NCBI's layout, or one of " + matrix_names() + " (default: the first)").c_str());
  add("open", number("X"), "the cost of a gap's first residue (default: the matrix's own; 11 for BLOSUM62 or a file)");
  add("extend", number("Y"), "the cost of each further one (default: likewise; 1)");
  add("dna", "align nucleotides, on both strands; gaps cost 7 and 2 by default");
  add("reward", number("R"), "with --dna, the score of a match (default: 2)");
  add("penalty", number("P"), "with --dna, the cost of a mismatch (default: 3)");
  add("strand", text_value("WHICH"), "with --dna, the query's strands: both, plus or minus");
  add("format", text_value("NAME"), "the table: tsv (the default), or blast6 for BLAST's twelve columns");
  add("global", "align whole sequences (Needleman-Wunsch)");
  add("top", count_value(10), "keep each query's best N hits, or all for 0");
  add("show", "print the alignments");
  add("scores-only", "leave out positions and CIGARs, which the host computes");
}

const Registered<Command> swat_command({
    .name = "swat",
    .arguments = "QUERY DB -o HITS.tsv",
    .summary = "Aligns the sequences of one FASTA or FASTQ file with those of another (Smith-Waterman)",
    .add_options = add_options,
    .run = run_swat,
    .file = "an input: FASTA, FASTQ or PIR, also gzipped, or a classic .data file",
    .output = "write the table of hits",
    .size = "generate 8 queries and N subjects in place of the files",
    .is_exact = true,
    .prints_result_alone = wants_blast_table,
    .place = 60,
});

}  // namespace
}  // namespace clfft::client::dwarfs

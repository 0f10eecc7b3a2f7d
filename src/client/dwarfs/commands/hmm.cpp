#include <algorithm>
#include <cmath>
#include <numeric>

#include "command_line/table_flags.hpp"
#include "dwarfs/numbers.hpp"
#include "dwarfs/resumable.hpp"
#include "formats/markov_files.hpp"
#include "references/baum_welch.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

struct MarkovInputs {
  MarkovModel<double> model;
  ObservationFile file;
  std::string path;
};

// A table's flag without FILE= is easily meant for the observations alone.
MarkovModel<double> given_model(const Flags& flags, std::vector<std::string>& notes) {
  const std::string path = text_of(flags, "model");
  const TableOptions options = table_options(flags, path);
  try {
    return read_markov_model(path, notes, options);
  } catch (const Error& error) {
    for (const char* flag : {"skip-rows", "skip-columns", "separator", "point"}) {
      if (!given(flags, flag)) continue;
      for (const std::string& value : flags[flag].as<std::vector<std::string>>())
        if (value.find('=') == std::string::npos)
          throw Error("{0}; --{1} {2} holds for every file, and --{1} FILE={2} for one alone", error.what(), flag,
                      value);
    }
    throw;
  }
}

MarkovInputs markov_inputs(Job& job) {
  const std::vector<std::string> paths = job.files({"OBSERVATIONS"});
  if (!paths.empty() && !job.has("model")) throw Error("give --model FILE, the model to start from");
  std::vector<std::string> notes;
  MarkovInputs inputs = with_progress("Reading", [&]() -> MarkovInputs {
    const MarkovModel<double> model =
        job.has("model") ? given_model(job.flags(), notes) : random_markov_model(16, 20, 1);
    if (!paths.empty())
      return {model, read_observations(paths[0], model.symbols, notes, table_options(job.flags(), paths[0])), paths[0]};
    constexpr std::size_t length = 1000;
    const std::size_t count = positive_count(job.flags(), "size");
    job.session().require_room(checked_product(count, length * sizeof(cl_uint)));
    std::vector<std::size_t> lines(count);
    std::iota(lines.begin(), lines.end(), 1);
    const MarkovModel<double> source = random_markov_model(model.states, model.symbols, 2);
    return {model, {emitted_by(source, std::vector(count, length)), lines}, "the generated sequences"};
  });
  for (const std::string& note : notes) job.report().warn(note);
  return inputs;
}

template <class Real>
class Training {
 public:
  Training(Job& job, const MarkovInputs& inputs)
      : job_(&job),
        inputs_(&inputs),
        observations_(inputs.file.observations),
        iterations_(count_of(job.flags(), "iterations")),
        start_(inputs.model.as<Real>()),
        model_(start_),
        training_(job.session()),
        scoring_(job.session()),
        decoding_(job.session()) {}

  void run() {
    require_outputs();
    job_->report().say(fmt::format("A model of {} states and {} symbols, on {} sequences of {} symbols in all, in {} "
                                   "precision",
                                   model_.states, model_.symbols, observations_.size(), observations_.symbols.size(),
                                   is_single ? "single" : "double"),
                       {{"states", model_.states},
                        {"symbols", model_.symbols},
                        {"sequences", observations_.size()},
                        {"type", fmt::format("f{}", sizeof(Real))}});
    scoring_.add(clfftCreateHmmPlan, observations_.descriptor(model_, CLFFT_HMM_SCORE),
                 {scoring_.input(model_.numbers), scoring_.output(scores_, observations_.size())});
    const double before = score();
    const std::string task =
        fmt::format("hmm f{} {} {} {}", 8 * sizeof(Real), iterations_, model_.states, model_.symbols);
    history_.resize(iterations_);
    Resumable work(*job_,
                   {task, as_text(std::as_bytes(std::span(start_.numbers))),
                    as_text(std::as_bytes(std::span(observations_.offsets))),
                    as_text(std::as_bytes(std::span(observations_.symbols)))},
                   iterations_, {bytes_of(model_.numbers), bytes_of(history_)});
    if (iterations_ > 0) train(work);
    const double after = iterations_ > 0 ? score() : before;
    job_->report().say(iterations_ > 0 ? fmt::format("The log-likelihood went from {:.{}g} to {:.{}g} in {} iterations",
                                                     before, digits, after, digits, iterations_)
                                       : fmt::format("The log-likelihood is {:.{}g}", after, digits),
                       {{"iterations", iterations_}, {"log_likelihood_before", before}, {"log_likelihood", after}});
    if (job_->has("viterbi")) decode();
    if (job_->has("verify")) with_progress("Checking", [&] { verify(); });
    save();
    work.forget();
    profile();
  }

 private:
  static constexpr bool is_single = sizeof(Real) == sizeof(float);
  static constexpr int digits = is_single ? 7 : 13;
  static constexpr std::size_t most_iterations = 100'000'000;

  [[nodiscard]] std::string path_of(const char* flag) const { return text_of(job_->flags(), flag); }

  void require_outputs() const {
    if (iterations_ > most_iterations) throw Error("--iterations is at most {}", most_iterations);
    if (iterations_ == 0 && job_->has("history")) throw Error("--history needs at least one iteration");
    const std::vector flags{"output", "viterbi", "scores", "history", "checkpoint"};
    for (std::size_t i = 0; i < flags.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) job_->require_distinct(flags[i], flags[j]);
    for (const char* flag : {"output", "viterbi"})
      if (job_->has(flag)) require_writable_as(path_of(flag), {".txt"});
    if (job_->has("scores")) require_storable(path_of("scores"), real_type<Real>, {observations_.size()});
    if (job_->has("history")) require_storable(path_of("history"), real_type<Real>, {iterations_});
  }

  // To score an impossible sequence is no error, but to learn from it or decode it is.
  void report_impossible(const std::vector<Real>& scores) const {
    const auto impossible = std::ranges::find_if(scores, [](Real score) { return !std::isfinite(score); });
    if (impossible == scores.end()) return;
    const std::string cause = fmt::format("{}, line {}: the model cannot emit this sequence", inputs_->path,
                                          inputs_->file.lines[impossible - scores.begin()]);
    if (iterations_ > 0 || job_->has("viterbi")) throw Error("{}", cause);
    job_->report().warn(cause);
  }

  // Of the model as it stands.
  double score() {
    scoring_.run();
    report_impossible(scores_);
    return std::accumulate(scores_.begin(), scores_.end(), 0.0);
  }

  void train(Resumable& work) {
    const Buffers buffers{training_.in_place(start_.numbers, model_.numbers), training_.output(history_, iterations_)};
    const OperatorPlan& plan =
        training_.add(clfftCreateHmmPlan, observations_.descriptor(model_, CLFFT_HMM_TRAIN, iterations_), buffers);
    job_->explain(training_);
    job_->session().write(buffers[0], model_.numbers);
    job_->session().write(buffers[1], history_);
    const auto take = [&](std::size_t first, std::size_t count) {
      plan.enqueue(first, count);
      return true;
    };
    work.run_in_strides("Training", take, [&] { training_.download(); });
  }

  void decode() {
    decoding_.add(clfftCreateHmmPlan, observations_.descriptor(model_, CLFFT_HMM_DECODE),
                  {decoding_.input(model_.numbers), decoding_.output(path_scores_, observations_.size()),
                   decoding_.output(paths_, observations_.symbols.size())});
    decoding_.run();
    report_impossible(path_scores_);
    const double total = std::accumulate(path_scores_.begin(), path_scores_.end(), 0.0);
    job_->report().say(fmt::format("The best paths have the log-probability {:.{}g}", total, digits),
                       {{"path_log_probability", total}});
  }

  // Training magnifies rounding errors without bound as it leaves a plateau. So the check is of one iteration, the
  // last, from the model that the device had before it.
  void verify() {
    const auto judge_scores = [&](const char* name, const std::vector<double>& found,
                                  const std::vector<double>& right) {
      job_->report().judge(name, "max error / (u (length + |score|))",
                           score_difference(found, right, observations_) / roundoff_of<Real>, 30);
    };
    const auto trained = model_.template as<double>();
    if (iterations_ > 0) {
      MarkovModel<Real> earlier = start_;
      if (iterations_ > 1) {
        training_.upload();
        training_.plans().front().enqueue(0, iterations_ - 1);
        training_.download();
        earlier = model_;
        std::ranges::copy(trained.numbers, model_.numbers.begin());
      }
      auto expected = earlier.template as<double>();
      improve_without_underflow(expected, observations_, least_count_of<Real>);
      job_->report().judge("model", "max error of a probability", model_difference(trained, expected),
                           is_single ? 1e-4 : 1e-11);
    }
    auto spare = trained;
    judge_scores("scores", {scores_.begin(), scores_.end()},
                 improve_without_underflow(spare, observations_, least_count_of<Real>));
    if (!job_->has("viterbi")) return;
    judge_scores("paths", path_scores(trained, observations_, paths_), best_path_scores(trained, observations_));
  }

  void save() {
    const auto write = [&](const char* flag, const auto& writer) {
      if (!job_->has(flag)) return;
      if (!job_->report().passed())
        return job_->report().warn(fmt::format("a check failed, so {} was not written", path_of(flag)));
      with_progress("Writing", [&] { writer(path_of(flag)); });
      job_->report().say("Wrote " + path_of(flag), {{flag, path_of(flag)}});
    };
    write("output", [&](const std::string& path) { write_markov_model(path, model_); });
    write("viterbi", [&](const std::string& path) { write_paths(path, observations_, paths_); });
    if (iterations_ > 0 && !job_->has("output") && !job_->has("size"))
      job_->report().say("The model is not saved; -o FILE saves it.", Json::object());
    job_->save({NpyArray::of({scores_.size()}, scores_)}, "scores");
    job_->save({NpyArray::of({history_.size()}, history_)}, "history");
  }

  void profile() {
    if (iterations_ == 0 && job_->has("profile")) return job_->report().warn("-p times training, and there is none");
    MarkovModel<Real> spare;
    const auto train_on_host = [&] {
      for (std::size_t i = 0; i < iterations_; ++i) improve_on_host(spare, observations_, host_threads());
    };
    const auto pairs = static_cast<double>(model_.states * model_.states * observations_.symbols.size());
    job_->profile(training_, {.work = 6 * pairs * static_cast<double>(iterations_),
                              .reference = "loops on the host",
                              .run_reference = train_on_host,
                              .restore = [&] { spare = start_; }});
  }

  Job* job_;
  const MarkovInputs* inputs_;
  const Observations& observations_;
  std::size_t iterations_;
  MarkovModel<Real> start_, model_;
  std::vector<Real> history_, scores_, path_scores_;
  std::vector<cl_uint> paths_;
  Pipeline training_, scoring_, decoding_;
};

void run_hmm(Job& job) {
  const MarkovInputs inputs = markov_inputs(job);
  const Matrix model{.array = NpyArray::of({inputs.model.numbers.size()}, inputs.model.numbers),
                     .name = text_of(job.flags(), "model"),
                     .from_text = true};
  in_precision(job, {&model, 1}, [&]<class Real>(Real) { Training<Real>(job, inputs).run(); });
}

const Registered<Command> hmm_command({
    .name = "hmm",
    .arguments = "OBSERVATIONS --model FILE [--iterations N] [--viterbi FILE] -o MODEL.txt",
    .summary = "Trains a hidden Markov model, scores and decodes sequences, and can resume",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("model", text_value("FILE"), "the model to start from");
          add("iterations", count_value(10), "of Baum-Welch; with 0 the model is only applied");
          add("viterbi", text_value("FILE"), "write each sequence's best path under the final model");
          add("scores", text_value("FILE"), "write each sequence's log-likelihood under the final model");
          add("history", text_value("FILE"), "write the log-likelihood before each iteration");
          Resumable::add_options(add);
        },
    .run = run_hmm,
    .file = "the observations: a sequence of symbols on each line",
    .output = "write the trained model, in the form of --model",
    .size = "generate N sequences of 1000 symbols in place of the file, and without --model one of 16 states",
    .reads_tables = true,
    .place = 150,
});

}  // namespace
}  // namespace clfft::client::dwarfs

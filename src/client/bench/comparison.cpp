#include "bench/comparison.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <utility>

#include "bench/expected.hpp"
#include "system/error.hpp"
#include "system/timing.hpp"

namespace clfft::client::bench {
namespace {

// A timed batch is long enough to hide the wait at its end, which takes tens of microseconds.
constexpr double batch_seconds = 4e-3;
constexpr double least_launches = 2;
constexpr double most_launches = 4000;
constexpr std::size_t few_launches = 16;
// A longer launch is a batch by itself, and its calibration counts as the first round.
constexpr double long_launch_seconds = 1;

std::size_t launches_to_fill_batch(double seconds_each) {
  return static_cast<std::size_t>(std::clamp(std::ceil(batch_seconds / seconds_each), least_launches, most_launches));
}

// How many comparisons ahead of the workers references are computed.
constexpr std::size_t references_ahead = 4;

using Checkers = std::vector<std::shared_future<Checker>>;

// One for each entry. A deferred one is computed by the first entry that needs it.
Checkers start_checkers(const Comparison& comparison, std::launch policy) {
  Checkers checkers;
  const auto key = [](const Entry& entry) { return reference_task(entry.task); };
  for (const Entry& entry : comparison.entries) {
    const auto first =
        static_cast<std::size_t>(std::ranges::find(comparison.entries, key(entry), key) - comparison.entries.begin());
    checkers.push_back(first < checkers.size() ? checkers[first]
                                               : std::async(policy, make_checker, key(entry)).share());
  }
  return checkers;
}

// An entry while its task is one of the cases that a worker holds.
class Runner {
 public:
  Runner(Entry& entry, std::size_t case_number, Worker& worker, std::shared_future<Checker> checker)
      : entry_(&entry), case_number_(case_number), worker_(&worker), checker_(std::move(checker)) {}

  [[nodiscard]] Worker* worker() const { return worker_; }
  // Known after calibration.
  [[nodiscard]] bool is_short() const { return launches_ > few_launches; }

  // A failure becomes the entry's result, and its later steps are skipped.
  void attempt(void (Runner::*step)()) {
    try {
      if (entry_->result.ok()) (this->*step)();
    } catch (const Failure& failure) {
      entry_->result.status = failure.status;
      entry_->result.message = failure.what();
    }
  }

  void prepare() {
    worker_->start();
    entry_->result.bake_seconds = ask({{"do", "prepare"}, {"task", entry_->task}}).at("seconds");
  }

  // The time of a single short launch is mostly the wait for it, so a first batch corrects the count.
  void calibrate() {
    const double seconds = time(1);
    launches_ = seconds > long_launch_seconds ? 1 : launches_to_fill_batch(seconds);
    if (launches_ == 1) unused_sample_ = seconds;
    if (is_short()) launches_ = launches_to_fill_batch(time(launches_));
  }

  void sample() { samples_.push_back(unused_sample_ > 0 ? std::exchange(unused_sample_, 0) : time(launches_)); }

  void conclude() {
    Result& result = entry_->result;
    result.seconds = median(samples_);
    result.bake_seconds = std::max(0.0, result.bake_seconds - result.seconds);
    result.facts = ask({{"do", "describe"}});
  }

  void check() {
    const Checker& checker = checker_.get();
    ask({{"do", "fetch"}});
    const double error = entry_->result.error = checker(*worker_, entry_->task);
    if (error > wrong_above(entry_->task)) throw Failure(Status::wrong, fmt::format("error {:.1e}", error));
  }

  // Also after a wrong answer. A worker that has ended holds nothing.
  void release() {
    try {
      ask({{"do", "release"}});
    } catch (const Failure&) {
      return;
    }
  }

 private:
  Json ask(Json request) {
    request["case"] = case_number_;
    return worker_->ask(request);
  }

  double time(std::size_t launches) { return ask({{"do", "time"}, {"launches", launches}}).at("seconds"); }

  Entry* entry_;
  std::size_t case_number_;
  Worker* worker_;
  std::shared_future<Checker> checker_;
  std::size_t launches_ = 1;
  double unused_sample_ = 0;
  std::vector<double> samples_;
};

// Each worker takes its own runners in order; different workers go at once if `overlap` allows.
template <class Step>
void for_each_runner(std::span<Runner> runners, bool overlap, const Step& step) {
  std::map<Worker*, std::vector<Runner*>> queues;
  for (Runner& runner : runners) queues[runner.worker()].push_back(&runner);
  std::vector<std::future<void>> busy;
  busy.reserve(queues.size());
  for (const auto& queue : queues) {
    busy.push_back(std::async(overlap ? std::launch::async : std::launch::deferred, [&] {
      for (Runner* runner : queue.second) step(*runner);
    }));
  }
  for (std::future<void>& done : busy) done.get();
}

// A deferred one is not running, and stays as it is.
void await_references(std::span<const Checkers> references) {
  for (const Checkers& checkers : references) {
    for (const std::shared_future<Checker>& checker : checkers) {
      if (checker.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) checker.wait();
    }
  }
}

// Taking turns spreads a slow spell of the machine over all the entries. Short launches go only as fast as the host
// queues them, so it must not be computing references then.
void time_in_turns(std::span<Runner> runners, std::size_t rounds, std::span<const Checkers> references) {
  for (Runner& runner : runners) runner.attempt(&Runner::calibrate);
  if (std::ranges::any_of(runners, &Runner::is_short)) await_references(references);
  for (std::size_t round = 0; round < rounds; ++round) {
    for (Runner& runner : runners) runner.attempt(&Runner::sample);
  }
  for (Runner& runner : runners) runner.attempt(&Runner::conclude);
}

}  // namespace

const Result* Comparison::timed(const std::string& label) const {
  const auto entry = std::ranges::find(entries, label, &Entry::label);
  return entry != entries.end() && entry->result.ok() ? &entry->result : nullptr;
}

WorkerPool::WorkerPool(std::vector<Library> libraries, const Rules& rules) : rules_(rules) {
  std::vector<std::future<void>> starts;
  for (std::size_t job = 0; job < rules.jobs; ++job) {
    for (const Library& library : libraries) {
      const auto made =
          workers_.try_emplace({job, library.name}, library.program, library.settings, rules.patience_seconds);
      starts.push_back(std::async(std::launch::async, &Worker::start, &made.first->second));
    }
  }
  // A worker of a later job that fails here is tried again when it is needed.
  for (std::size_t i = 0; i < libraries.size(); ++i) {
    try {
      starts[i].get();
      libraries[i].version = workers_.at({0, libraries[i].name}).version();
      libraries_.push_back(libraries[i]);
    } catch (const Failure& failure) {
      if (!libraries[i].optional) throw Error("{} does not start: {}", libraries[i].name, failure.what());
      fmt::print(stderr, "Leaving out {}, which does not start: {}\n", libraries[i].name, failure.what());
    }
  }
}

void WorkerPool::run(std::span<Comparison> comparisons,
                     const std::function<void(std::span<const Comparison>)>& finished) {
  const bool overlap = !rules_.host_is_timed;
  std::vector<Checkers> checkers;
  for (std::size_t begin = 0; begin < comparisons.size(); begin += rules_.jobs) {
    const std::size_t end = std::min(comparisons.size(), begin + rules_.jobs);
    while (checkers.size() < std::min(comparisons.size(), end + references_ahead)) {
      checkers.push_back(
          start_checkers(comparisons[checkers.size()], overlap ? std::launch::async : std::launch::deferred));
    }

    std::vector<Runner> runners;
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t number = 0; number < comparisons[i].entries.size(); ++number) {
        Entry& entry = comparisons[i].entries[number];
        runners.emplace_back(entry, number, workers_.at({i - begin, entry.library}), checkers[i][number]);
      }
    }
    for_each_runner(runners, overlap && !rules_.bakes_are_timed,
                    [](Runner& runner) { runner.attempt(&Runner::prepare); });
    std::span<Runner> rest = runners;
    for (std::size_t i = begin; i < end; ++i) {
      time_in_turns(rest.first(comparisons[i].entries.size()), rules_.rounds, checkers);
      rest = rest.subspan(comparisons[i].entries.size());
    }
    for_each_runner(runners, true, [](Runner& runner) {
      runner.attempt(&Runner::check);
      runner.release();
    });
    for (std::size_t i = begin; i < end; ++i) {
      checkers[i].clear();
      finished(comparisons.first(i + 1));
    }
  }
}

}  // namespace clfft::client::bench

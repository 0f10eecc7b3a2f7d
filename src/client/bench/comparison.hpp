#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "bench/task.hpp"
#include "bench/worker.hpp"

namespace clfft::client::bench {

struct Library {
  std::string name;
  std::filesystem::path program;
  Settings settings;
  bool optional = false;  // Left out, with a note, if it does not start.
  std::string version{};
};

struct Result {
  Status status = Status::ok;
  std::string message;
  double seconds = 0;       // Of one launch: the median over the rounds.
  double bake_seconds = 0;  // Planning, and whatever the first launch took beyond a later one.
  double error = 0;
  Json facts = Json::object();  // What the library tells of its plan.

  [[nodiscard]] bool ok() const { return status == Status::ok; }
};

struct Entry {
  std::string label;
  std::string library;
  Task task;
  Result result{};
};

// Tasks that are timed against one another.
struct Comparison {
  std::string name;
  std::string group;
  std::vector<Entry> entries;

  // Null unless that entry exists and gave a right answer.
  [[nodiscard]] const Result* timed(const std::string& label) const;
};

struct Rules {
  bool host_is_timed = false;  // A CPU device or FFTW takes part, so the host may do only one thing at a time.
  bool bakes_are_timed = false;
  std::size_t jobs = 1;  // Comparisons that are baked at once, each by its own set of workers.
  std::size_t rounds = 7;
  std::size_t patience_seconds = 0;
};

// Runs comparisons on a set of workers. Only one task is timed at any moment, and no worker does anything else
// meanwhile.
class WorkerPool {
 public:
  WorkerPool(std::vector<Library> libraries, const Rules& rules);

  [[nodiscard]] const std::vector<Library>& libraries() const { return libraries_; }

  // Fills in the results, and calls `finished` with the comparisons done so far after each one.
  void run(std::span<Comparison> comparisons, const std::function<void(std::span<const Comparison>)>& finished);

 private:
  std::vector<Library> libraries_;
  Rules rules_;
  std::map<std::pair<std::size_t, std::string>, Worker> workers_;  // By job and library.
};

}  // namespace clfft::client::bench

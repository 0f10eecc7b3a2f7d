#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "dwarfs/job.hpp"
#include "formats/checkpoint.hpp"

namespace clfft::client::dwarfs {

// Long work in steps, with a progress bar and, if the flags ask for one, a checkpoint.
class Resumable {
 public:
  static void add_options(po::options_description_easy_init& add);

  // `task` is all that decides the result. `state` is where the host holds all that the work needs to go on; it is
  // filled in from the checkpoint, if there is one.
  Resumable(Job& job, const Checkpoint::Parts& task, std::size_t steps, std::vector<std::span<std::byte>> state);

  // Calls `take` for each step that remains, until it returns false. `fetch` brings the state on the host up to date,
  // before it is saved and at the end.
  void run(const std::string& activity, const std::function<bool(std::size_t step)>& take,
           const std::function<void()>& fetch);

  // The same for steps too short to wait for each: `take` is given as many at a time as last about a second.
  using Stride = std::function<bool(std::size_t first, std::size_t count)>;
  void run_in_strides(const std::string& activity, const Stride& take, const std::function<void()>& fetch);

  // Once the result is safe, or known not to exist.
  void forget() const;

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  // `advance` takes at least one step, and counts them in done_.
  void repeat(const std::string& activity, const std::function<bool()>& advance, const std::function<void()>& fetch);
  void restore();
  void save() const;
  [[nodiscard]] Seconds interval(Seconds elapsed, Seconds last_save) const;

  Job* job_;
  std::size_t steps_;
  std::size_t done_ = 0;
  std::vector<std::span<std::byte>> state_;
  std::optional<Checkpoint> checkpoint_;
};

template <class T>
[[nodiscard]] std::span<std::byte> bytes_of(std::vector<T>& values) {
  return std::as_writable_bytes(std::span(values));
}

}  // namespace clfft::client::dwarfs

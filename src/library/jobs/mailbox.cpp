#include "jobs/mailbox.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.hpp"

namespace clfft::jobs {

Mailbox::~Mailbox() {
  std::unique_lock lock(mutex_);
  delivery_.wait(lock, [&] { return expected_.empty(); });
}

std::uint64_t Mailbox::submit(Queue& queue, Job job, void* tag) {
  std::unique_lock lock(mutex_);
  const std::uint64_t id = ++last_id_;
  const auto result = expected_.insert(expected_.end(), {id, tag, {}});
  lock.unlock();
  try {
    job.report = [this, result](Outcome outcome) {
      const std::scoped_lock delivering(mutex_);
      result->outcome = std::move(outcome);
      delivered_.splice(delivered_.end(), expected_, result);
      delivery_.notify_all();
    };
    queue.submit(std::move(job));
  } catch (...) {
    lock.lock();
    expected_.erase(result);
    delivery_.notify_all();
    throw;
  }
  return id;
}

std::optional<Result> Mailbox::take(std::uint64_t id, double seconds) {
  constexpr double a_century = 3e9;  // the clock cannot count to infinity
  const auto wanted = [id](const Result& result) { return id == 0 || result.id == id; };
  const auto to_come = [&] { return std::ranges::any_of(expected_, wanted) || (id == 0 && !closed_); };

  std::unique_lock lock(mutex_);
  delivery_.wait_for(lock, std::chrono::duration<double>(std::min(seconds, a_century)),
                     [&] { return std::ranges::any_of(delivered_, wanted) || !to_come(); });
  if (const auto found = std::ranges::find_if(delivered_, wanted); found != delivered_.end()) {
    Result result = std::move(*found);
    delivered_.erase(found);
    return result;
  }
  if (id != 0 && !to_come())
    throw base::Error(CLFFT_INVALID_ARG_VALUE, "there is no job {}, or its result has been taken", id);
  return std::nullopt;
}

void Mailbox::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  delivery_.notify_all();
}

}  // namespace clfft::jobs

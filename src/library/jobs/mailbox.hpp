#pragma once

#include <condition_variable>
#include <cstdint>
#include <list>
#include <mutex>
#include <optional>

#include "jobs/queue.hpp"

namespace clfft::jobs {

struct Result {
  std::uint64_t id = 0;
  void* tag = nullptr;
  Outcome outcome;
};

// Numbers jobs, and keeps their results until they are taken. Its end waits for the jobs that are still out.
class Mailbox {
 public:
  Mailbox() = default;
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  std::uint64_t submit(Queue& queue, Job job, void* tag = nullptr);

  // That of job `id` or, with 0, the oldest. Nothing if the time runs out, or if no more can come.
  [[nodiscard]] std::optional<Result> take(std::uint64_t id, double seconds);

  // Says that no more jobs will be submitted.
  void close();

 private:
  std::mutex mutex_;
  std::condition_variable delivery_;
  std::list<Result> expected_, delivered_;  // a result has its node from the start, so a delivery cannot fail
  std::uint64_t last_id_ = 0;
  bool closed_ = false;
};

}  // namespace clfft::jobs

#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "jobs/consumer.hpp"

namespace clfft::jobs {

// Deals jobs out to the consumers of several devices. A job is a node that moves from list to list, so that nothing
// can fail, and nothing can be doubled, between its acceptance and its report.
class Queue {
 public:
  Queue(const std::vector<cl::Device>& devices, std::uint64_t capacity, std::size_t lanes);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  ~Queue();

  [[nodiscard]] std::size_t device_count() const { return desks_.size(); }
  [[nodiscard]] std::size_t lane_count() const { return threads_.size(); }

  // Waits for room. If it throws, the job is not reported.
  void submit(Job job);

  // Returns when every job has been reported.
  void close(bool cancel);

 private:
  // A consumer, and what has been dealt to it.
  struct Desk {
    Desk(std::size_t index, const cl::Device& device, std::size_t lanes) : consumer(index, device, lanes) {}

    Consumer consumer;
    std::list<Job> inbox;
    std::condition_variable arrival;
    std::size_t jobs = 0;
    std::uint64_t bytes = 0;
    bool reserved = false;  // while dealing: an earlier job waits for it
  };

  [[nodiscard]] Desk* desk_for(const Job& job);
  void deal();
  void serve(Desk& desk);
  void dismiss_threads();

  std::uint64_t capacity_;
  std::size_t lanes_;
  std::mutex mutex_;
  std::condition_variable progress_;
  std::list<Job> waiting_;
  std::size_t unreported_ = 0;
  bool closed_ = false;
  bool dismissed_ = false;
  std::deque<Desk> desks_;
  std::vector<std::thread> threads_;
};

}  // namespace clfft::jobs

#include "jobs/queue.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace clfft::jobs {

using base::Error;

Queue::Queue(const std::vector<cl::Device>& devices, std::uint64_t capacity, std::size_t lanes)
    : capacity_(capacity), lanes_(lanes) {
  for (const cl::Device& device : devices) desks_.emplace_back(desks_.size(), device, lanes);
  try {
    for (Desk& desk : desks_)
      for (std::size_t lane = 0; lane < lanes; ++lane) threads_.emplace_back([this, &desk] { serve(desk); });
  } catch (...) {
    dismiss_threads();
    throw;
  }
}

Queue::~Queue() {
  close(true);
  dismiss_threads();
}

void Queue::submit(Job job) {
  if (std::ranges::none_of(desks_, [&](const Desk& desk) { return desk.consumer.suits(job); }))
    throw Error(CLFFT_DEVICE_NOT_FOUND, "none of the queue's {} devices is the one, or of the type, that the job names",
                desks_.size());
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] { return closed_ || waiting_.size() < capacity_; });
  if (closed_) throw Error(CLFFT_INVALID_OPERATION, "the job queue is closed");
  waiting_.push_back(std::move(job));
  ++unreported_;
  deal();
}

void Queue::close(bool cancel) {
  std::list<Job> cancelled;
  std::unique_lock lock(mutex_);
  closed_ = true;
  if (cancel) cancelled.swap(waiting_);
  lock.unlock();
  for (const Job& job : cancelled) job.report({});
  lock.lock();
  unreported_ -= cancelled.size();
  progress_.notify_all();
  progress_.wait(lock, [&] { return unreported_ == 0; });
}

// The least busy of those that have room. An idle device takes a job of any size, if only to refuse it.
Queue::Desk* Queue::desk_for(const Job& job) {
  Desk* best = nullptr;
  for (Desk& desk : desks_) {
    const bool room = desk.jobs == 0 || (desk.jobs < lanes_ && desk.bytes + job.bytes() <= desk.consumer.budget());
    if (room && !desk.reserved && desk.consumer.suits(job) && (!best || desk.jobs < best->jobs)) best = &desk;
  }
  return best;
}

// A job is overtaken only on devices that it cannot use.
void Queue::deal() {
  for (Desk& desk : desks_) desk.reserved = false;
  for (auto next = waiting_.begin(); next != waiting_.end() && !std::ranges::all_of(desks_, &Desk::reserved);) {
    const auto job = next++;
    if (Desk* const desk = desk_for(*job)) {
      ++desk->jobs;
      desk->bytes += job->bytes();
      desk->inbox.splice(desk->inbox.end(), waiting_, job);
      desk->arrival.notify_one();
    } else {
      for (Desk& wanted : desks_) wanted.reserved |= wanted.consumer.suits(*job);
    }
  }
  progress_.notify_all();
}

void Queue::serve(Desk& desk) {
  Consumer::Lane lane;
  std::unique_lock lock(mutex_);
  while (true) {
    desk.arrival.wait(lock, [&] { return dismissed_ || !desk.inbox.empty(); });
    if (desk.inbox.empty()) return;
    Job job = std::move(desk.inbox.front());
    desk.inbox.pop_front();
    lock.unlock();
    Outcome outcome = desk.consumer.run(job, lane);
    job.work.reset();
    // The device counts as free by the time that the caller hears of it.
    lock.lock();
    --desk.jobs;
    desk.bytes -= job.bytes();
    job.report(std::move(outcome));
    --unreported_;
    deal();
  }
}

// Apple's standard library has no std::jthread to do this.
void Queue::dismiss_threads() {
  std::unique_lock lock(mutex_);
  dismissed_ = true;
  lock.unlock();
  for (Desk& desk : desks_) desk.arrival.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

}  // namespace clfft::jobs

#pragma once

#include <clFFT.jobs.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "api/arguments.hpp"
#include "api/handles.hpp"
#include "api/replicas.hpp"
#include "jobs/mailbox.hpp"

namespace clfft::api {

// What a job queue's handle names. Its calls wait for one another, so they are not serialised: each part has its lock.
struct JobQueue : Object {
  JobQueue(const std::vector<cl::Device>& devices, std::uint64_t capacity, std::size_t lanes)
      : replicas(devices.size()), queue(devices, capacity, lanes) {}

  void close(bool cancel) {
    queue.close(cancel);
    results.close();
  }

  void retire() override { close(true); }

  ReplicaCache replicas;
  jobs::Mailbox results;
  jobs::Queue queue;  // last, so that it ends first
};

[[nodiscard]] inline std::shared_ptr<JobQueue> job_queue_of(clfftJobQueueHandle handle) {
  return find_as<JobQueue>(handle);
}

// The interface has one type of pointer for all of a job's arrays, and says elsewhere which are written.
[[nodiscard]] inline std::span<std::byte> host_bytes(const void* data, std::uint64_t bytes, std::string_view what) {
  if (bytes == 0) return {};
  return array_at(static_cast<std::byte*>(const_cast<void*>(data)), static_cast<std::size_t>(count_of(bytes, what)),
                  what);
}

}  // namespace clfft::api

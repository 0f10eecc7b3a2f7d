#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "api/plan.hpp"
#include "jobs/job.hpp"

namespace clfft::api {

// A plan as it once was, and its baked copies on the devices of a job queue.
class Replicas {
 public:
  // Reads the buffers that the plan refers to. Nobody else may hold the plan.
  Replicas(const Plan& plan, std::size_t devices);

  // Only the work that has its turn at the station may call this, or use the result.
  [[nodiscard]] Plan& at(const jobs::Station& station);

 private:
  std::map<void*, std::vector<std::byte>> contents_;
  std::shared_ptr<const Plan> original_;
  std::vector<std::shared_ptr<Plan>> baked_;
};

// One run of a plan. The last `userdata_count` of the job's arrays are userdata.
[[nodiscard]] std::unique_ptr<jobs::Work> plan_work(std::shared_ptr<Replicas> replicas, const Call& call,
                                                    std::size_t userdata_count = 0);

// The replicas that a job queue has made, for as long as their plans live unchanged.
class ReplicaCache {
 public:
  explicit ReplicaCache(std::size_t devices) : devices_(devices) {}

  // The caller holds the plan's lock. A `batch` other than 0 replaces the batch size of a transform.
  [[nodiscard]] std::shared_ptr<Replicas> of(const std::shared_ptr<Plan>& plan, std::uint64_t batch = 0);

 private:
  struct Entry {
    std::weak_ptr<const Plan> plan;
    std::uint64_t revision = 0, batch = 0;
    std::shared_ptr<Replicas> replicas;
  };

  std::size_t devices_;
  std::mutex mutex_;
  std::map<std::pair<clfftPlanHandle, bool>, Entry> entries_;  // by handle, and by whether the batch size is replaced
};

}  // namespace clfft::api

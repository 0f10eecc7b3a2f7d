#pragma once

#include <memory>

#include "bench/pipelines/filters.hpp"
#include "bench/pipelines/frames.hpp"

namespace clfft::client::bench {

// Calls plan(job, real) with the pipeline as its own class, and a float or a double.
template <class Job, class... Others, class Planner>
[[nodiscard]] std::unique_ptr<Routine> plan_as_one_of(const Operation& operation, const Planner& plan) {
  if constexpr (sizeof...(Others) > 0) {
    if (dynamic_cast<const Job*>(&operation) == nullptr) return plan_as_one_of<Others...>(operation, plan);
  }
  const auto& job = dynamic_cast<const Job&>(operation);
  return job.with_precision([&](auto real) { return plan(job, real); });
}

template <class Planner>
[[nodiscard]] std::unique_ptr<Routine> plan_pipeline(const Operation& operation, const Planner& plan) {
  return plan_as_one_of<Spectrogram, Welch, Resynthesis, Channeliser, LongFilter, FilterBank>(operation, plan);
}

// Each is defined in its own worker.
[[nodiscard]] std::unique_ptr<Routine> fftw_pipeline(const Operation& operation, Backend& backend, unsigned threads);
[[nodiscard]] std::unique_ptr<Routine> cufft_pipeline(const Operation& operation, Backend& backend);

}  // namespace clfft::client::bench

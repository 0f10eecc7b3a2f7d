#pragma once

#include <cstddef>
#include <string>

#include "dwarfs/resumable.hpp"

namespace clfft::client::dwarfs {

// Pipeline::run() with a bar that shows how far it is, for one plan whose steps each write a result of their own.
inline void run_with_progress(Job& job, const Pipeline& pipeline, const std::string& activity) {
  const OperatorPlan& plan = pipeline.plans().front();
  const auto take = [&](std::size_t first, std::size_t count) {
    plan.enqueue(first, count);
    return true;
  };
  pipeline.upload();
  Resumable(job, {}, plan.steps(), {}).run_in_strides(activity, take, [&] { pipeline.download(); });
}

}  // namespace clfft::client::dwarfs

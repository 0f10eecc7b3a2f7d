#include "dwarfs/pipeline.hpp"

#include "system/timing.hpp"

namespace clfft::client::dwarfs {

void Pipeline::upload() const {
  for (const auto& [buffer, bytes] : uploads_) {
    session_->driver->write(buffer(), 0, bytes);
  }
  session_->finish();
}

void Pipeline::compute() const {
  for (const OperatorPlan& plan : plans_) plan.enqueue();
  session_->finish();
}

void Pipeline::download() const {
  for (const auto& [buffer, bytes] : downloads_) {
    session_->driver->read(buffer(), 0, bytes);
  }
}

void Pipeline::run() const {
  const Progress progress("Computing");
  upload();
  compute();
  download();
}

// Profiling slows a plan of many launches, so each run is made twice: as a whole, and kernel by kernel.
Timing Pipeline::time(std::size_t runs) const {
  Timing timing;
  for (const OperatorPlan& plan : plans_) {
    for (const std::string& name : plan.pass_names()) timing.kernels.push_back({name});
  }
  Progress progress("Timing", runs);
  const double share = 1 / static_cast<double>(runs);
  for (std::size_t run = 0; run < runs; progress.advance_to(++run)) {
    timing.to_device += share * seconds_of([&] { upload(); });
    timing.on_device += share * seconds_of([&] { compute(); });
    timing.to_host += share * seconds_of([&] { download(); });
    upload();
    auto kernel = timing.kernels.begin();
    for (const OperatorPlan& plan : plans_) {
      for (const double seconds : plan.pass_seconds()) (kernel++)->seconds += share * seconds;
    }
  }
  return timing;
}

}  // namespace clfft::client::dwarfs

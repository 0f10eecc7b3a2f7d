#include "dwarfs/resumable.hpp"

#include <algorithm>

#include "formats/text.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client::dwarfs {

void Resumable::add_options(po::options_description_easy_init& add) {
  add("checkpoint", text_value("FILE"), "keep the state here, and resume from it");
  add("checkpoint-every", po::value<double>()->value_name("SECONDS"), "save this often; 0 is after every step");
}

Resumable::Resumable(Job& job, const Checkpoint::Parts& task, std::size_t steps,
                     std::vector<std::span<std::byte>> state)
    : job_(&job), steps_(steps), state_(std::move(state)) {
  if (job.has("checkpoint-every") && !job.has("checkpoint")) throw Error("--checkpoint-every needs --checkpoint");
  if (!(interval({}, {}).count() >= 0)) throw Error("--checkpoint-every must be at least 0");
  if (!job.has("checkpoint")) return;
  job.require_distinct("checkpoint", "output");
  checkpoint_.emplace(text_of(job.flags(), "checkpoint"), task);
  restore();
}

// The first part is the count of steps done, in decimal.
void Resumable::restore() {
  std::size_t state_bytes = 0;
  for (const std::span<std::byte> bytes : state_) state_bytes += bytes.size();
  const auto parts = checkpoint_->load(state_bytes);
  if (!parts) return;
  const std::size_t done = parts->empty() ? steps_ + 1 : to_count(parts->front()).value_or(steps_ + 1);
  const auto size = [](const auto& bytes) { return bytes.size(); };
  if (done > steps_ || !std::ranges::equal(std::span(*parts).subspan(1), state_, {}, size, size)) {
    checkpoint_->refuse("it is damaged: its state does not fit the task");
  }
  for (std::size_t i = 0; i < state_.size(); ++i)
    std::ranges::copy(std::as_bytes(std::span((*parts)[i + 1])), state_[i].begin());
  done_ = done;
  job_->report().say(fmt::format("Resuming after step {} of {}", done_, steps_), {{"resumed_after_step", done_}});
}

void Resumable::save() const {
  const std::string done = std::to_string(done_);
  Checkpoint::Parts parts{done};
  for (const std::span<std::byte> bytes : state_) parts.push_back(as_text(bytes));
  checkpoint_->save(parts);
}

// A kill costs at most a quarter of the run or half a minute, unless saving so often would take a tenth of the time.
Resumable::Seconds Resumable::interval(Seconds elapsed, Seconds last_save) const {
  if (job_->has("checkpoint-every")) return Seconds(job_->flags()["checkpoint-every"].as<double>());
  return std::max(10 * last_save, std::min(elapsed / 4, Seconds(30)));
}

void Resumable::run(const std::string& activity, const std::function<bool(std::size_t)>& take,
                    const std::function<void()>& fetch) {
  repeat(activity, [&] { return take(done_++); }, fetch);
}

void Resumable::run_in_strides(const std::string& activity, const Stride& take, const std::function<void()>& fetch) {
  constexpr double most_growth = 8;
  const double aim = job_->has("checkpoint-every") ? std::min(1.0, interval({}, {}).count()) : 1.0;
  std::size_t stride = 1;
  const auto advance = [&] {
    const std::size_t count = std::min(stride, steps_ - done_);
    const Clock::time_point start = Clock::now();
    const bool more = take(done_, count);
    job_->session().finish();
    const double growth = std::min(most_growth, aim / Seconds(Clock::now() - start).count());
    stride = std::max<std::size_t>(1, static_cast<std::size_t>(growth * static_cast<double>(count)));
    done_ += count;
    return more;
  };
  repeat(activity, advance, fetch);
}

void Resumable::repeat(const std::string& activity, const std::function<bool()>& advance,
                       const std::function<void()>& fetch) {
  Progress progress(activity, steps_, done_);
  const Clock::time_point start = Clock::now();
  Seconds due{};
  while (done_ < steps_) {
    if (!advance()) return;
    // The host's clock and the bar are true only of steps that the device has finished.
    if (checkpoint_ || progress.visible()) job_->session().finish();
    progress.advance_to(done_);
    const Seconds elapsed = Clock::now() - start;
    if (!checkpoint_ || elapsed < due) continue;
    fetch();
    save();
    const Seconds saved = Clock::now() - start;
    due = saved + interval(saved, saved - elapsed);
  }
  fetch();
}

void Resumable::forget() const {
  if (checkpoint_) checkpoint_->remove();
}

}  // namespace clfft::client::dwarfs

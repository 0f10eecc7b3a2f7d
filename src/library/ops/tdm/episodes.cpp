#include <algorithm>

#include "ops/kernels.hpp"
#include "ops/matrix.hpp"
#include "ops/pattern.hpp"
#include "ops/sizes.hpp"
#include "ops/tdm/stream.hpp"
#include "ops/tdm/tdm.cl.hpp"
#include "ops/tdm/tdm_cpu.cl.hpp"
#include "ops/tdm/tdm_gpu.cl.hpp"
#include "ops/tdm/tdm_turns.cl.hpp"

namespace clfft::ops::tdm {
namespace {

struct Search {
  Count length, count;  // of the episodes
  Stream stream;
};

class Counter : public Baked {
 public:
  Counter(const Search& search, const Target& target) : search_(&search), capacity_(search.stream.commonest + 1) {
    const DeviceInfo& device = target.device;
    const Stream& stream = search.stream;
    constexpr Count item_bytes = 3 * sizeof(std::uint32_t), end_bytes = 2 * sizeof(std::uint32_t);
    const Count threads =
        device.is_cpu
            ? 1
            : floor_power_of_two(std::min({Count{256}, device.max_group_size, device.local_bytes / item_bytes}));
    Source source(target, Precision::f32);
    source.define("THREADS", threads).add(cl_tdm).add(threads == 1 ? cl_tdm_cpu : cl_tdm_gpu).add(cl_tdm_turns);
    source.add_to(program);
    count_ = Kernel(program, "count_episodes", threads, 0);
    types_ = program.add_table(shared_table(stream.types));
    directories_ = program.add_table(shared_table(stream.directories));
    places_ = program.add_table(shared_table(stream.places));
    moments_ = program.add_table(shared_table(stream.moments));
    followers_ = program.add_table(shared_table(stream.followers));

    // A work-item takes a microsecond or a few for each end on a GPU, which keeps a launch to a tenth of a second.
    const Count launch_ends = device.is_cpu ? Count{1} << 18 : 1024 * threads;
    turn_ends_ = even_part(stream.commonest, launch_ends);
    level_turns_ = ceil_div(stream.commonest, turn_ends_);
    launch_turns_ = launch_ends / std::max(turn_ends_, threads);

    const Count episode_bytes = (2 + 2 * capacity_) * end_bytes;
    const Count room = std::min({Count{512} << 20, device.memory_bytes / 16, device.max_buffer_bytes});
    const Count wanted = device.compute_units * (device.is_cpu ? 64 : 8);
    batch_ = even_part(search.count, std::clamp<Count>(room / episode_bytes, 1, wanted));
    program.scratch_bytes = batch_ * episode_bytes;
    program.pass_names = {"count"};
    program.description = fmt::format("count: {} episodes at a time in {} launches, each by a group of {}\n", batch_,
                                      ceil_div(search.length * level_turns_, launch_turns_), threads);
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const Count turns = search_->length * level_turns_;
    for (Count episode = operands.first_step; episode < operands.end_step; episode += batch_)
      for (Count turn = 0; turn < turns; turn += launch_turns_)
        count_.launch(executor, std::min(batch_, operands.end_step - episode), types_, directories_, places_, moments_,
                      followers_, operand(0), operand(1), scratch, Count{std::ssize(search_->stream.types)},
                      search_->length, capacity_, turn_ends_, level_turns_, episode, turn, turn + launch_turns_);
  }

 private:
  const Search* search_;  // the operator's, which outlives this
  Count capacity_;        // of a list, with room for the end that tdm_cpu.cl stores in vain
  Count turn_ends_, level_turns_, launch_turns_, batch_;
  Slot types_, directories_, places_, moments_, followers_;
  Kernel count_;
};

class Episodes : public Operator {
 public:
  Episodes(const clfftEpisodes& given, const ArrayReader& reader)
      : search_{size_of(given.episodeLength, "the length of an episode"),
                size_or_one(given.episodeCount, "the number of episodes"), Stream(given, reader)},
        elements_(matrix_of(search_.count, search_.length, 1, {}, "the table of episodes").span) {}

  [[nodiscard]] const char* name() const override { return "tdm"; }
  [[nodiscard]] Count step_count() const override { return search_.count; }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of episodes", elements_, sizeof(std::uint32_t)},
            {"the buffer of counts", search_.count, sizeof(std::uint64_t), Need::Use::plain, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<Counter>(search_, target);
  }

 private:
  Search search_;
  Count elements_;
};

}  // namespace
}  // namespace clfft::ops::tdm

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftEpisodes& given, const ArrayReader& reader) {
  return std::make_shared<tdm::Episodes>(given, reader);
}

}  // namespace clfft::ops

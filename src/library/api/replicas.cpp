#include "api/replicas.hpp"

#include "api/contexts.hpp"
#include "api/fft_plan.hpp"
#include "runtime/opencl/chain.hpp"
#include "runtime/opencl/context.hpp"

namespace clfft::api {
namespace {

std::vector<std::byte> contents_of(const runtime::Buffer& buffer, const cl::Context& context) {
  std::vector<std::byte> bytes(buffer.bytes);
  const cl::CommandQueue queue(context, context.getInfo<CL_CONTEXT_DEVICES>().at(0));
  runtime::Chain(queue).read({buffer.memory}, bytes);
  return bytes;
}

class PlanWork : public jobs::Work {
 public:
  PlanWork(std::shared_ptr<Replicas> replicas, const Call& call, std::size_t userdata_count)
      : replicas_(std::move(replicas)), call_(call), userdata_count_(userdata_count) {}

  void set_up(jobs::Station& station) override { plan_ = &replicas_->at(station); }

  void enqueue(const jobs::Station& station, std::span<const cl::Buffer> buffers) override {
    std::vector<clfftBuffer> arrays;
    std::vector<runtime::Buffer> userdata;
    for (const cl::Buffer& buffer : buffers.first(buffers.size() - userdata_count_)) arrays.push_back({buffer(), 0});
    for (const cl::Buffer& buffer : buffers.last(userdata_count_)) userdata.push_back({buffer()});
    call_.buffers = arrays;
    call_.userdata = userdata;
    runtime::Chain chain(station.queue);
    plan_->enqueue(chain, call_);
  }

 private:
  std::shared_ptr<Replicas> replicas_;
  Call call_;
  std::size_t userdata_count_;
  Plan* plan_ = nullptr;
};

}  // namespace

Replicas::Replicas(const Plan& plan, std::size_t devices) : baked_(devices) {
  if (cuda_value(plan.context()->handle()))
    throw Error(CLFFT_INVALID_PLAN, "a job queue runs on OpenCL, and this plan is for a CUDA device");
  original_ = plan.copy(plan.context(), [&](const runtime::Buffer& buffer) {
    contents_[buffer.memory] = contents_of(buffer, cl::Context(plan.context()->handle(), true));
    return buffer;
  });
}

Plan& Replicas::at(const jobs::Station& station) {
  std::shared_ptr<Plan>& plan = baked_.at(station.index);
  if (!plan) {
    std::map<void*, cl::Buffer> carried;  // two callbacks may share a buffer
    plan = original_->copy(std::make_shared<runtime::OpenClContext>(station.context), [&](const runtime::Buffer& old) {
      std::vector<std::byte>& bytes = contents_.at(old.memory);
      constexpr cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
      const cl::Buffer& copy =
          carried.try_emplace(old.memory, station.context, flags, bytes.size(), bytes.data()).first->second;
      return runtime::Buffer{copy(), old.offset, old.bytes, runtime::handle_of(copy)};
    });
  }
  plan->bake(runtime::Chain(station.queue));
  return *plan;
}

std::unique_ptr<jobs::Work> plan_work(std::shared_ptr<Replicas> replicas, const Call& call,
                                      std::size_t userdata_count) {
  return std::make_unique<PlanWork>(std::move(replicas), call, userdata_count);
}

std::shared_ptr<Replicas> ReplicaCache::of(const std::shared_ptr<Plan>& plan, std::uint64_t batch) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const auto& entry) { return entry.second.plan.expired(); });
  Entry& entry = entries_[{plan->handle, batch != 0}];
  if (entry.replicas && entry.revision == plan->revision() && entry.batch == batch) return entry.replicas;

  std::shared_ptr<Plan> model = plan;
  if (batch != 0) {
    model = plan->copy(plan->context());
    auto& transform = dynamic_cast<FftPlan&>(*model);
    FftSettings settings = transform.settings();
    settings.batch = batch;
    transform.replace(std::move(settings));
  }
  entry = {plan, plan->revision(), batch, std::make_shared<Replicas>(*model, devices_)};
  return entry.replicas;
}

}  // namespace clfft::api

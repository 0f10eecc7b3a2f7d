#include "api/replicas.hpp"

#include "api/fft_plan.hpp"

namespace clfft::api {
namespace {

std::vector<std::byte> contents_of(const cl::Buffer& buffer, const cl::Context& context) {
  std::vector<std::byte> bytes(buffer.getInfo<CL_MEM_SIZE>());
  cl::CommandQueue(context, context.getInfo<CL_CONTEXT_DEVICES>().at(0))
      .enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
  return bytes;
}

class PlanWork : public jobs::Work {
 public:
  PlanWork(std::shared_ptr<Replicas> replicas, const Plan::Call& call, std::size_t userdata_count)
      : replicas_(std::move(replicas)), call_(call), userdata_count_(userdata_count) {}

  void set_up(jobs::Station& station) override { plan_ = &replicas_->at(station); }

  void enqueue(const jobs::Station& station, std::span<const cl::Buffer> buffers) override {
    call_.buffers = buffers.first(buffers.size() - userdata_count_);
    call_.userdata = buffers.last(userdata_count_);
    plan_->enqueue_call(station.queue, call_);
  }

 private:
  std::shared_ptr<Replicas> replicas_;
  Plan::Call call_;
  std::size_t userdata_count_;
  Plan* plan_ = nullptr;
};

}  // namespace

Replicas::Replicas(const Plan& plan, std::size_t devices) : baked_(devices) {
  original_ = plan.copy(plan.context(), [&](const cl::Buffer& buffer) {
    contents_[buffer()] = contents_of(buffer, plan.context());
    return buffer;
  });
}

Plan& Replicas::at(const jobs::Station& station) {
  std::shared_ptr<Plan>& plan = baked_.at(station.index);
  if (!plan) {
    std::map<cl_mem, cl::Buffer> carried;  // two callbacks may share a buffer
    plan = original_->copy(station.context, [&](const cl::Buffer& buffer) {
      std::vector<std::byte>& bytes = contents_.at(buffer());
      return carried
          .try_emplace(buffer(), station.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data())
          .first->second;
    });
  }
  plan->bake(station.queue);
  return *plan;
}

std::unique_ptr<jobs::Work> plan_work(std::shared_ptr<Replicas> replicas, const Plan::Call& call,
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

// The C entry points. A collective one first settles its arguments on the caller's communicator, since a rank with a
// bad handle has no other.
#include <map>
#include <mutex>

#include "api/arguments.hpp"
#include "base/immortal.hpp"
#include "mpi/devices.hpp"
#include "mpi/plan.hpp"

using namespace clfft;
using namespace clfft::mpi;

namespace {

thread_local Failure last_failure;

template <class Body>
clfftStatus reported(const Body& body) noexcept {
  return last_failure.guard(body);
}

// A handle is a serial number. It has a pointer's type so that it cannot be taken for a clfftPlanHandle.
class PlanTable {
 public:
  [[nodiscard]] clfftMpiPlan new_handle() {
    const std::scoped_lock lock(mutex_);
    return reinterpret_cast<clfftMpiPlan>(++last_);  // NOLINT(performance-no-int-to-ptr)
  }

  void insert(clfftMpiPlan handle, std::shared_ptr<Plan> plan) {
    const std::scoped_lock lock(mutex_);
    plans_.emplace(handle, std::move(plan));
  }

  [[nodiscard]] std::shared_ptr<Plan> find(clfftMpiPlan handle) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = plans_.find(handle); found != plans_.end()) return found->second;
    throw Error(CLFFT_INVALID_PLAN, "the plan {}", handle == nullptr ? "is NULL" : "was destroyed, or never created");
  }

  void erase(clfftMpiPlan handle) {
    const std::scoped_lock lock(mutex_);
    plans_.erase(handle);
  }

 private:
  std::mutex mutex_;
  std::map<clfftMpiPlan, std::shared_ptr<Plan>> plans_;
  std::uintptr_t last_ = 0;
};

PlanTable& plans() { return base::immortal<PlanTable>(); }

}  // namespace

const char* clfftMpiGetLastMessage() { return last_failure.message.data(); }

clfftStatus clfftMpiChooseDevice(MPI_Comm comm, cl_platform_id platform, cl_device_type type, cl_device_id* device) {
  return reported([&] {
    std::vector<cl::Device> devices;
    cl_device_id* result = nullptr;
    together(comm, "choose", [&] {
      result = &api::pointee(device, "the device");
      devices = devices_to_share(platform, type);
    });
    const auto host = Communicator::from(MPI_Comm_split_type, comm, MPI_COMM_TYPE_SHARED, /*key=*/0, MPI_INFO_NULL);
    *result = devices[static_cast<std::size_t>(rank_in(host())) % devices.size()]();
  });
}

clfftStatus clfftMpiCreatePlan(MPI_Comm comm, clfftMpiPlan* plan, const clfftMpiProblem* problem) {
  return reported([&] {
    std::shared_ptr<Plan> self;
    clfftMpiPlan* result = nullptr;
    together(comm, "create", [&] {
      result = &api::pointee(plan, "the new handle");
      const Problem checked = problem_of(api::descriptor_at(problem, "the clfftMpiProblem"), size_of(comm));
      self = std::make_shared<Plan>(checked, rank_in(comm));
      return checked.terms();
    });
    const clfftMpiPlan handle = plans().new_handle();
    self->join(comm, reinterpret_cast<std::intptr_t>(handle));
    together(comm, "create", [&] { plans().insert(handle, self); });
    *result = handle;
  });
}

clfftStatus clfftMpiGetPart(clfftMpiPlan plan, clfftSide side, int rank, clfftMpiPart* part) {
  return reported([&] {
    const clfftMpiPart found = plans().find(plan)->part(side, rank);
    api::ResultAt(part, "the clfftMpiPart").set(found);
  });
}

clfftStatus clfftMpiGetTmpBufSize(clfftMpiPlan plan, size_t* bytes) {
  return reported(
      [&] { api::pointee(bytes, "the size") = static_cast<size_t>(plans().find(plan)->route().scratch_bytes); });
}

clfftStatus clfftMpiGetPlanDescription(clfftMpiPlan plan, size_t capacity, char* text, size_t* needed) {
  return reported([&] { api::copy_text(describe(plans().find(plan)->route()), capacity, text, needed); });
}

clfftStatus clfftMpiBakePlan(MPI_Comm comm, clfftMpiPlan plan, cl_command_queue queue) {
  return reported([&] {
    together(comm, "bake", [&] { return plans().find(plan)->accept(comm, queue); });
    plans().find(plan)->bake(queue);
  });
}

clfftStatus clfftMpiDestroyPlan(MPI_Comm comm, clfftMpiPlan* plan) {
  return reported([&] {
    together(comm, "destroy", [&] { return plans().find(api::pointee(plan, "the handle"))->accept(comm); });
    const std::shared_ptr<Plan> freed_outside_the_lock = plans().find(*plan);
    plans().erase(std::exchange(*plan, nullptr));
  });
}

clfftStatus clfftMpiTransform(MPI_Comm comm, clfftMpiPlan plan, cl_command_queue queue,
                              const clfftMpiOperands* operands) {
  return reported([&] {
    const auto given = [&] { return api::descriptor_at(operands, "the clfftMpiOperands"); };
    together(comm, "transform", [&] { return plans().find(plan)->accept(comm, queue, given()); });
    plans().find(plan)->transform(queue, given(), nullptr);
  });
}

clfftStatus clfftMpiProfileTransform(MPI_Comm comm, clfftMpiPlan plan, cl_command_queue queue,
                                     const clfftMpiOperands* operands, clfftMpiTimes* times) {
  return reported([&] {
    const auto given = [&] { return api::descriptor_at(operands, "the clfftMpiOperands"); };
    const auto result = [&] { return api::ResultAt(times, "the clfftMpiTimes"); };
    together(comm, "profile", [&] {
      result();
      return plans().find(plan)->accept(comm, queue, given());
    });
    clfftMpiTimes measured{};
    plans().find(plan)->transform(queue, given(), &measured);
    result().set(measured);
  });
}

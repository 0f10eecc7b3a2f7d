#include "runtime/opencl/own_context.hpp"

#include <map>
#include <mutex>

#include "base/immortal.hpp"
#include "runtime/opencl/program_cache.hpp"

namespace clfft::runtime {
namespace {

struct OwnContexts {
  std::mutex mutex;
  std::map<cl_device_id, cl::Context> by_device;
};

}  // namespace

Device with_context(Device device) {
  if (device.context() != nullptr) return device;
  auto& [mutex, by_device] = base::immortal<OwnContexts>();
  const std::scoped_lock lock(mutex);
  device.context = by_device.try_emplace(device.handle(), device.handle).first->second;
  return device;
}

void release_own_contexts(cl_device_id device) {
  auto& [mutex, by_device] = base::immortal<OwnContexts>();
  const std::scoped_lock lock(mutex);
  std::erase_if(by_device, [&](const auto& entry) {
    if (device != nullptr && entry.first != device) return false;
    forget_programs_of(entry.second);
    return true;
  });
}

}  // namespace clfft::runtime

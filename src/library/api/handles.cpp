#include "api/handles.hpp"

#include <map>
#include <utility>

#include "api/arguments.hpp"
#include "base/immortal.hpp"

namespace clfft::api {
namespace {

using Objects = std::map<clfftPlanHandle, std::shared_ptr<Object>>;

// Objects are destroyed outside its lock: releasing their memory may take the driver a while.
struct Table {
  std::mutex mutex;
  Objects objects;
  clfftPlanHandle last = 0;

  Objects::iterator find(clfftPlanHandle handle) {
    const auto found = objects.find(handle);
    if (found != objects.end()) return found;
    if (handle == 0 || handle > last) throw Error(CLFFT_INVALID_PLAN, "{} is not the handle of a plan", handle);
    throw Error(CLFFT_INVALID_PLAN, "plan {} was destroyed, by clfftDestroyPlan or the last clfftTeardown", handle);
  }
};

}  // namespace

void publish(clfftPlanHandle* handle, std::shared_ptr<Object> object) {
  clfftPlanHandle& result = pointee(handle, "the new handle");
  auto& table = base::immortal<Table>();
  const std::scoped_lock lock(table.mutex);
  object->handle = ++table.last;
  table.objects.emplace(table.last, std::move(object));
  result = table.last;
}

std::shared_ptr<Object> find_object(clfftPlanHandle handle) {
  auto& table = base::immortal<Table>();
  const std::scoped_lock lock(table.mutex);
  return table.find(handle)->second;
}

void remove_object(clfftPlanHandle handle) {
  auto& table = base::immortal<Table>();
  Objects::node_type removed;
  const std::scoped_lock lock(table.mutex);
  removed = table.objects.extract(table.find(handle));
}

void remove_all_objects() {
  auto& table = base::immortal<Table>();
  Objects removed;
  {
    const std::scoped_lock lock(table.mutex);
    removed.swap(table.objects);
  }
  for (const auto& [handle, object] : removed) object->retire();
}

}  // namespace clfft::api

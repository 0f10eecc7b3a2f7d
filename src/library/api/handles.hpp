#pragma once

#include <memory>
#include <mutex>

#include "api/status.hpp"

// The process's table of handles. A handle is never reused, so a stale one is always recognised.
namespace clfft::api {

// Whatever a handle can name.
struct Object {
  virtual ~Object() = default;

  // At the last teardown: ends the calls that other threads are waiting in.
  virtual void retire() {}

  clfftPlanHandle handle = 0;
  std::mutex calls;  // serialises the calls on it
};

// Enters the object in the table, and gives the caller its handle.
void publish(clfftPlanHandle* handle, std::shared_ptr<Object> object);

// These two throw CLFFT_INVALID_PLAN for a handle that names nothing.
[[nodiscard]] std::shared_ptr<Object> find_object(clfftPlanHandle handle);
void remove_object(clfftPlanHandle handle);

void remove_all_objects();

template <class T>
[[nodiscard]] std::shared_ptr<T> find_as(clfftPlanHandle handle) {
  std::shared_ptr<T> object = std::dynamic_pointer_cast<T>(find_object(handle));
  if (!object) throw Error(CLFFT_INVALID_PLAN, "handle {} names another kind of plan, or of object", handle);
  return object;
}

// Runs `body` on the T that the handle names, alone. If another thread removes it meanwhile, it lives until then.
template <class T, class Body>
[[nodiscard]] clfftStatus with_object(clfftPlanHandle handle, const Body& body) noexcept {
  return status_of([&] {
    const std::shared_ptr<T> object = find_as<T>(handle);
    const std::scoped_lock lock(object->calls);
    body(*object);
  });
}

}  // namespace clfft::api

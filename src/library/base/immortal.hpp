#pragma once

namespace clfft::base {

// The process's one T, which is never destroyed. At exit the driver may be gone before our static destructors would
// release its objects, and other static destructors may still call us.
template <class T>
[[nodiscard]] T& immortal() {
  static T* const instance = new T();
  return *instance;
}

}  // namespace clfft::base

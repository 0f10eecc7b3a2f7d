#include "runtime/shared_library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace clfft::runtime {

#ifdef _WIN32

SharedLibrary::SharedLibrary(const char* name)
    : handle_(LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {}

void* SharedLibrary::address_of(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

#else

SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {}

void* SharedLibrary::address_of(const char* name) const { return dlsym(handle_, name); }

#endif

}  // namespace clfft::runtime

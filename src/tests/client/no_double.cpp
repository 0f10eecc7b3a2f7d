// Preloaded, it makes every device one without double precision.
#include <CL/cl.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstring>

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void* param_value,
                       size_t* param_value_size_ret) {
  static auto* const forward = reinterpret_cast<decltype(&clGetDeviceInfo)>(dlsym(RTLD_NEXT, "clGetDeviceInfo"));
  const cl_int status = forward(device, param_name, param_value_size, param_value, param_value_size_ret);
  if (status != CL_SUCCESS || param_value == nullptr) return status;
  if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG) std::memset(param_value, 0, param_value_size);
  if (param_name == CL_DEVICE_EXTENSIONS) {
    constexpr const char* extension = "cl_khr_fp64";
    char* const name = std::strstr(static_cast<char*>(param_value), extension);
    if (name != nullptr) std::fill_n(name, std::strlen(extension), ' ');
  }
  return status;
}

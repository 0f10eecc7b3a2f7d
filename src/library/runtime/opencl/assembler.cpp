#include "runtime/opencl/assembler.hpp"

#include <fmt/format.h>

#include <cstring>
#include <memory>

#include "runtime/shared_library.hpp"

namespace clfft::runtime {
namespace {

// NVIDIA's PTX compiler interface, whose functions return 0 for success.
template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  static const SharedLibrary library("libnvidia-ptxjitcompiler.so.1");
  auto* const function = library.find<int(Arguments...)>(name);
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::string chip_of(const cl::Device& device) {
  const cl_uint major = device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV>();
  const cl_uint minor = device.getInfo<CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV>();
  // Only code for one exact chip, marked "a", may declare more than 48 KiB of local memory.
  return fmt::format("sm_{}{}{}", major, minor, major >= 9 ? "a" : "");
}

std::string assembled(const std::string& ptx, const cl::Device& device) {
  const std::string target = "--gpu-name=" + chip_of(device);
  const char* const options = target.c_str();

  void* compiler = nullptr;
  if (!call("nvPTXCompilerCreate", &compiler, std::strlen(ptx.c_str()), ptx.c_str())) return {};
  const auto destroy = [](void** handle) { call("nvPTXCompilerDestroy", handle); };
  const std::unique_ptr<void*, decltype(destroy)> owner(&compiler);
  std::size_t size = 0;
  if (!call("nvPTXCompilerCompile", compiler, 1, &options) ||
      !call("nvPTXCompilerGetCompiledProgramSize", compiler, &size))
    return {};
  std::string code(size, '\0');
  return call("nvPTXCompilerGetCompiledProgram", compiler, code.data()) ? code : std::string();
}

}  // namespace clfft::runtime

#include "runtime/cuda/kernels.hpp"

#include "runtime/cuda/ptx.hpp"
#include "runtime/hints.hpp"
#include "runtime/opencl/assembler.hpp"
#include "runtime/opencl/program_cache.hpp"

namespace clfft::runtime::cuda {
namespace {

// Machine code loads in a millisecond. PTX takes a third of a compile, and serves where the assembler does not.
std::string loadable(const std::string& binary, const cl::Device& device) {
  std::string ptx = with_launch_bounds(ptx_for_cuda(binary, chip_of(device)));
  std::string code = assembled(ptx, device);
  return code.empty() ? ptx : code;
}

Handle module_of(const std::string& code, const CudaContext& context) {
  constexpr std::array options{5, 6};  // where the log of errors goes, and its size
  std::array<char, 4096> log{};
  std::array<void*, 2> values{log.data(),
                              reinterpret_cast<void*>(log.size() - 1)};  // NOLINT(performance-no-int-to-ptr)
  void* module = nullptr;
  const Result result =
      driver().load_module.attempt(&module, code.c_str(), options.size(), options.data(), values.data());
  if (result == invalid_ptx) throw_build_failure(log.data());
  check(result, "cuModuleLoadDataEx");
  return context.owned(module, driver().unload_module);
}

}  // namespace

std::vector<Handle> loaded_kernels(const Program& program, const CudaContext& context, const std::string& dump_path) {
  const CudaContext::Aside aside(context);
  std::vector<Handle> modules, kernels;
  for (const std::string& source : program.sources) {
    const std::string code = built_for_cuda(context.compiler(), source, numbered(dump_path, modules.size()), loadable);
    modules.push_back(module_of(code, context));
  }
  for (const Kernel& kernel : program.kernels) {
    constexpr int largest_group = 0;
    void* function = nullptr;
    int limit = 0;
    driver().find_kernel(&function, modules[kernel.source].get(), kernel.name.c_str());
    driver().kernel_attribute(&limit, largest_group, function);
    check_group_size(kernel, limit);
    kernels.emplace_back(modules[kernel.source], function);
  }
  return kernels;
}

}  // namespace clfft::runtime::cuda

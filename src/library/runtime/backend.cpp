#include "runtime/backend.hpp"

#include <algorithm>

namespace clfft::runtime {

void throw_build_failure(const std::string& log) {
  const base::Error error(CLFFT_BUILD_PROGRAM_FAILURE, "the kernels did not compile:\n{}", log);
  // As the compilers of NVIDIA, AMD and Intel put it. A false match only costs a few more compiles.
  for (const char* words : {"too much shared data", "local memory limit", "exceeds limit", "Insufficient", "SLM size"})
    if (log.find(words) != std::string::npos) throw TooLarge(error, {});
  throw base::Error(error);
}

void check_group_size(const Kernel& kernel, Count limit) {
  if (kernel.group_size > std::max<Count>(limit, 1))
    throw TooLarge({CLFFT_OUT_OF_RESOURCES, "the kernel {} needs {} work-items, and the device can give it {}",
                    kernel.name, kernel.group_size, limit},
                   {.group_limit = std::max<Count>(limit, 1)});
}

std::string numbered(const std::string& dump_path, std::size_t source) {
  if (source == 0 || dump_path.empty()) return dump_path;
  return fmt::format("{}.{}.cl", dump_path.substr(0, dump_path.rfind('.')), source + 1);
}

}  // namespace clfft::runtime

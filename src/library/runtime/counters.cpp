#include "runtime/counters.hpp"

namespace clfft::runtime {
namespace {

// A wait can only be in vain if two runs at once were given the same scratch. After about a minute the launch then
// fails, rather than hold the device for ever.
constexpr const char* ptx_counters = R"(inline uint clfft_draw(__global uint* counter, uint counts) {
  uint before;
  asm volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(before) : "l"(counter), "r"(counts - 1) : "memory");
  return before;
}
inline void clfft_release(__global uint* counter, uint counts) {
  asm volatile("red.release.gpu.global.inc.u32 [%0], %1;" :: "l"(counter), "r"(counts - 1) : "memory");
}
inline void clfft_acquire(__global uint* counter, uint least, uint counts) {
  for (uint looks = 0, seen;; ++looks) {
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(seen) : "l"(counter) : "memory");
    if (seen >= least) break;
    if (looks == 1u << 27) asm volatile("trap;");
  }
  asm volatile("red.relaxed.gpu.global.inc.u32 [%0], %1;" :: "l"(counter), "r"(counts - 1) : "memory");
}
)";

// Right where atomic operations order all memory, as on a CPU. With these, the tests need no GPU.
constexpr const char* plain_counters = R"(uint clfft_draw(__global uint* counter, uint counts) {
  const uint before = atomic_inc(counter);
  if (before == counts - 1) atomic_xchg(counter, 0);
  return before;
}
void clfft_release(__global uint* counter, uint counts) {
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  clfft_draw(counter, counts);
}
void clfft_acquire(__global uint* counter, uint least, uint counts) {
  while (*(volatile __global uint*)counter < least) {}
  clfft_release(counter, counts);
}
)";

}  // namespace

std::string counter_definitions(const DeviceInfo& device) { return device.has_ptx ? ptx_counters : plain_counters; }

}  // namespace clfft::runtime

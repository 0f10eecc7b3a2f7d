// Runs transforms and a kernel as jobs on all devices, then streams a batch through them.
#include <CL/opencl.hpp>
#include <clFFT.hpp>
#include <complex>
#include <cstdio>
#include <exception>
#include <vector>

using Signal = std::vector<std::complex<float>>;

int main() try {
  constexpr std::size_t length = 1024;
  const cl::Context context(CL_DEVICE_TYPE_DEFAULT);
  clfft::Fft plan(context(), {length});
  std::vector<Signal> signals(8, Signal(length, 1));
  std::vector<int> squares(100);
  Signal batch(5000 * length, 1);

  const clfft::JobQueue jobs;
  for (Signal& signal : signals) jobs.submit(clfft::Job(plan).in_out(signal));
  const char* source = "kernel void square(global int* out) { int i = get_global_id(0); out[i] = i * i; }";
  jobs.submit(clfft::Job(source, "square", {squares.size()}).out(squares));

  plan.set_batch(5000);  // the jobs above keep the plan as it was
  jobs.stream(plan, {{}, batch});

  jobs.close();
  while (const auto result = jobs.take_any()) {
    result->check();
    std::printf("job %d took %.3f ms\n", static_cast<int>(result->id), 1e3 * result->execute_seconds);
  }

  const std::complex<float> sum(length);
  return signals.back()[0] == sum && batch[batch.size() - length] == sum && squares[99] == 9801 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

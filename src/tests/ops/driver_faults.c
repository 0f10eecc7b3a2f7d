// Faults of drivers that our tests have met, shown without the library. A sound driver prints "wrong" on no line.
//   cc driver_faults.c -lOpenCL && ./a.out

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const char* source =
    "kernel void count(global int* n, int end) { for (int i = 0; i < end; ++i) n[0] += (i ^ n[1]) >= 0; }"
    "kernel void draw(global int* n, int end) {"
    "  while (atomic_inc(n + 2) < 3) {} for (int i = 0; i < end; ++i) n[0] += (i ^ n[1]) >= 0; }"
    "kernel void append(global int* n, int digit) { *n = 10 * *n + digit; }"
    "kernel void stage(global int* n) {"
    "  local int a[256], b[256]; const int i = get_local_id(0);"
    "  a[i] = n[0]; b[i] = n[1]; barrier(CLK_LOCAL_MEM_FENCE); n[0] = a[n[1]] + b[n[0]]; }";
static const char* straight_source =
    "#define FOUR(x) x x x x\n"
    "kernel void straight(global int16* n, int at) { FOUR(FOUR(n[at] += n[0]; at = n[at].x;)) }";
static cl_context context;
static cl_program program;
static cl_command_queue queue, other_queue;

static cl_int build(const char* text) {
  program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  return clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

static cl_mem zeros(void) {
  const int values[16] = {0};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof values, NULL, NULL);
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
  return buffer;
}

static cl_event enqueue(cl_command_queue on, const char* name, cl_mem buffer, int number, const cl_event* after) {
  const size_t one = 1;
  cl_event done = NULL;
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void*)&buffer);
  clSetKernelArg(kernel, 1, sizeof number, &number);
  clEnqueueNDRangeKernel(on, kernel, 1, NULL, &one, &one, after ? 1 : 0, after, &done);
  return done;
}

static cl_event launch(cl_command_queue on, const char* name, cl_mem buffer, int number, const cl_event* after) {
  cl_event done = enqueue(on, name, buffer, number, after);
  clFlush(on);
  return done;
}

static cl_int status_of(cl_event event) {
  cl_int status = CL_QUEUED;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  return status;
}

static int value_after(cl_event done, cl_mem buffer) {
  int value = 0;
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 1, &done, NULL);
  return value;
}

static void report(const char* what, int found, int expected) {
  printf("%s: %d, which is %s\n", what, found, found == expected ? "right" : "wrong");
}

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) return 1;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
  other_queue = clCreateCommandQueue(context, device, 0, NULL);
  if (build(source) != CL_SUCCESS) return 1;

  // rusticl 22.3: clFinish does not wait for what was flushed, and llvmpipe ends a work-item's loops after 65535 turns.
  cl_mem counter = zeros();
  cl_event counted = launch(queue, "count", counter, 1000000, NULL);
  clFinish(queue);
  report("the status of a kernel after clFinish", status_of(counted), CL_COMPLETE);
  report("the turns of a loop of a million", value_after(counted, counter), 1000000);
  // The lanes that a small group leaves idle draw zeros for ever, and so use up those turns.
  cl_mem tickets = zeros();
  report("the turns of a loop of 10 after a draw", value_after(launch(queue, "draw", tickets, 10, NULL), tickets), 10);

  // Its times are made up, and an event can be complete before an earlier one of its in-order queue.
  cl_ulong start = 0, end = 0;
  clGetEventProfilingInfo(counted, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
  clGetEventProfilingInfo(counted, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
  report("whether that loop took more than 1 ns", end - start > 1, 1);
  int overtaken = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    cl_event first = enqueue(queue, "count", counter, 1, NULL), second = launch(queue, "count", counter, 1, NULL);
    clWaitForEvents(1, &second);
    overtaken += status_of(first) != CL_COMPLETE;
  }
  report("the events overtaken in their queue", overtaken, 0);

  // It also counts local memory twice, and allows every kernel only 32 work-items. PoCL 5 counts none.
  cl_kernel stage = clCreateKernel(program, "stage", NULL);
  cl_ulong local_bytes = 0;
  size_t group = 0;
  clGetKernelWorkGroupInfo(stage, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
  clGetKernelWorkGroupInfo(stage, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group, NULL);
  report("the KiB of local memory of 512 ints", (int)(local_bytes / 1024), 2);
  report("the work-items allowed of 256", group < 256 ? (int)group : 256, 256);

  // Intel's CPU runtime 2026: a kernel that was held back sees the host's write, and not a later one of another queue.
  int lost = 0;
  for (int trial = 0; trial < 200; ++trial) {
    cl_mem number = zeros();
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event second = launch(queue, "append", number, 2, &gate), first = launch(other_queue, "append", number, 1, NULL);
    clWaitForEvents(1, &first);
    clSetUserEventStatus(gate, CL_COMPLETE);
    lost += value_after(second, number) != 12;
  }
  report("the writes lost between two queues", lost, 0);

  // rusticl 22.3 finds a program in its cache by the source alone, once a thread of its own has written it there.
  char path[64], including[80];
  snprintf(path, sizeof path, "/tmp/driver-faults-%d.h", getpid());
  snprintf(including, sizeof including, "#include \"%s\"\n", path);
  for (int version = 1; version <= 2; ++version) {
    FILE* header = fopen(path, "w");
    if (header == NULL) return 1;
    fprintf(header, "kernel void version(global int* n, int unused) { *n = %d; }\n", version);
    fclose(header);
    build(including);
    sleep(1);
  }
  remove(path);
  report("the version of an included file", value_after(launch(queue, "version", counter, 0, NULL), counter), 2);

  // llvmpipe compiles at the first launch. A kernel that is four times as long as this one takes it over half a minute.
  const clock_t before = clock();
  cl_mem vectors = zeros();
  if (build(straight_source) != CL_SUCCESS) return 1;
  value_after(launch(queue, "straight", vectors, 0, NULL), vectors);
  printf("the seconds to compile and run 32 statements: %.1f\n", (double)(clock() - before) / CLOCKS_PER_SEC);
  return 0;
}

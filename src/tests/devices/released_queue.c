// An out-of-order queue that is released while a command still holds it, without the library. A sound driver prints
// "done". Intel's CPU runtime 2026 hangs: it destroys the queue from within its last task, and waits for that task.
//   cc released_queue.c -lOpenCL && timeout 60 ./a.out

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  const char* source = "__kernel void nothing(void) {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "nothing", NULL);
  cl_command_queue in_order = clCreateCommandQueue(context, device, 0, NULL);

  for (int turn = 0; turn < 20000; ++turn) {
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    const size_t items = 64;
    if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) != CL_SUCCESS) return 1;
    clReleaseCommandQueue(queue);
    clEnqueueNDRangeKernel(in_order, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clFinish(in_order);
  }
  puts("done");
  return 0;
}

/* Finds a tone with a complex transform of 1000 points, in C99. */

#include <clFFT.ext.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1000, TONE = 42 };

static void check_opencl(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(EXIT_FAILURE);
}

static void check(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", clfftGetStatusName(status), clfftGetLastMessage());
  exit(EXIT_FAILURE);
}

int main(void) {
  float data[LENGTH][2];
  const double turn = 2 * acos(-1);
  for (int n = 0; n < LENGTH; ++n) {
    data[n][0] = (float)cos(turn * TONE * n / LENGTH);
    data[n][1] = (float)sin(turn * TONE * n / LENGTH);
  }

  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_int status = CL_SUCCESS;
  check_opencl(clGetPlatformIDs(1, &platform, NULL));
  check_opencl(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check_opencl(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check_opencl(status);
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, &status);
  check_opencl(status);

  const size_t length = LENGTH;
  clfftPlanHandle plan = 0;
  check(clfftSetup(NULL));
  check(clfftCreateDefaultPlan(&plan, context, CLFFT_1D, &length));
  check(clfftBakePlan(plan, 1, &queue, NULL, NULL));
  check(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &buffer, NULL, NULL));
  check_opencl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
  check(clfftDestroyPlan(&plan));
  check(clfftTeardown());

  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);

  /* All of the signal lands in the tone's bin. */
  double squares = 0;
  for (int k = 0; k < LENGTH; ++k) squares += pow(data[k][0] - (k == TONE ? 1.0 * LENGTH : 0), 2) + pow(data[k][1], 2);
  const double error = sqrt(squares) / LENGTH;
  printf("Bin %d holds %g; the relative error is %.2g\n", TONE, data[TONE][0], error);
  return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}

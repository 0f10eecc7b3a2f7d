// A program binary that the driver does not know, without the library. A sound driver answers CL_INVALID_BINARY, and
// rusticl 22.3 ends the process.
//   cc unknown_binary.c -lOpenCL && ./a.out

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);

  static const unsigned char bytes[4096] = "no driver wrote this";
  const unsigned char* binary = bytes;
  const size_t size = sizeof bytes;
  cl_int status = CL_SUCCESS;
  clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  printf("the status is %d, which is %s\n", status, status == CL_INVALID_BINARY ? "right" : "wrong");
  return 0;
}

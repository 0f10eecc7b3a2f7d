/* Solves Poisson's equation on a periodic grid that is spread over MPI ranks, in C99. Start it with mpirun. */

#include <clFFT.mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 16 };

static void check_opencl(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

/* A call fails on all ranks or on none, so they can end in good order. */
static void check(clfftStatus status) {
  if (status == CLFFT_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", clfftGetStatusName(status), clfftMpiGetLastMessage());
  MPI_Finalize();
  exit(EXIT_FAILURE);
}

/* Finds the place in the whole array of a part's i-th element, and gives its offset in the buffer. */
static cl_ulong locate(const clfftMpiPart* part, cl_ulong i, int place[3]) {
  cl_ulong offset = 0;
  for (int axis = 0; axis < 3; i /= part->count[axis++]) {
    place[axis] = (int)(part->first[axis] + i % part->count[axis]);
    offset += i % part->count[axis] * part->strides[axis];
  }
  return offset;
}

static cl_ulong volume(const clfftMpiPart* part) { return part->count[0] * part->count[1] * part->count[2]; }

/* Its Laplacian is -(1 + 4 + 9) times itself. */
static double solution(const int place[3]) {
  const double step = 2 * acos(-1) / N;
  return sin(step * place[0]) * cos(2 * step * place[1]) * sin(3 * step * place[2]);
}

static void invert_laplacian(const clfftMpiPart* spectrum, float* bins) {
  int k[3];
  for (cl_ulong i = 0; i < volume(spectrum); ++i) {
    float* bin = bins + 2 * locate(spectrum, i, k);
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) squared += pow(fmin(k[axis], N - k[axis]), 2);
    const float factor = squared == 0 ? 0 : (float)(-1 / squared);
    bin[0] *= factor;
    bin[1] *= factor;
  }
}

int main(int argc, char** argv) {
  const MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0;
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(world, &rank);

  cl_device_id device = NULL;
  cl_int status = CL_SUCCESS;
  check(clfftMpiChooseDevice(world, NULL, CL_DEVICE_TYPE_ALL, &device));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check_opencl(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check_opencl(status);

  /* The spectrum stays transposed, which saves an exchange each way. */
  clfftMpiPlan forward = NULL;
  clfftMpiPlan backward = NULL;
  clfftMpiProblem problem = {.size = sizeof problem, .axisCount = 3, .lengths = {N, N, N}};
  problem.kind = CLFFT_MPI_REAL_FORWARD;
  problem.order = CLFFT_MPI_TRANSPOSED_OUT;
  check(clfftMpiCreatePlan(world, &forward, &problem));
  problem.kind = CLFFT_MPI_REAL_BACKWARD;
  problem.order = CLFFT_MPI_TRANSPOSED_IN;
  check(clfftMpiCreatePlan(world, &backward, &problem));

  clfftMpiPart grid = {.size = sizeof grid};
  clfftMpiPart spectrum = {.size = sizeof spectrum};
  check(clfftMpiGetPart(forward, CLFFT_INPUT, rank, &grid));
  check(clfftMpiGetPart(forward, CLFFT_OUTPUT, rank, &spectrum));

  /* A rank may have no data, and OpenCL has no empty buffers. */
  const size_t bytes = grid.bytes > 0 ? grid.bytes : 1;
  float* data = calloc(bytes, 1);
  check_opencl(data == NULL ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS);
  int place[3];
  for (cl_ulong i = 0; i < volume(&grid); ++i) {
    const cl_ulong offset = locate(&grid, i, place);
    data[offset] = (float)(-14 * solution(place));
  }
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, &status);
  check_opencl(status);

  const clfftMpiOperands operands = {.size = sizeof operands, .input = {buffer, 0}};
  check(clfftMpiTransform(world, forward, queue, &operands));
  check_opencl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
  invert_laplacian(&spectrum, data);
  check_opencl(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, bytes, data, 0, NULL, NULL));
  check(clfftMpiTransform(world, backward, queue, &operands));
  check_opencl(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL));

  double squares = 0;
  for (cl_ulong i = 0; i < volume(&grid); ++i) {
    const cl_ulong offset = locate(&grid, i, place);
    squares += pow(data[offset] - solution(place), 2);
  }
  MPI_Allreduce(MPI_IN_PLACE, &squares, 1, MPI_DOUBLE, MPI_SUM, world);
  const double error = sqrt(squares / (N * N * N));
  if (rank == 0) printf("The solution's root-mean-square error is %.2g\n", error);

  check(clfftMpiDestroyPlan(world, &forward));
  check(clfftMpiDestroyPlan(world, &backward));
  free(data);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  MPI_Finalize();
  return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}

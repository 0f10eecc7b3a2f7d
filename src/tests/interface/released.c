/* Hands every descriptor to the library, at the size that the headers on the include path give it. Whatever else is
 * wrong with a descriptor of zeros, its size must be accepted, and a size of 1 must not. */
#include <clFFT.euler.h>
#include <clFFT.jobs.h>
#include <clFFT.ops.h>
#include <clFFT.swat.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void judge(const char* type, size_t size, clfftStatus status) {
  const int refused = status != CLFFT_SUCCESS && strstr(clfftGetLastMessage(), "size field") != NULL;
  if (refused == (size == 1)) return;
  printf("A %s of %zu bytes was %s: %s\n", type, size, refused ? "refused" : "accepted", clfftGetLastMessage());
  ++failures;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define OFFER(type, call)                   \
  for (int whole = 0; whole < 2; ++whole) { \
    type it = {0};                          \
    it.size = whole ? sizeof it : 1;        \
    judge(#type, it.size, call);            \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

int main(void) { /* NOLINT(readability-function-cognitive-complexity) */
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

  const size_t length = 8;
  const clfftQueens four = {.size = sizeof four, .order = 4};
  const clfftJobQueue one_device = {.size = sizeof one_device, .deviceCount = 1, .devices = &device};
  clfftPlanHandle transform = 0, queens = 0, plan = 0;
  clfftJobQueueHandle jobs = 0, other_jobs = 0;
  clfftAlignment alignment;
  if (clfftCreateDefaultPlan(&transform, context, CLFFT_1D, &length) != CLFFT_SUCCESS ||
      clfftCreateQueensPlan(&queens, context, &four) != CLFFT_SUCCESS ||
      clfftCreateJobQueue(&jobs, &one_device) != CLFFT_SUCCESS) {
    puts(clfftGetLastMessage());
    return 1;
  }

  OFFER(clfftOperands, clfftEnqueueOperands(transform, queue, &it, 0, NULL, NULL))
  OFFER(clfftCallback, clfftSetPlanCallbackEx(transform, &it))
  OFFER(clfftFilter, clfftSetPlanFilter(transform, &it))
  OFFER(clfftArguments, clfftEnqueueOperator(queens, queue, &it, 0, NULL, NULL))
  OFFER(clfftGemm, clfftCreateGemmPlan(&plan, context, &it))
  OFFER(clfftTranspose, clfftCreateTransposePlan(&plan, context, &it))
  OFFER(clfftStencil, clfftCreateStencilPlan(&plan, context, &it))
  OFFER(clfftSpmv, clfftCreateSpmvPlan(&plan, context, &it))
  OFFER(clfftBfs, clfftCreateBfsPlan(&plan, context, &it))
  OFFER(clfftLu, clfftCreateLuPlan(&plan, context, &it))
  OFFER(clfftSolve, clfftCreateSolvePlan(&plan, context, &it))
  OFFER(clfftInverse, clfftCreateInversePlan(&plan, context, &it))
  OFFER(clfftQueens, clfftCreateQueensPlan(&plan, context, &it))
  OFFER(clfftEuler, clfftCreateEulerPlan(&plan, context, &it))
  OFFER(clfftSwat, clfftCreateSwatPlan(&plan, context, &it))
  OFFER(clfftSequencePair, clfftAlignPair(&it, &alignment, 0, NULL, NULL))
  OFFER(clfftJobQueue, clfftCreateJobQueue(&other_jobs, &it))
  OFFER(clfftJob, clfftSubmitJob(jobs, &it, NULL))
  OFFER(clfftJobResult, clfftTakeJobResult(jobs, 0, 0, &it))
  OFFER(clfftStream, clfftStreamTransform(jobs, transform, &it))
  clfftTeardown();
  return failures != 0;
}

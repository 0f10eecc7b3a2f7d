#include "api/status.hpp"

#include <clFFT.ext.h>

#include <array>
#include <new>

#include "runtime/opencl.hpp"

namespace clfft::api {
namespace {

// Programs call us from static destructors, when objects with destructors of their own are gone; and keeping a message
// must not fail. So it is plain characters. A longer one, which can only be a compiler's log, loses its end.
thread_local std::array<char, 16384> last_message;

template <class... Args>
clfftStatus failed(clfftStatus status, fmt::format_string<Args...> message, Args&&... args) {
  *fmt::format_to_n(last_message.data(), last_message.size() - 1, message, std::forward<Args>(args)...).out = '\0';
  return status;
}

}  // namespace

clfftStatus status_of_current_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return failed(error.status(), "{}", error.what());
  } catch (const cl::Error& error) {
    const auto status = static_cast<clfftStatus>(error.err());
    return failed(status, "{} failed with {} ({})", error.what(), clfftGetStatusName(status), error.err());
  } catch (const std::bad_alloc&) {
    return failed(CLFFT_OUT_OF_HOST_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return failed(CLFFT_BUGCHECK, "internal error: {}", error.what());
  } catch (...) {
    return failed(CLFFT_BUGCHECK, "internal error of an unknown kind");
  }
}

}  // namespace clfft::api

const char* clfftGetLastMessage() { return clfft::api::last_message.data(); }

const char* clfftGetStatusName(clfftStatus status) {
#define NAME(code) \
  case code:       \
    return #code
  switch (static_cast<int>(status)) {
    NAME(CLFFT_SUCCESS);
    NAME(CLFFT_DEVICE_NOT_FOUND);
    NAME(CLFFT_DEVICE_NOT_AVAILABLE);
    NAME(CLFFT_COMPILER_NOT_AVAILABLE);
    NAME(CLFFT_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CLFFT_OUT_OF_RESOURCES);
    NAME(CLFFT_OUT_OF_HOST_MEMORY);
    NAME(CLFFT_PROFILING_INFO_NOT_AVAILABLE);
    NAME(CLFFT_MEM_COPY_OVERLAP);
    NAME(CLFFT_IMAGE_FORMAT_MISMATCH);
    NAME(CLFFT_IMAGE_FORMAT_NOT_SUPPORTED);
    NAME(CLFFT_BUILD_PROGRAM_FAILURE);
    NAME(CLFFT_MAP_FAILURE);
    NAME(CLFFT_INVALID_VALUE);
    NAME(CLFFT_INVALID_DEVICE_TYPE);
    NAME(CLFFT_INVALID_PLATFORM);
    NAME(CLFFT_INVALID_DEVICE);
    NAME(CLFFT_INVALID_CONTEXT);
    NAME(CLFFT_INVALID_QUEUE_PROPERTIES);
    NAME(CLFFT_INVALID_COMMAND_QUEUE);
    NAME(CLFFT_INVALID_HOST_PTR);
    NAME(CLFFT_INVALID_MEM_OBJECT);
    NAME(CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    NAME(CLFFT_INVALID_IMAGE_SIZE);
    NAME(CLFFT_INVALID_SAMPLER);
    NAME(CLFFT_INVALID_BINARY);
    NAME(CLFFT_INVALID_BUILD_OPTIONS);
    NAME(CLFFT_INVALID_PROGRAM);
    NAME(CLFFT_INVALID_PROGRAM_EXECUTABLE);
    NAME(CLFFT_INVALID_KERNEL_NAME);
    NAME(CLFFT_INVALID_KERNEL_DEFINITION);
    NAME(CLFFT_INVALID_KERNEL);
    NAME(CLFFT_INVALID_ARG_INDEX);
    NAME(CLFFT_INVALID_ARG_VALUE);
    NAME(CLFFT_INVALID_ARG_SIZE);
    NAME(CLFFT_INVALID_KERNEL_ARGS);
    NAME(CLFFT_INVALID_WORK_DIMENSION);
    NAME(CLFFT_INVALID_WORK_GROUP_SIZE);
    NAME(CLFFT_INVALID_WORK_ITEM_SIZE);
    NAME(CLFFT_INVALID_GLOBAL_OFFSET);
    NAME(CLFFT_INVALID_EVENT_WAIT_LIST);
    NAME(CLFFT_INVALID_EVENT);
    NAME(CLFFT_INVALID_OPERATION);
    NAME(CLFFT_INVALID_GL_OBJECT);
    NAME(CLFFT_INVALID_BUFFER_SIZE);
    NAME(CLFFT_INVALID_MIP_LEVEL);
    NAME(CLFFT_INVALID_GLOBAL_WORK_SIZE);
    NAME(CLFFT_BUGCHECK);
    NAME(CLFFT_NOTIMPLEMENTED);
    NAME(CLFFT_TRANSPOSED_NOTIMPLEMENTED);
    NAME(CLFFT_FILE_NOT_FOUND);
    NAME(CLFFT_FILE_CREATE_FAILURE);
    NAME(CLFFT_VERSION_MISMATCH);
    NAME(CLFFT_INVALID_PLAN);
    NAME(CLFFT_DEVICE_NO_DOUBLE);
    NAME(CLFFT_DEVICE_MISMATCH);
    NAME(CLFFT_ENDSTATUS);
    // OpenCL 1.2 has these too.
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAME(CL_COMPILE_PROGRAM_FAILURE);
    NAME(CL_LINKER_NOT_AVAILABLE);
    NAME(CL_LINK_PROGRAM_FAILURE);
    NAME(CL_DEVICE_PARTITION_FAILED);
    NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    NAME(CL_INVALID_PROPERTY);
    NAME(CL_INVALID_IMAGE_DESCRIPTOR);
    NAME(CL_INVALID_COMPILER_OPTIONS);
    NAME(CL_INVALID_LINKER_OPTIONS);
    NAME(CL_INVALID_DEVICE_PARTITION_COUNT);
    default:
      return "an unknown status";
  }
#undef NAME
}

#include <atomic>
#include <chrono>
#include <thread>

#include "binding.hpp"

namespace clfft::python {
namespace {

std::atomic<bool> disowned = false;

// A compiler's log may quote bytes that are not UTF-8.
void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) try {
  std::rethrow_exception(thrown);
} catch (const Failure& failure) {
  const nb::object error = nb::module_::import_("clfft._errors")
                               .attr("error_of")(clfftGetStatusName(failure.status), nb::bytes(failure.what()));
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

}  // namespace

void check(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Failure(status, clfftGetLastMessage());
}

// The library's statuses include OpenCL's.
void check_opencl(cl_int status, const char* call) {
  const auto cause = static_cast<clfftStatus>(status);
  if (status != CL_SUCCESS) throw Failure(cause, std::string(call) + " failed with " + clfftGetStatusName(cause));
}

bool is_disowned() { return disowned; }

WithoutGil::WithoutGil() : thread_(PyEval_SaveThread()) {}

// Once Python is shutting down, it ends a thread that asks for the GIL by unwinding its stack, which aborts the process
// if it leaves a destructor. So the thread stays here, as it does by itself since Python 3.14.
WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    for (;;) std::this_thread::sleep_for(std::chrono::hours(1));
  }
}

}  // namespace clfft::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace clfft::python;
  nb::set_leak_warnings(false);  // cached plans live as long as the process
  nb::register_exception_translator(raise_in_python);
  module.def("set_up", [] { check(clfftSetup(nullptr)); });
  module.def("disown", [] { disowned = true; });
  module.attr("version") = nb::str("{}.{}.{}").format(clfftVersionMajor, clfftVersionMinor, clfftVersionPatch);
  bind_devices(module);
  bind_memory(module);
  bind_plans(module);
  bind_operators(module);
}

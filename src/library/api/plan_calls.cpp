// The calls that copy and describe a plan of any kind, and give it callbacks.
#include <clFFT.ops.h>

#include <algorithm>
#include <utility>

#include "api/arguments.hpp"
#include "api/contexts.hpp"
#include "api/plan.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

void set_callback(Plan& plan, const clfftCallback& callback) {
  const clfftCallbackType type = one_of(callback.type, PRECALLBACK, POSTCALLBACK, "callback type");
  if (callback.name == nullptr || *callback.name == '\0')
    throw Error(CLFFT_INVALID_ARG_VALUE, "the callback has no name");
  if (callback.source == nullptr) throw Error(CLFFT_INVALID_ARG_VALUE, "the source of {} is NULL", callback.name);
  if (callback.userdataCount > CLFFT_MAX_USERDATA)
    throw Error(CLFFT_INVALID_ARG_VALUE, "{} has {} userdata buffers, and may have {}", callback.name,
                callback.userdataCount, CLFFT_MAX_USERDATA);
  if (callback.localBytes > max_count)
    throw Error(CLFFT_INVALID_ARG_VALUE, "no device has {} bytes of local memory", callback.localBytes);

  const runtime::Context& context = *plan.context();
  std::vector<runtime::Buffer> userdata(std::max(callback.userdataCount, 1U));
  for (cl_uint i = 0; callback.userdata && i < callback.userdataCount; ++i) {
    userdata[i] = context.retained(context.checked({callback.userdata[i], 0}, "a userdata buffer"));
    // A callback takes its userdata as one pointer, with no offset beside it.
    userdata[i].memory = static_cast<std::byte*>(userdata[i].memory) + std::exchange(userdata[i].offset, 0);
  }
  base::Callback checked{callback.name, callback.source, static_cast<Count>(callback.localBytes),
                         static_cast<int>(userdata.size()), callback.wideOffsets != CL_FALSE};
  plan.set_callback(type, {std::move(checked), std::move(userdata)});
}

}  // namespace

clfftStatus clfftCopyPlan(clfftPlanHandle* copy, cl_context context, clfftPlanHandle source) {
  return with_object<Plan>(source, [&](const Plan& original) { publish(copy, original.copy(context_of(context))); });
}

clfftStatus clfftGetPlanContext(clfftPlanHandle plan, cl_context* context) {
  return with_object<Plan>(plan, [&](const Plan& self) { pointee(context, "the context") = self.context()->handle(); });
}

clfftStatus clfftSetPlanCallback(clfftPlanHandle plan, const char* name, const char* source, int localBytes,
                                 clfftCallbackType type, cl_mem* userdata, int userdataCount) {
  return with_object<Plan>(plan, [&](Plan& self) {
    if (userdataCount < 0) throw Error(CLFFT_INVALID_ARG_VALUE, "the userdata count is {}", userdataCount);
    if (userdataCount > 1)
      throw Error(CLFFT_NOTIMPLEMENTED, "{} userdata buffers need clfftSetPlanCallbackEx", userdataCount);
    set_callback(self, {sizeof(clfftCallback), type, name, source, static_cast<cl_ulong>(std::max(localBytes, 0)),
                        static_cast<cl_uint>(userdataCount), userdata, CL_FALSE});
  });
}

clfftStatus clfftSetPlanCallbackEx(clfftPlanHandle plan, const clfftCallback* callback) {
  return with_object<Plan>(plan, [&](Plan& self) { set_callback(self, descriptor_at(callback, "the clfftCallback")); });
}

clfftStatus clfftGetTmpBufSize(clfftPlanHandle plan, size_t* bytes) {
  return with_object<Plan>(plan, [&](const Plan& self) {
    size_t& result = pointee(bytes, "the size");
    result = static_cast<size_t>(self.program().scratch_bytes);
  });
}

clfftStatus clfftGetPlanPassCount(clfftPlanHandle plan, cl_uint* count) {
  return with_object<Plan>(plan, [&](const Plan& self) {
    cl_uint& result = pointee(count, "the count");
    result = static_cast<cl_uint>(self.program().pass_names.size());
  });
}

clfftStatus clfftGetPlanTableSize(clfftPlanHandle plan, cl_ulong* bytes) {
  return with_object<Plan>(plan, [&](const Plan& self) {
    cl_ulong& result = pointee(bytes, "the size");
    Count sum = 0;
    for (const runtime::Table& table : self.program().tables) sum += table.bytes;
    result = static_cast<cl_ulong>(sum);
  });
}

clfftStatus clfftGetPlanPassName(clfftPlanHandle plan, cl_uint pass, size_t capacity, char* text, size_t* needed) {
  return with_object<Plan>(plan, [&](const Plan& self) {
    const std::vector<std::string>& names = self.program().pass_names;
    if (pass >= names.size())
      throw Error(CLFFT_INVALID_ARG_INDEX, "pass {} was asked for, and the plan has {}", pass, names.size());
    copy_text(names[pass], capacity, text, needed);
  });
}

clfftStatus clfftGetPlanStepCount(clfftPlanHandle plan, cl_ulong* count) {
  return with_object<Plan>(plan, [&](Plan& self) {
    cl_ulong& result = pointee(count, "the count");
    static_cast<void>(self.program());  // like the other facts, it is told only of a baked plan
    result = static_cast<cl_ulong>(self.posed().step_count());
  });
}

clfftStatus clfftGetPlanDescription(clfftPlanHandle plan, size_t capacity, char* text, size_t* needed) {
  return with_object<Plan>(plan,
                           [&](const Plan& self) { copy_text(self.program().description, capacity, text, needed); });
}

// The calls that concern the library as a whole, or a plan of any kind.
#include <mutex>
#include <optional>
#include <tuple>

#include "api/arguments.hpp"
#include "api/plan.hpp"
#include "base/immortal.hpp"
#include "runtime/opencl/own_context.hpp"
#include "runtime/opencl/program_cache.hpp"
#include "runtime/settings.hpp"

using namespace clfft;
using namespace clfft::api;

namespace {

// Independent parts of one program each set up and tear down.
struct Users {
  std::mutex mutex;
  std::size_t count = 0;
};

}  // namespace

clfftStatus clfftInitSetupData(clfftSetupData* data) {
  return status_of(
      [&] { pointee(data, "the setup data") = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0}; });
}

clfftStatus clfftSetup(const clfftSetupData* data) {
  return status_of([&] {
    auto& users = base::immortal<Users>();
    const std::scoped_lock lock(users.mutex);
    runtime::read_settings(data ? std::optional((data->debugFlags & CLFFT_DUMP_PROGRAMS) != 0) : std::nullopt);
    ++users.count;
  });
}

clfftStatus clfftTeardown() {
  return status_of([] {
    auto& users = base::immortal<Users>();
    const std::scoped_lock lock(users.mutex);
    if (users.count > 0) --users.count;
    if (users.count > 0) return;
    remove_all_objects();
    runtime::forget_programs();
    runtime::release_own_contexts();
  });
}

clfftStatus clfftGetVersion(cl_uint* major, cl_uint* minor, cl_uint* patch) {
  return status_of([&] {
    std::tie(pointee(major, "the major version"), pointee(minor, "the minor version"),
             pointee(patch, "the patch level")) =
        std::tuple<cl_uint, cl_uint, cl_uint>(clfftVersionMajor, clfftVersionMinor, clfftVersionPatch);
  });
}

clfftStatus clfftDestroyPlan(clfftPlanHandle* plan) {
  return status_of([&] {
    remove_object(find_as<Plan>(pointee(plan, "the handle"))->handle);
    *plan = 0;
  });
}

/** @file
 * What the plans of the C++ interface share. Programs include clFFT.hpp.
 */
#ifndef CLFFT_PLAN_HPP
#define CLFFT_PLAN_HPP

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "clFFT.ops.h"

namespace clfft {

/** A failed call. `what()` gives the status's name and the cause. */
class Error : public std::runtime_error {
 public:
  /** `cause` is in words for the user. */
  Error(clfftStatus status, const std::string& cause)
      : std::runtime_error(clfftGetStatusName(status) + (": " + cause)), status_(status) {}

  /** What the call returned. */
  [[nodiscard]] clfftStatus status() const noexcept { return status_; }

 private:
  clfftStatus status_;
};

/** Throws if a call of the C interface has just failed. */
inline void check(clfftStatus status) {
  if (status != CLFFT_SUCCESS) throw Error(status, clfftGetLastMessage());
}

/** Holds one clfftSetup(), which reads the environment. Optional; the last to end frees all plans. */
class Library {
 public:
  /** CLFFT_DUMP_PROGRAMS is the one debug flag. */
  explicit Library(cl_ulong debug_flags = 0) {
    const clfftSetupData data{clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, debug_flags};
    check(clfftSetup(&data));
  }
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  ~Library() { clfftTeardown(); }
};

/** One figure for each axis, X first. */
using Sizes = std::vector<cl_ulong>;

/** A buffer, from a byte offset on. A bare `cl_mem` converts to it. */
struct Buffer : clfftBuffer {
  /** It adds no reference. */
  Buffer(cl_mem buffer = nullptr, cl_ulong byte_offset = 0) : clfftBuffer{buffer, byte_offset} {}
};

// NOLINTBEGIN(readability-redundant-member-init): with `= {}`, callers can leave fields out and get no warning.

/** See clfftCallback. */
struct Callback {
  std::string name;                  /**< Of the function to call. */
  std::string source;                /**< OpenCL C that defines it. */
  std::vector<cl_mem> userdata = {}; /**< Each is a parameter of the function. */
  cl_ulong local_bytes = 0;          /**< If positive, it takes a pointer to so much local memory. */
  bool wide_offsets = false;         /**< Its offset is a `ulong`. */
};

// NOLINTEND(readability-redundant-member-init)

/** What all operators have in common: an owned handle, and a bake. */
class Plan {
 public:
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  /** For calls of the C interface. 0 after a move. */
  [[nodiscard]] clfftPlanHandle handle() const noexcept { return handle_; }

  /** Compiles for the queue's device now, and not at the first run. */
  void bake(cl_command_queue queue) const { check(clfftBakePlan(handle_, 1, &queue, nullptr, nullptr)); }

  /** @name Facts about a baked plan
   * @{ */

  /** See clfftGetTmpBufSize(). */
  [[nodiscard]] std::size_t scratch_bytes() const {
    std::size_t bytes = 0;
    check(clfftGetTmpBufSize(handle_, &bytes));
    return bytes;
  }

  /** See clfftGetPlanPassCount(). */
  [[nodiscard]] cl_uint pass_count() const {
    cl_uint count = 0;
    check(clfftGetPlanPassCount(handle_, &count));
    return count;
  }

  /** See clfftGetPlanPassName(). */
  [[nodiscard]] std::string pass_name(cl_uint pass) const {
    return text_of([&](auto... room) { return clfftGetPlanPassName(handle_, pass, room...); });
  }

  /** See clfftGetPlanStepCount(). */
  [[nodiscard]] cl_ulong step_count() const {
    cl_ulong count = 0;
    check(clfftGetPlanStepCount(handle_, &count));
    return count;
  }

  /** See clfftGetPlanDescription(). */
  [[nodiscard]] std::string description() const {
    return text_of([&](auto... room) { return clfftGetPlanDescription(handle_, room...); });
  }
  /** @} */

 protected:
  /** @cond internal */
  explicit Plan(clfftPlanHandle owned) noexcept : handle_(owned) {}
  Plan(Plan&& other) noexcept : handle_(std::exchange(other.handle_, 0)) {}
  Plan& operator=(Plan&& other) noexcept {
    Plan replaced(std::move(other));
    std::swap(handle_, replaced.handle_);
    return *this;
  }
  ~Plan() {
    if (handle_ != 0) clfftDestroyPlan(&handle_);
  }

  template <class T>
  [[nodiscard]] static cl_uint count_of(const std::vector<T>& list) {
    return static_cast<cl_uint>(list.size());
  }

  static void expect_one_per_axis(std::size_t given, std::size_t rank, const std::string& what) {
    if (given == rank) return;
    throw Error(CLFFT_INVALID_ARG_VALUE, std::to_string(given) + " " + what + " for " + std::to_string(rank) + " axes");
  }

  [[nodiscard]] clfftPlanHandle copied(cl_context context) const {
    clfftPlanHandle plan = 0;
    check(clfftCopyPlan(&plan, context, handle_));
    return plan;
  }

  void attach(clfftCallbackType type, const Callback& callback) const {
    clfftCallback descriptor{};
    descriptor.size = sizeof descriptor;
    descriptor.type = type;
    descriptor.name = callback.name.c_str();
    descriptor.source = callback.source.c_str();
    descriptor.localBytes = callback.local_bytes;
    descriptor.userdataCount = count_of(callback.userdata);
    descriptor.userdata = callback.userdata.data();
    descriptor.wideOffsets = callback.wide_offsets ? CL_TRUE : CL_FALSE;
    check(clfftSetPlanCallbackEx(handle_, &descriptor));
  }
  /** @endcond */

 private:
  template <class Get>
  [[nodiscard]] static std::string text_of(const Get& get) {
    std::size_t needed = 0;
    check(get(needed, nullptr, &needed));
    std::vector<char> text(needed);
    check(get(needed, text.data(), nullptr));
    return text.data();
  }

  clfftPlanHandle handle_;
};

}  // namespace clfft

#endif

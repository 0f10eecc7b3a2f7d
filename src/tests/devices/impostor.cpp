#include "impostor.hpp"

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <dlfcn.h>

#include <cstring>
#include <map>
#include <stdexcept>
#include <utility>

namespace clfft::test {
namespace {

using Answers = std::map<cl_device_info, std::string>;

template <class... Values>
std::string bytes_of(Values... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

std::string text(const std::string& words) { return words + '\0'; }

constexpr cl_uint nvidia = 0x10de, amd = 0x1002, intel = 0x8086, arm = 0x13b5;

Answers gpu(cl_uint vendor, cl_uint compute_units, std::size_t group_size, cl_ulong local_kib,
            const std::string& extensions, Answers own = {}) {
  own.merge(Answers{{CL_DEVICE_TYPE, bytes_of(cl_device_type{CL_DEVICE_TYPE_GPU})},
                    {CL_DEVICE_VENDOR_ID, bytes_of(vendor)},
                    {CL_DEVICE_VENDOR, text("an impostor")},
                    {CL_DEVICE_EXTENSIONS, text(extensions)},
                    {CL_DEVICE_SINGLE_FP_CONFIG, bytes_of(cl_device_fp_config{CL_FP_FMA})},
                    {CL_DEVICE_MAX_COMPUTE_UNITS, bytes_of(compute_units)},
                    {CL_DEVICE_MAX_WORK_GROUP_SIZE, bytes_of(group_size)},
                    {CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes_of(group_size, group_size, group_size)},
                    {CL_DEVICE_LOCAL_MEM_SIZE, bytes_of(local_kib << 10)},
                    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, bytes_of(cl_uint{1})},
                    {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, bytes_of(cl_ulong{1} << 20)},
                    {CL_DEVICE_GLOBAL_MEM_SIZE, bytes_of(cl_ulong{8} << 30)},
                    {CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes_of(cl_ulong{2} << 30)}});
  return own;
}

Answers geforce(cl_uint compute_units, cl_uint major, cl_uint minor) {
  return gpu(nvidia, compute_units, 1024, 48, "cl_khr_fp64 cl_nv_device_attribute_query",
             {{CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, bytes_of(major)},
              {CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, bytes_of(minor)}});
}

Answers radeon(cl_uint compute_units, cl_uint wavefront) {
  return gpu(amd, compute_units, 256, 64, "cl_khr_fp64 cl_amd_fp64 cl_amd_device_attribute_query",
             {{CL_DEVICE_WAVEFRONT_WIDTH_AMD, bytes_of(wavefront)}});
}

Answers embedded(const std::string& extensions) {
  return gpu(arm, 4, 256, 32, extensions, {{CL_DEVICE_PROFILE, text("EMBEDDED_PROFILE")}});
}

std::map<std::string, Answers> cards() {
  return {{"h100", geforce(132, 9, 0)},
          {"rtx3060", geforce(28, 8, 6)},
          {"gcn", radeon(60, 64)},
          {"rdna", radeon(30, 32)},
          {"xe", gpu(intel, 96, 512, 64, "cl_intel_required_subgroup_size cl_intel_device_attribute_query",
                     {{CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, bytes_of(cl_uint{16})},
                      {CL_DEVICE_NUM_THREADS_PER_EU_INTEL, bytes_of(cl_uint{7})},
                      {CL_DEVICE_SUB_GROUP_SIZES_INTEL, bytes_of(std::size_t{8}, std::size_t{16}, std::size_t{32})}})},
          {"old_radeon", gpu(amd, 20, 256, 32, "cl_amd_fp64")},
          {"embedded", embedded("")},
          {"embedded_int64", embedded("cles_khr_int64")}};
}

std::string posed_card;
Answers answers;
std::vector<std::string> sources;

template <class Function>
Function* next(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}
#define NEXT(name) clfft::test::next(name, #name)

cl_program empty_program(cl_context context) {
  const char* source = "kernel void nothing() {}";
  cl_program program = NEXT(clCreateProgramWithSource)(context, 1, &source, nullptr, nullptr);
  NEXT(clBuildProgram)(program, 0, nullptr, nullptr, nullptr, nullptr);
  return program;
}

}  // namespace

void pose_as(const std::string& card) {
  if (!posed_card.empty() && card != posed_card)
    throw std::logic_error("each card needs a process of its own: choose one with --gtest_filter");
  answers = cards().at(card);
  posed_card = card;
}

std::vector<std::string> take_sources() { return std::exchange(sources, {}); }

}  // namespace clfft::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, size_t room, void* value, size_t* size) {
  const auto answer = clfft::test::answers.find(query);
  if (answer == clfft::test::answers.end()) return NEXT(clGetDeviceInfo)(device, query, room, value, size);
  const std::string& bytes = answer->second;
  if (value != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr) bytes.copy(static_cast<char*>(value), bytes.size());
  if (size != nullptr) *size = bytes.size();
  return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint, const char** texts, const size_t* lengths,
                                     cl_int* status) {
  static auto* const program = clfft::test::empty_program(context);
  clfft::test::sources.emplace_back(*texts, lengths != nullptr ? *lengths : std::strlen(*texts));
  const cl_int retained = clRetainProgram(program);
  if (status != nullptr) *status = retained;
  return program;
}

cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id*, const char*, void (*)(cl_program, void*), void*) {
  return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char*, cl_int* status) {
  return NEXT(clCreateKernel)(program, "nothing", status);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-named-parameter)

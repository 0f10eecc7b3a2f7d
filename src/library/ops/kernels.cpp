#include "ops/kernels.hpp"

#include <array>

#include "runtime/hints.hpp"

namespace clfft::ops {
namespace {

constexpr const char* common_macros = R"(#define BUFFER(name) __global char* name##_buffer, long name##_offset
#define AT(type, name) ((__global type*)(name##_buffer + name##_offset))
#define VIEW(name) BUFFER(name), long name##_start, long name##_distance, long name##_row, long name##_column
#define PASS_VIEW(name) name##_buffer, name##_offset, name##_start, name##_distance, name##_row, name##_column
#define INDEX(name, matrix, row, column) \
  (name##_start + (matrix) * name##_distance + (row) * name##_row + (column) * name##_column)
#ifndef CLFFT_PREFETCH
#define CLFFT_PREFETCH(p)
#endif
)";

}  // namespace

Source::Source(const Target& target, Precision precision, const std::string& element) {
  const bool doubles = precision == Precision::f64;
  const char* real = doubles ? "double" : "float";
  if (doubles) add(target.device.double_pragma());
  add(runtime::hint_definitions(target.device, doubles)).add(common_macros);
  add(target.device.has_fma ? "#define FMA fma\n" : "#define FMA(a, b, c) ((a) * (b) + (c))\n");
  define("OUTLINE", target.device.driver == runtime::Driver::pocl ? "__attribute__((noinline))" : "");
  for (const char* width : {"", "2", "4", "8", "16"})
    define(fmt::format("real{}", width), fmt::format("{}{}", real, width));

  std::array<std::string, 2> parameters, passed;  // of the userdata
  for (const bool post : {false, true}) {
    const std::optional<base::Callback>& callback = post ? target.post : target.pre;
    if (!callback) continue;
    if (callback->local_bytes > 0)
      throw Error(CLFFT_NOTIMPLEMENTED, "{} asks for local memory, which only an FFT's callbacks can have",
                  callback->name);
    adapters_.push_back({*callback, post, element == "real" ? real : element, {}});
    parameters[post ? 1 : 0] = adapters_.back().userdata("__global char* ");
    passed[post ? 1 : 0] = adapters_.back().userdata();
  }
  add(codegen::declarations(adapters_));
  define("CLFFT_PRE", target.pre.has_value()).define("CLFFT_POST", target.post.has_value());
  define("CLFFT_USERDATA", parameters[0] + parameters[1]).define("CLFFT_PASS_USERDATA", passed[0] + passed[1]);
  add(fmt::format("#define CLFFT_LOAD(p, i) {}\n",
                  target.pre ? fmt::format("clfft_pre((__global void*)(p), i{})", passed[0]) : "((p)[i])"));
  add(fmt::format("#define CLFFT_STORE(p, i, value) {}\n",
                  target.post ? fmt::format("clfft_post(p, i{}, value)", passed[1]) : "((p)[i] = (value))"));
}

void Kernel::add(const View& view) {
  add(view.slot);
  list_.insert(list_.end(), {view.start, view.distance, view.row_stride, view.column_stride});
}

void Kernel::add(const Userdata& userdata) {
  for (int i = 0; i < std::ssize(userdata.operands.settings); ++i)
    list_.emplace_back(runtime::MemoryOf{runtime::setting(i)});
}

}  // namespace clfft::ops

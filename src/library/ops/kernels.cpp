#include "ops/kernels.hpp"

#include <utility>
#include <vector>

#include "codegen/snippets.hpp"
#include "fft/kernel/callbacks.hpp"
#include "runtime/error.hpp"
#include "runtime/hints.hpp"
#include "runtime/program_cache.hpp"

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

// Kernels call adapters that are defined after the users' text, so that none of the users' macros can reach them.
struct Adapter {
  const std::optional<Callback>& callback;
  bool post;

  [[nodiscard]] std::string userdata(const char* type) const {
    std::string list;
    for (int i = 0; callback && i < callback->userdata_count; ++i)
      list += fmt::format(", {}{}_data{}", type, fft::adapter_name(post), i);
    return list;
  }

  [[nodiscard]] std::string heading(const std::string& element) const {
    return fmt::format("{} {}(__global void* clfft_plane, {} clfft_offset{}{})", post ? "void" : element,
                       fft::adapter_name(post), fft::offset_type(*callback), userdata("__global void* "),
                       post ? ", " + element + " clfft_value" : "");
  }

  [[nodiscard]] std::string definition(const std::string& element) const {
    return fmt::format("{} {{ {}{}(clfft_plane, clfft_offset{}{}); }}\n", heading(element), post ? "" : "return ",
                       callback->name, userdata(""), post ? ", clfft_value" : "");
  }
};

}  // namespace

Source::Source(const Target& target, Precision precision, std::string element)
    : target_(target), element_(std::move(element)) {
  const bool doubles = precision == Precision::f64;
  const char* real = doubles ? "double" : "float";
  if (element_ == "real") element_ = real;
  if (doubles) add(target.device.info.double_pragma());
  add(runtime::hint_definitions(target.device.info, doubles)).add(common_macros);
  add(target.device.info.has_fma ? "#define FMA fma\n" : "#define FMA(a, b, c) ((a) * (b) + (c))\n");
  for (const char* width : {"", "2", "4", "8", "16"})
    define(fmt::format("real{}", width), fmt::format("{}{}", real, width));

  const Adapter pre{target.pre, false}, post{target.post, true};
  for (const Adapter& adapter : {pre, post}) {
    if (!adapter.callback) continue;
    if (adapter.callback->local_bytes > 0)
      throw runtime::Error(CLFFT_NOTIMPLEMENTED, "{} asks for local memory, which only an FFT's callbacks can have",
                           adapter.callback->name);
    add(adapter.heading(element_) + ";\n");
  }
  define("CLFFT_PRE", target.pre.has_value()).define("CLFFT_POST", target.post.has_value());
  define("CLFFT_USERDATA", pre.userdata("__global char* ") + post.userdata("__global char* "));
  define("CLFFT_PASS_USERDATA", pre.userdata("") + post.userdata(""));
  add(fmt::format("#define CLFFT_LOAD(p, i) {}\n",
                  target.pre ? fmt::format("clfft_pre((__global void*)(p), i{})", pre.userdata("")) : "((p)[i])"));
  add(fmt::format("#define CLFFT_STORE(p, i, value) {}\n",
                  target.post ? fmt::format("clfft_post(p, i{}, value)", post.userdata("")) : "((p)[i] = (value))"));
}

cl::Program Source::build() const {
  std::vector<codegen::Snippet> snippets;
  std::string adapters;
  for (const Adapter& adapter : {Adapter{target_.pre, false}, Adapter{target_.post, true}}) {
    if (!adapter.callback) continue;
    snippets.push_back({adapter.post ? "post-callback" : "pre-callback", adapter.callback->source});
    adapters += adapter.definition(element_);
  }
  return runtime::built_program(target_.device, codegen::with_snippets(text_, snippets, adapters), target_.dump_path);
}

bool Kernel::fits(const runtime::Device& device) const {
  return device.info.kernels_understate_group_size ||
         std::cmp_less_equal(group_size_, handle_.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device.handle));
}

void Kernel::set(const Scalar& scalar) {
  if (scalar.precision == Precision::f64)
    handle_.setArg(next_++, scalar.value);
  else
    handle_.setArg(next_++, static_cast<float>(scalar.value));
}

void Kernel::set(const runtime::BufferAt& buffer) {
  handle_.setArg(next_++, buffer.memory);
  set(buffer.offset);
}

void Kernel::set(const View& view) {
  set(*view.buffer);
  for (const Count value : {view.start, view.distance, view.row_stride, view.column_stride}) set(value);
}

void Kernel::set(const Userdata& userdata) {
  for (const std::span<const cl::Buffer> buffers : {userdata.operands.pre_userdata, userdata.operands.post_userdata})
    for (const cl::Buffer& buffer : buffers) handle_.setArg(next_++, buffer);
}

}  // namespace clfft::ops

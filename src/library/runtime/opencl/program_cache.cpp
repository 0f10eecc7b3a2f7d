#include "runtime/opencl/program_cache.hpp"

#include <algorithm>
#include <fstream>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "base/immortal.hpp"
#include "runtime/backend.hpp"
#include "runtime/hints.hpp"
#include "runtime/opencl/assembler.hpp"
#include "runtime/opencl/build_log.hpp"
#include "runtime/opencl/own_context.hpp"
#include "runtime/store.hpp"

namespace clfft::runtime {
namespace {

// Some drivers print their count of warnings, and users' callbacks may be loosely typed.
constexpr const char* build_options = "-w";
constexpr std::string_view shelf = "program";

cl_int build(const cl::Program& program, const Device& device) {
  return clBuildProgram(program(), 1, &device.handle(), build_options, nullptr, nullptr);
}

void dump(const std::string& source, const std::string& path) {
  if (!(std::ofstream(path, std::ios::binary) << source << std::flush))
    throw base::Error(CLFFT_FILE_CREATE_FAILURE, "CLFFT_DUMP_PROGRAMS is set, but {} cannot be written", path);
}

cl::Program compiled(const Device& device, const std::string& source, const std::string& dump_path) {
  if (!dump_path.empty()) dump(source, dump_path);
  cl::Program program(device.context, source);
  cl_int status = build(program, device);
  // Where several processes build one source at once, as MPI's ranks do, each replaces the file in PoCL's cache. One
  // that finds it gone already fails, and the next attempt finds the new file.
  if (status == CL_BUILD_PROGRAM_FAILURE && device.info.driver == Driver::pocl) {
    program = cl::Program(device.context, source);
    status = build(program, device);
  }
  if (status == CL_SUCCESS) return program;
  if (status == CL_OUT_OF_RESOURCES)
    throw TooLarge({CLFFT_OUT_OF_RESOURCES, "the device has too few resources to build the kernels"}, {});
  // A compiler with two stages reports a failure of the second as an invalid binary.
  if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BINARY) throw cl::Error(status, "clBuildProgram");
  throw_build_failure(with_lines_renumbered(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle), source));
}

std::optional<cl::Program> loaded(const Device& device, const std::string& binary) {
  if (binary.empty()) return std::nullopt;
  try {
    cl::Program program(device.context, {device.handle}, cl::Program::Binaries{{binary.begin(), binary.end()}});
    if (build(program, device) == CL_SUCCESS) return program;
    return std::nullopt;
  } catch (const cl::Error&) {
    return std::nullopt;
  }
}

// Empty where the driver gives none.
std::string binary_of(const cl::Program& program, const Device& device) {
  try {
    const auto devices = program.getInfo<CL_PROGRAM_DEVICES>();
    const auto binaries = program.getInfo<CL_PROGRAM_BINARIES>();
    // There is a place for each device of the context; but PoCL lists only the one that was built for.
    for (std::size_t i = 0; i < std::min(devices.size(), binaries.size()); ++i)
      if (binaries.size() == 1 || devices[i]() == device.handle()) return {binaries[i].begin(), binaries[i].end()};
    return {};
  } catch (const cl::Error&) {
    return {};
  }
}

// Then the source alone does not say what the program is.
bool includes_files(std::string_view source) {
  for (std::size_t at = 0; (at = source.find('#', at)) != std::string_view::npos;) {
    at = std::min(source.find_first_not_of(" \t", at + 1), source.size());
    if (source.substr(at).starts_with("include")) return true;
  }
  return false;
}

cl::Program stored_or_compiled(const Device& device, const std::string& source, const std::string& dump_path) {
  const std::string key =
      fmt::format("{}\n{}{}\n{}", device.info.identity, build_options, device.info.has_ptx ? " assembled" : "", source);
  if (std::optional<cl::Program> program = loaded(device, store::find(shelf, key).value_or("")))
    return *std::move(program);
  cl::Program program = compiled(device, source, dump_path);
  std::string binary = store::enabled() || hints_at_resident_groups(source) ? binary_of(program, device) : "";
  if (binary.empty()) return program;
  if (device.info.has_ptx) {
    std::string code = with_launch_bounds(binary);
    // This process runs the same machine code as later ones will, and so the probe sees whether that works.
    if (store::enabled()) code = assembled(code, device.handle);
    if (std::optional<cl::Program> ready = loaded(device, code)) {
      program = *std::move(ready);
      binary = std::move(code);
    }
  }
  store::keep(shelf, key, binary);
  return program;
}

// It retains the context and the device, so that their addresses cannot come to mean others.
struct Entry {
  cl::Context context;
  cl::Device device;
  std::string source;
  std::mutex building;
  cl::Program program;  // null until a build succeeds
  std::string code;     // in place of that, for CUDA
};

class Cache {
 public:
  std::shared_ptr<Entry> entry(const Device& device, const std::string& source) {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(recent_, [&](const auto& entry) {
      return entry->context() == device.context() && entry->device() == device.handle() && entry->source == source;
    });
    if (known != recent_.end()) {
      recent_.splice(recent_.begin(), recent_, known);
    } else {
      auto fresh = std::make_shared<Entry>();
      fresh->context = device.context;
      fresh->device = device.handle;
      fresh->source = source;
      recent_.push_front(std::move(fresh));
      trim();
    }
    return recent_.front();
  }

  void clear(cl_context only = nullptr) {
    const std::scoped_lock lock(mutex_);
    recent_.remove_if([&](const auto& entry) { return only == nullptr || entry->context() == only; });
  }

 private:
  void trim() {
    if (recent_.size() > max_cached_programs) recent_.pop_back();
    std::set<cl_context> kept;
    for (const auto& entry : recent_)
      if (kept.size() < max_cached_contexts) kept.insert(entry->context());
    recent_.remove_if([&](const auto& entry) { return !kept.contains(entry->context()); });
  }

  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> recent_;  // the latest first
};

}  // namespace

cl::Program built_program(const Device& device, const std::string& source, const std::string& dump_path) {
  if (includes_files(source)) return compiled(device, source, dump_path);
  const std::shared_ptr<Entry> entry = base::immortal<Cache>().entry(device, source);
  const std::scoped_lock lock(entry->building);
  if (entry->program() == nullptr) entry->program = stored_or_compiled(device, source, dump_path);
  return entry->program;
}

std::string built_for_cuda(const cl::Device& device, const std::string& source, const std::string& dump_path,
                           std::string (&convert)(const std::string& binary, const cl::Device& device)) {
  const Device bare = device_without_context(device);
  const auto fresh = [&] { return convert(binary_of(compiled(with_context(bare), source, dump_path), bare), device); };
  if (includes_files(source)) return fresh();
  const std::shared_ptr<Entry> entry = base::immortal<Cache>().entry(bare, source);
  const std::scoped_lock lock(entry->building);
  const std::string key = fmt::format("{}\n{} for CUDA\n{}", bare.info.identity, build_options, source);
  if (entry->code.empty()) entry->code = store::find(shelf, key).value_or("");
  if (entry->code.empty()) store::keep(shelf, key, entry->code = fresh());
  return entry->code;
}

void forget_programs_of(const cl::Context& context) { base::immortal<Cache>().clear(context()); }

void forget_programs() { base::immortal<Cache>().clear(); }

}  // namespace clfft::runtime

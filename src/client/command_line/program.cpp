#include "command_line/program.hpp"

#include <clFFT.ext.h>

#include <boost/program_options/parsers.hpp>
#include <cstdio>
#include <iostream>
#include <new>

#include "cuda/device.hpp"
#include "plans/plan.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/signals.hpp"
#include "system/terminal.hpp"

namespace clfft::client {
namespace {

po::options_description common_options(bool with_cuda) {
  po::options_description options("Device and help", help_columns);
  auto add = options.add_options();
  add("help,h", "print this help and exit");
  add("version,v", "print the versions of the client and the library");
  add("clinfo,i", "list all platforms and devices, and exit");
  add("printChosen", "print the details of the chosen device");
  add("gpu,g", "use a GPU");
  add("cpu,c", "use a CPU device");
  add("all,a", "use the best device of any type (the default)");
  add("platform", count_value(), "the platform's number");
  add("device", count_value(), "the device's number among that platform's devices of the type");
  if (with_cuda) add("cuda", "use CUDA's pointers and streams, on the CUDA device --device (default: 0)");
  return options;
}

Device chosen_device(const Flags& flags) {
  if (given(flags, "cuda")) {
    if (given(flags, "cpu") || given(flags, "platform")) throw Error("--cuda does not go with --cpu or --platform");
    return cuda_device(given(flags, "device") ? count_of(flags, "device") : 0);
  }
  if (flags.count("gpu") + flags.count("cpu") + flags.count("all") > 1) {
    throw Error("--gpu, --cpu and --all exclude one another");
  }
  DeviceRequest request;
  if (given(flags, "gpu")) request.type = CL_DEVICE_TYPE_GPU;
  if (given(flags, "cpu")) request.type = CL_DEVICE_TYPE_CPU;
  if (given(flags, "platform")) request.platform = count_of(flags, "platform");
  if (given(flags, "device")) request.device = count_of(flags, "device");
  return choose_device(request);
}

void print_versions(std::FILE* stream) {
  cl_uint major = 0;
  cl_uint minor = 0;
  cl_uint patch = 0;
  check(clfftGetVersion(&major, &minor, &patch));
  fmt::print(stream, "clFFT client API version:  {}.{}.{}\n", clfftVersionMajor, clfftVersionMinor, clfftVersionPatch);
  fmt::print(stream, "clFFT runtime version:     {}.{}.{}\n", major, minor, patch);
}

const char* way_to_single(const Flags& flags, const po::options_description& options) {
  if (given(flags, "double")) return "leave out --double";
  return options.find_nothrow("single", false) != nullptr ? "add --single" : "ask for f32";
}

std::vector<std::string> spelled_out(std::vector<std::string> words, const Program& program) {
  for (std::string& word : words) {
    const std::size_t end = std::min(word.find('='), word.size());
    if (const auto found = program.abbreviations.find(word.substr(0, end)); found != program.abbreviations.end())
      word.replace(0, end, found->second);
  }
  return words;
}

bool run(int argc, const char* const* argv, const Program& program) {
  po::options_description options(program.usage, help_columns);
  options.add(program.options).add(common_options(program.takes_cuda));
  Flags flags;
  po::store(po::command_line_parser(spelled_out({argv + 1, argv + argc}, program))
                .options(options)
                .positional(program.positional)
                .run(),
            flags);
  po::notify(flags);

  // With --json, standard output holds the JSON alone.
  std::FILE* const notes = given(flags, "json") ? stderr : stdout;
  if (given(flags, "version")) print_versions(notes);
  if (given(flags, "version") && argc == 2 && !program.runs_after_version) return true;
  if (given(flags, "help")) {
    std::cout << options;
    return true;
  }
  if (given(flags, "clinfo")) {
    fmt::print("{}", describe_platforms());
    return true;
  }
  const Device device = chosen_device(flags);
  if (given(flags, "printChosen")) fmt::print(notes, "Chosen: {}\n{}", device.summary(), device.details());
  try {
    return program.run(flags, device);
  } catch (const NoDouble& lack) {
    throw Error("{}; {}, or choose another device from --clinfo", lack.what(), way_to_single(flags, options));
  }
}

// Turns what is not yet in the user's terms into an Error.
bool run_explained(int argc, const char* const* argv, const std::function<Program()>& describe) {
  try {
    return run(argc, argv, describe());
  } catch (const cl::Error& error) {
    throw Error("{} failed with {}", error.what(), clfftGetStatusName(static_cast<clfftStatus>(error.err())));
  } catch (const std::bad_alloc&) {
    throw Error("the host has too little memory (CLFFT_OUT_OF_HOST_MEMORY)");
  }
}

class CountValue : public po::typed_value<std::size_t> {
 public:
  CountValue() : typed_value(nullptr) { value_name("N"); }

  void xparse(boost::any& value, const std::vector<std::string>& words) const override {
    if (!words.empty() && words[0].starts_with('-')) throw po::invalid_option_value(words[0]);
    typed_value::xparse(value, words);
  }
};

}  // namespace

int run_program(int argc, const char* const* argv, const std::function<Program()>& describe) noexcept {
  try {
    handle_signals();
    const bool passed = run_explained(argc, argv, describe);
    flush_standard_output();
    return passed ? 0 : 1;
  } catch (const std::exception& error) {
    const char* const cause = std::ferror(stdout) != 0 ? "standard output cannot be written" : error.what();
    std::cerr << "clFFT error condition reported:\n" << terminal_text(cause, "\n\t") << '\n';
    return 1;
  }
}

void forbid(const Flags& flags, std::initializer_list<const char*> names, std::string_view reason) {
  for (const char* name : names) {
    if (given(flags, name)) throw Error("--{} {}", name, reason);
  }
}

po::typed_value<std::size_t>* count_value() { return new CountValue; }

po::typed_value<std::size_t>* count_value(std::size_t fallback) { return count_value()->default_value(fallback); }

}  // namespace clfft::client

// clFFT-dwarfs: one command for each operator, working on the user's files.
#include <algorithm>

#include "command_line/table_flags.hpp"
#include "dwarfs/job.hpp"
#include "formats/text.hpp"
#include "system/error.hpp"

namespace clfft::client::dwarfs {
namespace {

Program program_of(const Command& command) {
  Program program{
      .usage = fmt::format("Usage: clFFT-dwarfs {} {} [options]\n{}", command.name, command.arguments, command.summary),
      .options = po::options_description("Options", help_columns),
      .positional = {},
      .run = [command](const Flags& flags, const Device& device) {
        Job job(command.name, flags, device, command.prints_result_alone && command.prints_result_alone(flags));
        command.run(job);
        job.report().finish();
        return job.report().passed();
      }};
  auto add = program.options.add_options();
  command.add_options(add);
  // --f stood for --file before there was a --format. Boost would take a last name of one letter for -f.
  add("file,f,fi", po::value<std::vector<std::string>>()->value_name("FILE"), command.file);
  if (command.reads_tables) add_table_options(add);
  add("output,o", text_value("FILE"), command.output);
  add("size", count_value(), command.size);
  const auto precision = [&](const char* help) { return command.is_exact ? "not needed: the result is exact" : help; };
  add("double", precision("compute in double precision (the default for float64 and wide integers in .npy)"));
  add("single", precision("compute in single precision (the default for all else)"));
  add("verify", "check the result against a reference; a failure exits 1");
  add("profile,p", count_value(), "time N runs: the transfers, each kernel, and the reference");
  add("explain", "print the plan");
  add("dumpKernels,d", "write the kernels to clfft.kernel.*.cl");
  add("json", "print the results as JSON");
  program.positional.add("file", -1);
  return program;
}

// Without a command there is only help, and what the flags for devices and versions print.
Program overview(const std::vector<const char*>& arguments) {
  std::string list;
  for (const Command& command : Registered<Command>::all()) {
    list += fmt::format("  {:<11}{}\n  {:<11}  clFFT-dwarfs {} {}\n", command.name, command.summary, "", command.name,
                        command.arguments);
  }
  if (arguments.size() > 1 && arguments[1][0] != '-') {
    throw Error("there is no command {}; the commands are\n{}", excerpt(arguments[1]), list);
  }
  return {.usage = fmt::format("Usage: clFFT-dwarfs COMMAND [FILE...] [options]\n{}COMMAND --help lists a command's "
                               "options. These are common",
                               list),
          .options = po::options_description(help_columns),
          .positional = {},
          .run =
              [list](const Flags& flags, const Device& /*device*/) {
                if (!given(flags, "version") && !given(flags, "printChosen")) throw Error("name a command:\n{}", list);
                return true;
              },
          .runs_after_version = false};
}

}  // namespace
}  // namespace clfft::client::dwarfs

// The command is the first argument that names one, so flags may stand on either side of it.
int main(int argc, char** argv) {
  using namespace clfft::client;
  std::vector<const char*> arguments(argv, argv + argc);
  const auto& commands = Registered<dwarfs::Command>::all();
  for (int i = 1; i < argc; ++i) {
    const auto command = std::ranges::find(commands, argv[i], &dwarfs::Command::name);
    if (command == commands.end()) continue;
    arguments.erase(arguments.begin() + i);
    return run_program(argc - 1, arguments.data(), [&] { return dwarfs::program_of(*command); });
  }
  return run_program(argc, argv, [&] { return dwarfs::overview(arguments); });
}

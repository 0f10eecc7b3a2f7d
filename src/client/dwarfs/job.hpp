#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "command_line/program.hpp"
#include "dwarfs/pipeline.hpp"
#include "dwarfs/report.hpp"
#include "formats/matrix.hpp"
#include "system/registry.hpp"

namespace clfft::client::dwarfs {

// Billions of something each second.
struct Unit {
  const char* json_key;
  const char* symbol;
};
inline constexpr Unit gigabytes_per_second{"gigabytes_per_second", "GB/s"};

// What -p sets a pipeline's time against.
struct Yardstick {
  double work = 0;  // Of one run, in what the unit counts. With 0 no rate is shown.
  Unit unit{"gflops", "GFLOP/s"};
  std::string reference;
  std::function<void()> run_reference;
  std::function<void()> restore = [] {};  // Before each run of the reference, and outside its time.
};

// One run of a command: its flags, its device and its report, and the steps that every command takes alike.
class Job {
 public:
  Job(const std::string& command, const Flags& flags, const Device& device, bool result_alone);

  [[nodiscard]] const Flags& flags() const { return *flags_; }
  [[nodiscard]] bool has(const std::string& flag) const { return given(*flags_, flag); }
  [[nodiscard]] const Session& session() const { return session_; }
  [[nodiscard]] Report& report() { return report_; }

  // Of two flags that name files to write.
  void require_distinct(const std::string& flag, const std::string& other) const;

  // The command's files, one for each name. With --size there are none.
  [[nodiscard]] std::vector<std::string> files(const std::vector<std::string>& names) const;
  // Their matrices, or with --size what `generate` makes of that order.
  [[nodiscard]] std::vector<Matrix> inputs(const std::vector<std::string>& names, Purpose purpose,
                                           const std::function<Matrix(std::size_t order, std::size_t index)>& generate);
  [[nodiscard]] Matrix read(const std::string& path, Purpose purpose);

  // Says what is about to be computed, and refuses an output that could not hold it.
  void announce(const std::string& what, NpyType type, const std::vector<std::size_t>& result_shape);
  void explain(const Pipeline& pipeline);
  // Writes the file that the flag names, unless a check has failed.
  void save(const Matrix& result, const std::string& flag = "output");
  // With -p. It overwrites the pipeline's results.
  void profile(const Pipeline& pipeline, const Yardstick& yardstick);

 private:
  const Flags* flags_;
  Setup setup_;
  Session session_;
  Report report_;
};

// A file in commands/ makes its command known with a constant of the type Registered<Command>.
struct Command {
  std::string name;
  std::string arguments;
  std::string summary;
  void (*add_options)(po::options_description_easy_init& add);
  void (*run)(Job& job);

  // What the common flags mean for it, in its help.
  const char* file = "an input: .npy, Matrix Market, rows of numbers, PGM, PNG or TIFF; - is standard input";
  const char* output = "write the result: .npy, .mtx, .csv, .tsv, .txt, .dat, .pgm, .png or .tif";
  const char* size = "generate a problem of N x N in place of the files";
  bool is_exact = false;  // so it has no precision
  // Whether, with these flags, standard output is for another program to read.
  bool (*prints_result_alone)(const Flags& flags) = nullptr;

  bool reads_tables = false;  // so it has the flags that settle how

  int place = 1000;  // In the list of commands.
};

[[nodiscard]] inline po::typed_value<std::string>* text_value(const char* name) {
  return po::value<std::string>()->value_name(name);
}

// Refuses 0.
[[nodiscard]] std::size_t positive_count(const Flags& flags, const std::string& name);

}  // namespace clfft::client::dwarfs

#include "references/crc.hpp"

#include <zlib.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <system_error>
#include <utility>

#include "dwarfs/job.hpp"
#include "formats/input.hpp"
#include "formats/pages.hpp"
#include "system/error.hpp"
#include "system/files.hpp"

namespace clfft::client::dwarfs {
namespace {

class Checksums {
 public:
  explicit Checksums(Job& job)
      : job_(&job), polynomial_(job.has("castagnoli") ? CLFFT_CRC_CASTAGNOLI : CLFFT_CRC_ZLIB) {}

  // The bytes as they are, even of gzip, a chunk at a time. The device works on one while the next is read.
  void add_file(const std::string& path) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
        path == "-" ? fdopen(take_standard_input(), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
    const auto fail = [&] {
      throw Error("cannot read {}: {}", input_name(path), std::generic_category().message(errno));
    };
    if (!file) fail();
    std::error_code unknown;
    const std::size_t size = std::filesystem::file_size(Path(path), unknown);
    Progress progress("Reading", unknown ? 0 : size);

    const Session& session = job_->session();
    if (chunk_.empty()) {
      chunk_.resize(std::min(chunk_bytes, session.device.most_input_bytes() / 2));
      buffers_ = {session.allocate(chunk_.size()), session.allocate(sizeof(cl_uint))};
    }
    session.write(buffers_[1], std::vector<cl_uint>{0});
    std::optional<OperatorPlan> plan;
    std::size_t planned = 0, done = 0;
    std::uint32_t expected = 0;
    while (std::feof(file.get()) == 0) {
      const auto bytes = std::span(chunk_).first(std::fread(chunk_.data(), 1, chunk_.size(), file.get()));
      if (std::ferror(file.get()) != 0) fail();
      if (bytes.empty()) break;
      if (std::exchange(planned, bytes.size()) != bytes.size())
        plan.emplace(session, clfftCreateCrcPlan, descriptor(1, bytes.size(), CL_TRUE), buffers_);
      session.driver->write(buffers_[0](), 0, bytes);
      plan->enqueue();
      if (job_->has("verify")) expected = on_host(bytes, expected);
      if (wants_sample() && bytes.size() > sample_.bytes.size()) sample_ = {1, {bytes.begin(), bytes.end()}};
      progress.advance_to(done += bytes.size());
    }
    record(path, done, session.read<cl_uint>(buffers_[1])[0], expected);
  }

  void add_pages(const std::string& name, Pages pages, bool numbered) {
    std::vector<cl_uint> found;
    pipeline_of(pages, found).run();
    for (std::size_t page = 0; page < pages.count; ++page)
      record(numbered ? fmt::format("{}:{}", name, page) : name, pages.page_bytes(), found[page],
             job_->has("verify") ? on_host(pages[page]) : 0);
    if (wants_sample() && pages.bytes.size() > sample_.bytes.size()) sample_ = std::move(pages);
  }

  // Prints the lines that are new.
  void print() {
    if (!lines_.empty()) job_->report().say(fmt::format("{}", fmt::join(lines_, "\n")), Json::object());
    lines_.clear();
  }

  void conclude() {
    if (job_->has("json")) job_->report().say("", {{"polynomial", polynomial_}, {"checksums", std::move(records_)}});
    if (job_->has("verify"))
      job_->report().judge("checksums", "how many differ from the host's", static_cast<double>(wrong_), 0);
    if (job_->has("output")) job_->save({NpyArray::of({checksums_.size()}, checksums_)});
    if (sample_.bytes.empty()) return;
    std::vector<cl_uint> found;
    const Pipeline pipeline = pipeline_of(sample_, found);
    job_->explain(pipeline);
    job_->profile(pipeline, {.work = static_cast<double>(sample_.bytes.size()),
                             .unit = gigabytes_per_second,
                             .reference = polynomial_ == CLFFT_CRC_ZLIB ? "zlib on one thread" : "a loop on the host",
                             .run_reference = [&] {
                               for (std::size_t page = 0; page < found.size(); ++page)
                                 found[page] = on_host(sample_[page]);
                             }});
  }

 private:
  static constexpr std::size_t chunk_bytes = 16 * mebibyte;

  [[nodiscard]] bool wants_sample() const { return job_->has("profile") || job_->has("explain"); }

  [[nodiscard]] clfftCrc descriptor(std::size_t batch, std::size_t bytes, cl_bool continued) const {
    return {sizeof(clfftCrc), polynomial_, continued, bytes, batch, 0};
  }

  [[nodiscard]] Pipeline pipeline_of(const Pages& pages, std::vector<cl_uint>& found) const {
    Pipeline pipeline(job_->session());
    pipeline.add(clfftCreateCrcPlan, descriptor(pages.count, pages.page_bytes(), CL_FALSE),
                 {pipeline.input(pages.bytes), pipeline.output(found, pages.count)});
    return pipeline;
  }

  [[nodiscard]] std::uint32_t on_host(std::span<const std::byte> bytes, std::uint32_t before = 0) const {
    if (polynomial_ != CLFFT_CRC_ZLIB) return crc_on_host(polynomial_, bytes, before);
    return static_cast<std::uint32_t>(crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
  }

  void record(const std::string& name, std::size_t bytes, std::uint32_t found, std::uint32_t expected) {
    const std::string digits = fmt::format("{:08x}", found);
    // A name must not pass for a line of its own.
    const bool breaks = name.find_first_of("\r\n") != std::string::npos;
    lines_.push_back(digits + "  " + (breaks ? fmt::format("{:?}", name) : name));
    if (job_->has("json")) records_.push_back({{"name", name}, {"bytes", bytes}, {"crc", digits}});
    checksums_.push_back(found);
    if (found != expected) ++wrong_;
  }

  Job* job_;
  std::uint32_t polynomial_;
  std::vector<std::byte> chunk_;
  Buffers buffers_;
  Pages sample_;  // the most that the device was given at once
  std::vector<std::string> lines_;
  Json records_ = Json::array();
  std::vector<std::uint32_t> checksums_;
  std::size_t wrong_ = 0;
};

void run_crc(Job& job) {
  using Paths = std::vector<std::string>;
  for (const char* flag : {"single", "double"})
    if (job.has(flag)) throw Error("--{} does not go with crc, which has no precision", flag);
  const Paths paths = job.has("file") ? job.flags()["file"].as<Paths>() : Paths{};
  if (paths.empty() != job.has("size")) throw Error("give either one or more files, or --size N for generated bytes");
  if (job.has("size") && job.has("pages")) throw Error("--pages says how files are read, and does not go with --size");
  if (job.has("output")) require_storable(text_of(job.flags(), "output"), {'u', sizeof(cl_uint)}, {paths.size()});

  Checksums checksums(job);
  if (job.has("size")) {
    job.session().require_room(positive_count(job.flags(), "size"));
    checksums.add_pages("generated", random_pages(1, count_of(job.flags(), "size")), false);
    checksums.print();
  }
  // As with other checksum programs, one bad file does not cost the rest their lines.
  Paths failures;
  for (const std::string& path : paths) {
    try {
      if (job.has("pages"))
        checksums.add_pages(path, with_progress("Reading", [&] { return read_pages(path); }), true);
      else
        checksums.add_file(path);
    } catch (const Error& failure) {
      failures.emplace_back(failure.what());
    }
    checksums.print();
  }
  if (!failures.empty()) throw Error("{}", fmt::join(failures, "\n"));
  checksums.conclude();
}

const Registered<Command> crc_command({
    .name = "crc",
    .arguments = "FILE... [--castagnoli] [--pages]",
    .summary = "Prints the CRC-32 of each file",
    .add_options =
        [](po::options_description_easy_init& add) {
          add("castagnoli", "compute CRC-32C in place of zlib's CRC-32");
          add("pages", "read the classic text of pages, and print a checksum for each page");
        },
    .run = run_crc,
    .file = "any file, or - for standard input",
    .output = "write the checksums as numbers: .npy, .csv, .tsv or .txt",
    .size = "generate N bytes in place of the files",
    .is_exact = true,
    .place = 130,
});

}  // namespace
}  // namespace clfft::client::dwarfs

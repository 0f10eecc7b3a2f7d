// clFFT-bench: times this library against its peers, and checks every result.
#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <sstream>

#include "bench/comparison.hpp"
#include "bench/device_limits.hpp"
#include "bench/peers.hpp"
#include "bench/summary.hpp"
#include "bench/table.hpp"
#include "command_line/program.hpp"
#include "system/error.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"
#include "system/sizes.hpp"

namespace clfft::client::bench {
namespace {

constexpr int json_format = 1;

Words words_of(const Flags& flags, const std::string& name) {
  return flags.contains(name) ? flags[name].as<Words>() : Words{};
}

// A list may be given by repeating its flag, or with commas.
Words list_of(const Flags& flags, const std::string& name) {
  Words items;
  for (const std::string& word : words_of(flags, name)) {
    std::istringstream stream(boost::to_lower_copy(word));
    for (std::string item; std::getline(stream >> std::ws, item, ',');) {
      if (std::ranges::count(items, item) == 0) items.push_back(item);
    }
  }
  return items;
}

std::size_t positive(const Flags& flags, const std::string& name, std::size_t fallback) {
  if (!given(flags, name)) return fallback;
  if (count_of(flags, name) == 0) throw Error("--{} must be at least 1", name);
  return count_of(flags, name);
}

std::vector<Shape> chosen_shapes(const Flags& flags, const Device& device) {
  std::vector<Shape> shapes;
  Words groups = list_of(flags, "group");
  const auto is_given = [&](const char* name) { return given(flags, name); };
  const bool other_work =
      std::ranges::any_of(std::array{"features", "device-limits", "operators", "pipelines"}, is_given);
  if (std::ranges::none_of(std::array{"group", "shape", "sweep"}, is_given) && (is_given("forms") || !other_work))
    groups = {"all"};
  for (const std::string& group : groups) std::ranges::move(shapes_of_group(group), std::back_inserter(shapes));
  if (!device.has_double() && std::erase_if(shapes, [](const Shape& shape) { return shape.problem.is_double; }) > 0)
    fmt::print(stderr, "Leaving out the f64 shapes, since {} has no double precision\n", device.name());
  for (const std::string& name : words_of(flags, "shape")) {
    shapes.push_back(shape_named("named", name));
    if (shapes.back().problem.is_double) device.require_double();
  }
  std::ranges::move(sweep_shapes(positive(flags, "sweep", 0), count_of(flags, "seed")), std::back_inserter(shapes));
  return shapes;
}

Operations chosen_operations(const Flags& flags, const Defaults& defaults) {
  Operations operations;
  for (const std::string flag : {"operators", "pipelines"}) {
    Words names = list_of(flags, flag);
    if (given(flags, flag) && names.empty()) names = {"all"};
    for (const std::string& name : names)
      std::ranges::move(operations_named(name, defaults, flag == "pipelines"), std::back_inserter(operations));
  }
  return operations;
}

// Those for the operations, or if there are none, those for transforms.
std::vector<Library> chosen_libraries(const Flags& flags, const Device& device, const Operations& operations) {
  const bool cpu = device.is(CL_DEVICE_TYPE_CPU);
  Settings settings{.platform = device.platform,
                    .device = device.index,
                    .threads = cpu ? device.handle.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() : host_threads(),
                    .cuda = given(flags, "cuda"),
                    .tune = given(flags, "tune"),
                    .explain = given(flags, "explain"),
                    .wisdom = text_of(flags, "wisdom"),
                    .library_path = {}};
  std::vector<Library> libraries;
  const auto add = [&](const std::string& name, const std::string& worker, bool optional) {
    const auto program = worker_program(worker);
    if (program) libraries.push_back({name, *program, settings, optional});
    if (!program && !optional) throw Error("{} needs the program clFFT-bench-{}, which was not built", name, worker);
  };
  add(ours, "own", false);
  add(floor_copy, "copy", false);

  Words wanted = list_of(flags, "peers");
  Words known;
  for (const Peer& peer : known_peers) {
    const std::string name = peer.name;
    const std::string worker = known.emplace_back(boost::to_lower_copy(name));
    const bool chosen = given(flags, "peers") ? std::erase(wanted, worker) != 0 : peer.runs_on_host() == cpu;
    const bool needed = operations.empty()
                            ? peer.has_transforms
                            : std::ranges::any_of(operations, [&](const auto& each) { return offers(name, *each); });
    if (chosen && needed) add(name, worker, !given(flags, "peers"));
  }
  std::erase(wanted, "none");
  if (!wanted.empty())
    throw Error("there is no peer '{}'; the peers are {} and none", wanted[0], fmt::join(known, ", "));
  if (!operations.empty()) return libraries;

  const Words paths = words_of(flags, "clfft");
  for (std::size_t i = 0; i < paths.size(); ++i) {
    settings.library_path = std::filesystem::absolute(paths[i]).string();
    add(i == 0 ? "other" : fmt::format("other{}", i + 1), "other", false);
  }
  return libraries;
}

Rules chosen_rules(const Flags& flags, const Device& device, const std::vector<Library>& libraries) {
  const auto on_host = [&](const Peer& peer) {
    return peer.runs_on_host() && std::ranges::count(libraries, peer.name, &Library::name) != 0;
  };
  const bool host = device.is(CL_DEVICE_TYPE_CPU) || std::ranges::any_of(known_peers, on_host);
  constexpr std::size_t most_jobs = 16;
  if (positive(flags, "jobs", 1) > most_jobs) throw Error("--jobs is at most {}", most_jobs);
  return {.host_is_timed = host,
          .bakes_are_timed = given(flags, "tune"),
          .jobs = positive(flags, "jobs", 1),
          .rounds = positive(flags, "rounds", 7),
          .patience_seconds = positive(flags, "timeout", host || given(flags, "tune") ? 1800 : 60)};
}

// The JSON file, rewritten as results come in so that an interrupted run keeps them.
struct Record {
  std::string path;
  Json content;

  void save() const {
    if (!path.empty()) write_atomically(path, {content.dump(1, ' ', false, Json::error_handler_t::replace), "\n"});
  }
};

bool ours_are_right(const std::vector<Comparison>& comparisons) {
  return std::ranges::all_of(comparisons, [](const Comparison& comparison) {
    return std::ranges::all_of(comparison.entries,
                               [](const Entry& entry) { return entry.library != ours || entry.result.ok(); });
  });
}

bool run_shapes(WorkerPool& pool, std::vector<Comparison> comparisons, Table table, Record& record) {
  for (const char* form : form_labels) {
    const auto has_form = [&](const Comparison& comparison) {
      return std::ranges::count(comparison.entries, form, &Entry::label) != 0;
    };
    if (std::ranges::any_of(comparisons, has_form)) table.forms.emplace_back(form);
  }
  table.make_room_for(comparisons);
  table.print_heading();
  pool.run(comparisons, [&](std::span<const Comparison> done) {
    table.print_row(done.back(), done.size(), comparisons.size());
    record.content["shapes"].push_back(comparison_json(done.back()));
    record.content["summary"] = summary_json(done, table.peers);
    record.save();
  });
  table.print_summary(record.content["summary"]);
  return ours_are_right(comparisons);
}

bool run_features(WorkerPool& pool, std::vector<Comparison> comparisons, const Table& table, Record& record) {
  fmt::print("\nFeatures, and their speed over what they are compared with\n");
  pool.run(comparisons, [&](std::span<const Comparison> done) {
    table.print_feature(done.back());
    record.content["features"].push_back(comparison_json(done.back()));
    record.save();
  });
  return ours_are_right(comparisons);
}

Table introduce(const WorkerPool& pool, const Flags& flags, Record& record) {
  for (const Library& library : pool.libraries()) {
    const Json item{{"name", library.name}, {"version", library.version}};
    if (std::ranges::count(record.content["libraries"], item) != 0) continue;
    fmt::print("{}: {}\n", library.name, library.version);
    record.content["libraries"].push_back(item);
  }
  return {.peers = peer_names(pool.libraries()), .forms = {}, .explain = given(flags, "explain")};
}

bool run_operations(const Flags& flags, const Device& device, const Operations& operations, Record& record) {
  const std::vector<Library> libraries = chosen_libraries(flags, device, operations);
  WorkerPool pool(libraries, chosen_rules(flags, device, libraries));
  const Table table = introduce(pool, flags, record);
  std::vector<Comparison> comparisons(operations.size());
  std::ranges::transform(operations, comparisons.begin(),
                         [&](const auto& operation) { return operation_comparison(*operation, table.peers); });
  fmt::print("\n");
  pool.run(comparisons, [&](std::span<const Comparison> done) {
    table.print_operation(done.back());
    record.content["operators"].push_back(operation_json(done.back()));
    record.save();
  });
  return ours_are_right(comparisons);
}

bool run_comparisons(const Flags& flags, const Device& device, const std::vector<Shape>& shapes, std::size_t bytes,
                     Record& record) {
  const std::vector<Library> libraries = chosen_libraries(flags, device, {});
  WorkerPool pool(libraries, chosen_rules(flags, device, libraries));
  const Table table = introduce(pool, flags, record);
  std::vector<Comparison> comparisons(shapes.size());
  std::ranges::transform(shapes, comparisons.begin(), [&](const Shape& shape) {
    return shape_comparison(shape, bytes, table.peers, given(flags, "forms"));
  });
  const bool shapes_right = shapes.empty() || run_shapes(pool, std::move(comparisons), table, record);
  const bool features_right =
      !given(flags, "features") || run_features(pool, feature_comparisons(bytes, table.peers), table, record);
  return shapes_right && features_right;
}

bool run(const Flags& flags, const Device& device) {
  if (given(flags, "cuda") && given(flags, "device-limits"))
    throw Error("--device-limits measures OpenCL, and does not go with --cuda");
  const std::vector<Shape> shapes = chosen_shapes(flags, device);
  const std::size_t mebibytes = positive(flags, "mebibytes", device.is(CL_DEVICE_TYPE_CPU) ? 32 : 512);
  const std::size_t bytes = checked_product(mebibytes, mebibyte);
  const Operations operations = chosen_operations(flags, {device.is(CL_DEVICE_TYPE_CPU), bytes});
  if (std::ranges::any_of(operations, &Operation::is_double)) device.require_double();
  const std::size_t rounds = positive(flags, "rounds", 7);
  if (given(flags, "json")) require_writable_as(text_of(flags, "json"), {".json", ".txt"});
  Record record{text_of(flags, "json"),
                {{"format", json_format},
                 {"device", device.name()},
                 {"driver", device.handle.getInfo<CL_DRIVER_VERSION>()},
                 {"mebibytes", mebibytes},
                 {"rounds", rounds},
                 {"tuned", given(flags, "tune")},
                 {"cuda", given(flags, "cuda")}}};
  fmt::print("Device: {}\nEach batch fills {} MiB; each time is the median of {} rounds.\n", device.summary(),
             mebibytes, rounds);

  const bool no_comparisons = shapes.empty() && !given(flags, "features");
  const bool right = no_comparisons || run_comparisons(flags, device, shapes, bytes, record);
  const bool operations_right = operations.empty() || run_operations(flags, device, operations, record);
  if (given(flags, "device-limits")) record.content["device_limits"] = measure_device_limits(device, bytes, rounds);
  record.save();
  return right && operations_right;
}

std::string usual_peers(Usual usual) {
  Words names;
  for (const Peer& peer : known_peers) {
    if (peer.usual == usual) names.emplace_back(peer.name);
  }
  return boost::to_lower_copy(fmt::format("{}", fmt::join(names, ", ")));
}

Program describe() {
  Program program{
      .usage =
          "Usage: clFFT-bench [options] [SHAPE...]\n"
          "Times clFFT against other libraries on the benchmark set, or on shapes like c2c:f32:1024 and r2c:f64:64x32",
      .options = po::options_description("Benchmark", help_columns),
      .positional = {},
      .run = run,
      .runs_after_version = false};
  auto add = program.options.add_options();
  add("shape", po::value<Words>()->value_name("SHAPE"),
      "c2c, r2c or c2r : f32 or f64 : lengths, fastest first; then perhaps @N,inplace,columns or some of them");
  add("group", po::value<Words>()->value_name("LIST"),
      "pow2, large, smooth, prime, real, multi, all (of those), or applications");
  add("sweep", count_value(), "time N random lengths up to 2^20");
  add("seed", count_value(1), "the seed of the sweep");
  add("forms", "also time our backward, real backward, in-place and planar forms");
  add("features", "time callbacks, half storage and convolution");
  add("operators", po::value<Words>()->multitoken()->zero_tokens()->value_name("[LIST]"), operators_help().c_str());
  add("pipelines", po::value<Words>()->multitoken()->zero_tokens()->value_name("[LIST]"), pipelines_help().c_str());
  add("device-limits", "measure the device's bandwidths and latencies");
  add("peers", po::value<Words>()->value_name("LIST"),
      fmt::format("{} (the default on a CPU device), {} (on any other), or none", usual_peers(Usual::on_cpu),
                  usual_peers(Usual::on_others))
          .c_str());
  add("clfft", po::value<Words>()->value_name("PATH"), "another libclFFT as a peer; may be repeated");
  add("mebibytes", count_value(), "the input of each batch (default: 32 on a CPU device, otherwise 512)");
  add("rounds", count_value(), "timed rounds, of which the median counts (default: 7)");
  add("tune", "let clFFT choose its plans by measuring");
  add("wisdom", po::value<std::string>()->value_name("FILE"), "keep FFTW's plans here between runs");
  add("jobs", count_value(), "on a GPU, bake N shapes at once, in N times the memory (default: 1)");
  add("timeout", count_value(), "seconds after which a library counts as hung (default: 60 on a GPU, else 1800)");
  add("explain", "print each of our plans and the time of its passes");
  add("json", po::value<std::string>()->value_name("FILE"), "also write the results here");
  program.positional.add("shape", -1);
  return program;
}

}  // namespace
}  // namespace clfft::client::bench

int main(int argc, char** argv) { return clfft::client::run_program(argc, argv, clfft::client::bench::describe); }

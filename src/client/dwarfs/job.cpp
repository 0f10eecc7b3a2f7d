#include "dwarfs/job.hpp"

#include <algorithm>
#include <filesystem>

#include "command_line/table_flags.hpp"
#include "system/error.hpp"
#include "system/path.hpp"
#include "system/timing.hpp"

namespace clfft::client::dwarfs {
namespace {

std::string time_line(const std::string& label, double seconds) {
  return fmt::format("{:<32}{:>12.3f} ms", label + ':', seconds * 1e3);
}

std::string type_name(NpyType type) {
  if (type.kind == 'f' && type.bytes >= sizeof(float)) {
    return type.bytes == sizeof(float) ? "single precision" : "double precision";
  }
  return fmt::format("{}-byte elements", type.bytes);
}

}  // namespace

std::size_t positive_count(const Flags& flags, const std::string& name) {
  if (count_of(flags, name) == 0) throw Error("--{} must be at least 1", name);
  return count_of(flags, name);
}

Job::Job(const std::string& command, const Flags& flags, const Device& device, bool result_alone)
    : flags_(&flags),
      setup_(given(flags, "dumpKernels")),
      session_(device),
      report_(given(flags, "json"), result_alone) {
  if (has("single") && has("double")) throw Error("--single does not go with --double");
  report_.say("Device: " + device.summary(), {{"command", command}, {"device", device.name()}});
}

void Job::require_distinct(const std::string& flag, const std::string& other) const {
  const auto place = [&](const std::string& name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(Path(text_of(flags(), name))));
  };
  if (has(flag) && has(other) && place(flag) == place(other))
    throw Error("--{} and --{} name the same file", flag, other);
}

std::vector<std::string> Job::files(const std::vector<std::string>& names) const {
  auto paths = has("file") ? flags()["file"].as<std::vector<std::string>>() : std::vector<std::string>{};
  if (has("size") && !paths.empty()) throw Error("--size generates a problem, and does not go with {}", paths[0]);
  if (!has("size") && paths.size() != names.size()) {
    throw Error("give the file{} {}, or --size N for a generated problem; {} given", names.size() > 1 ? "s" : "",
                fmt::join(names, " and "),
                paths.size() == 1 ? "1 file was" : fmt::format("{} files were", paths.size()));
  }
  return paths;
}

std::vector<Matrix> Job::inputs(const std::vector<std::string>& names, Purpose purpose,
                                const std::function<Matrix(std::size_t, std::size_t)>& generate) {
  const std::vector<std::string> paths = files(names);
  std::vector<Matrix> matrices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (has("size")) {
      const std::size_t order = positive_count(flags(), "size");
      session_.require_room(
          checked_product(checked_product(order, order), has("double") ? sizeof(double) : sizeof(float)));
      matrices.emplace_back(generate(order, i)).name = "the generated " + names[i];
    } else {
      matrices.push_back(read(paths[i], purpose));
    }
  }
  return matrices;
}

Matrix Job::read(const std::string& path, Purpose purpose) {
  Matrix matrix = with_progress("Reading", [&] {
    return read_matrix(path, purpose, session_.device.most_input_bytes(), table_options(flags(), path));
  });
  for (const std::string& note : matrix.notes) report_.warn(note);
  return matrix;
}

void Job::announce(const std::string& what, NpyType type, const std::vector<std::size_t>& result_shape) {
  if (has("output")) require_storable(text_of(flags(), "output"), type, result_shape);
  report_.say(fmt::format("{}, in {}", what, type_name(type)),
              {{"shape", result_shape}, {"type", fmt::format("{}{}", type.kind, type.bytes)}});
}

void Job::explain(const Pipeline& pipeline) {
  if (!has("explain")) return;
  std::vector<std::string> descriptions;
  for (const OperatorPlan& plan : pipeline.plans()) descriptions.push_back(plan.description());
  const std::string text = fmt::format("{}", fmt::join(descriptions, "\n"));
  report_.say(text, {{"description", text}});
}

void Job::save(const Matrix& result, const std::string& flag) {
  const std::string path = text_of(flags(), flag);
  if (!has(flag)) {
    if (flag == "output" && !has("size")) report_.say("The result is not saved; -o FILE saves it.", Json::object());
  } else if (!report_.passed()) {
    report_.warn(fmt::format("a check failed, so {} was not written", path));
  } else {
    const std::string loss = with_progress("Writing", [&] { return write_matrix(path, result); });
    if (!loss.empty()) report_.warn(loss);
    report_.say(fmt::format("Wrote {} ({})", path, result.dimensions()), {{flag, path}});
  }
}

void Job::profile(const Pipeline& pipeline, const Yardstick& yardstick) {
  if (!has("profile")) return;
  const std::size_t runs = std::max<std::size_t>(1, count_of(flags(), "profile"));
  const Timing timing = pipeline.time(runs);
  const auto time_reference = [&] {
    yardstick.restore();
    return seconds_of(yardstick.run_reference);
  };
  // The first run warms up. A slow reference is not repeated for longer than a user would wait.
  const double reference = with_progress("Timing the reference", [&] {
    constexpr double patience_seconds = 2;
    const double first = time_reference();
    double sum = 0;
    std::size_t count = 0;
    for (; count < runs && first + sum < patience_seconds; ++count) sum += time_reference();
    return count == 0 ? first : sum / static_cast<double>(count);
  });

  const double rate = yardstick.work / timing.on_device / 1e9;
  Json facts{{"runs", runs},
             {"host_to_device_seconds", timing.to_device},
             {"seconds", timing.on_device},
             {"device_to_host_seconds", timing.to_host},
             {"reference", yardstick.reference},
             {"reference_seconds", reference}};
  if (yardstick.work > 0) facts[yardstick.unit.json_key] = rate;
  std::vector<std::string> lines{fmt::format("Mean of {} runs", runs), time_line("Host to device", timing.to_device)};
  for (const auto& [name, seconds] : timing.kernels) {
    lines.push_back(time_line("  Kernel " + name, seconds));
    facts["kernels"].push_back({{"name", name}, {"seconds", seconds}});
  }
  lines.insert(lines.end(),
               {time_line("On the device", timing.on_device) +
                    (yardstick.work > 0 ? fmt::format(", {:.4g} {}", rate, yardstick.unit.symbol) : ""),
                time_line("Device to host", timing.to_host),
                fmt::format("{}, by {}; the device is {:.3g} times as fast", time_line("Reference", reference),
                            yardstick.reference, reference / timing.on_device)});
  report_.say(fmt::format("{}", fmt::join(lines, "\n")), {{"timing", facts}});
}

}  // namespace clfft::client::dwarfs

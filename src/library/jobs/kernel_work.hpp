#pragma once

#include <string>
#include <variant>
#include <vector>

#include "jobs/job.hpp"

namespace clfft::jobs {

// One launch of a kernel of the caller's.
struct Launch {
  struct NextArray {};
  using Value = std::vector<std::byte>;
  using Parameter = std::variant<NextArray, Value, cl::LocalSpaceArg>;

  std::string source, name;
  std::vector<std::size_t> global, local;  // the second is empty where the driver chooses
  std::vector<Parameter> parameters;
};

[[nodiscard]] std::unique_ptr<Work> kernel_work(Launch launch);

}  // namespace clfft::jobs

// libFuzzer's entry points. CLFFT_FUZZ_TARGET names the target, whose seeds go to the folder "corpus". Without it the
// program lists the targets.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include "targets.hpp"

namespace {

clfft::fuzz::Target chosen;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::vector<clfft::fuzz::Target> targets = clfft::fuzz::targets();
  const char* const name = std::getenv("CLFFT_FUZZ_TARGET");
  const auto found = std::ranges::find(targets, name ? name : "", &clfft::fuzz::Target::name);
  if (found == targets.end()) {
    for (const auto& target : targets) std::cout << target.name << '\n';
    std::exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  chosen = *found;
  int number = 0;
  for (const std::string& seed : chosen.seeds()) {
    chosen.read(seed);  // A refusal ends the run, which would otherwise never get past the parser's first check.
    std::ofstream("corpus/seed-" + std::to_string(number++), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    chosen.read({data, data + size});
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}

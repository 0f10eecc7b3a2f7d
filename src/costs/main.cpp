#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "commands.hpp"

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 3 && words[0] == "measure") {
    clfft::costs::measure(words[1], words[2]);
  } else if (words.size() == 2 && words[0] == "estimate") {
    clfft::costs::estimate(words[1]);
  } else {
    std::cerr << "Usage: clFFT-costs measure DEVICE LOCK | estimate FILE. See scripts/fit-costs.\n";
    return 2;
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "clFFT-costs: " << error.what() << '\n';
  return 1;
}

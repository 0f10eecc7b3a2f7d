#include <stdexcept>

#include "support/device.hpp"

clfft::test::Machine& clfft::test::machine() {
  throw std::logic_error("this test needs a device, and must be filtered out");
}

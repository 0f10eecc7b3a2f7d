#pragma once

#include <clFFT.h>

#include <functional>

#include "fft/recipe.hpp"
#include "runtime/device_info.hpp"

namespace clfft::test {

// Makes the plan follow the first of the planner's recipes for that device which `accepts`, as if it had won a
// measurement. That function may also change the recipe. Throws if it accepts none.
void choose_recipe(clfftPlanHandle plan, const runtime::DeviceInfo& device,
                   const std::function<bool(fft::Recipe&)>& accepts);

}  // namespace clfft::test

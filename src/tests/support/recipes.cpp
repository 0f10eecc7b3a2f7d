#include "support/recipes.hpp"

#include <stdexcept>

#include "api/fft_plan.hpp"
#include "fft/planner/planner.hpp"
#include "fft/tuning.hpp"
#include "support/plan.hpp"

namespace clfft::test {

void choose_recipe(clfftPlanHandle plan, const runtime::DeviceInfo& device,
                   const std::function<bool(fft::Recipe&)>& accepts) {
  fft::Problem problem;
  require(
      api::with_object<api::FftPlan>(plan, [&](const api::FftPlan& self) { problem = normalised(self.problem()); }));
  // Callbacks would rule out the recipes with more launches than the best one.
  for (fft::Option& option : options(without_callbacks(problem), device, problem.batch_axes.back().length))
    if (accepts(option.recipes.front())) return remember(option.recipes.front(), problem, device);
  throw std::runtime_error("the planner offers no such recipe");
}

}  // namespace clfft::test

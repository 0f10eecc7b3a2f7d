#include "support/sample_plans.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/sample_plans/parts.hpp"

namespace clfft::test {
namespace {

std::vector<SamplePlan> gathered(SamplePlans::Make SamplePlans::* list) {
  std::vector<SamplePlan> plans;
  for (const SamplePlans& kind : Registered<SamplePlans>::all()) {
    if (kind.*list) std::ranges::move((kind.*list)(), std::back_inserter(plans));
  }
  return plans;
}

double float_distance(const Contents& actual, const Contents& expected) {
  double difference = 0, norm = 0;
  for (std::size_t at = 0; at < expected.bytes.size(); at += sizeof(float)) {
    float a = 0, b = 0;
    std::memcpy(&a, &actual.bytes.at(at), sizeof a);
    std::memcpy(&b, &expected.bytes[at], sizeof b);
    difference += std::pow(a - b, 2);
    norm += std::pow(b, 2);
  }
  return std::sqrt(difference / norm);
}

}  // namespace

std::vector<cl::Buffer> SamplePlan::uploaded() const {
  static_cast<void>(constant_floats());  // now, and not while a test watches the calls
  std::vector<cl::Buffer> buffers;
  buffers.reserve(arrays.size());
  for (const Contents& array : arrays) buffers.push_back(upload(array.bytes));
  return buffers;
}

Arrays SamplePlan::downloaded(const std::vector<cl::Buffer>& buffers) const {
  Arrays result = arrays;
  for (std::size_t i = 0; i < result.size(); ++i) result[i].bytes = download<std::byte>(buffers[i]);
  return result;
}

clfftStatus SamplePlan::enqueue(clfftPlanHandle plan, const std::vector<cl::Buffer>& buffers,
                                const cl::CommandQueue& queue, cl_event* done) const {
  std::vector<clfftBuffer> places;
  places.reserve(buffers.size());
  for (const cl::Buffer& buffer : buffers) places.push_back({buffer(), 0});
  if (is_transform) {
    const clfftOperands operands{sizeof operands, CLFFT_FORWARD, {places.front(), {}}, {}, {}, 0, {}};
    return clfftEnqueueOperands(plan, queue(), &operands, 0, nullptr, done);
  }
  const clfftArguments arguments{sizeof arguments, static_cast<cl_uint>(places.size()), places.data(), {}, 1, 0, 0, 0};
  return clfftEnqueueOperator(plan, queue(), &arguments, 0, nullptr, done);
}

Arrays SamplePlan::outcome(Pose pose) const {
  const std::vector<cl::Buffer> buffers = uploaded();
  clfftPlanHandle plan = 0;
  require(create(&plan));
  assume(plan, pose);
  require(set_up(plan));
  require(enqueue(plan, buffers));
  require(clfftDestroyPlan(&plan));
  return downloaded(buffers);
}

std::vector<SamplePlan> sample_plans() { return gathered(&SamplePlans::usual); }
std::vector<SamplePlan> rarer_sample_plans() { return gathered(&SamplePlans::rarer); }

SamplePlan sample_plan(const std::string& name) {
  const std::vector<SamplePlan> plans = sample_plans();
  return plans.at(static_cast<std::size_t>(std::ranges::find(plans, name, &SamplePlan::name) - plans.begin()));
}

testing::AssertionResult agree(const Arrays& actual, const Arrays& expected) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (actual.at(i).bytes == expected[i].bytes) continue;
    if (!expected[i].holds_floats) return testing::AssertionFailure() << "array " << i << " differs";
    if (const double distance = float_distance(actual[i], expected[i]); !(distance < 2e-6))
      return testing::AssertionFailure() << "array " << i << " is off by " << distance;
  }
  return testing::AssertionSuccess();
}

}  // namespace clfft::test

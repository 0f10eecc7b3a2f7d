// Seeded sequences of calls with arguments drawn at random. A pointer is NULL or points to enough memory, which is all
// that C lets a library ask for.

#include <any>
#include <deque>
#include <limits>

#include "ops/harness.hpp"
#include "support/samples.hpp"
#include "support/spy.hpp"

namespace clfft::test {
namespace {

constexpr std::size_t ample = 64;  // elements behind a pointer; the counts that go with one are far less

// Converts to a random value of any type of the interface.
class Wildcard {
 public:
  explicit Wildcard(int seed) : dice_(seed) {}

  template <class T>
  operator T() {  // NOLINT(google-explicit-constructor)
    return draw(std::type_identity<T>());
  }

  [[nodiscard]] bool rarely() { return dice_.between(0, 24) == 0; }
  [[nodiscard]] cl_uint few() { return static_cast<cl_uint>(rarely() ? 0 : dice_.between(1, 4)); }

  template <class T>
  [[nodiscard]] T among(const std::vector<T>& choices) {
    return choices.at(dice_.between(0, std::ssize(choices) - 1));
  }

  // Valid until forget().
  template <class T>
  [[nodiscard]] T* kept(std::vector<T> values) {
    return rarely() ? nullptr : std::any_cast<std::vector<T>&>(kept_.emplace_back(std::move(values))).data();
  }
  void forget() { kept_.clear(); }

  // The first field is the size.
  template <class Descriptor>
  [[nodiscard]] Descriptor* described(Descriptor descriptor) {
    descriptor.size = rarely() ? few() : sizeof descriptor;
    return kept(std::vector{descriptor});
  }

  [[nodiscard]] cl_ulong* offsets() {
    std::vector<cl_ulong> rising(ample);
    for (std::size_t i = 1; i < ample; ++i) rising[i] = rarely() ? 0 : rising[i - 1] + few();
    return kept(std::move(rising));
  }

 private:
  template <class T>
  using Tag = std::type_identity<T>;

  template <class T>
  T draw(Tag<T>) {
    if constexpr (std::is_pointer_v<T>) {
      std::vector<std::remove_const_t<std::remove_pointer_t<T>>> values(ample);
      for (auto& value : values) value = draw(Tag<std::decay_t<decltype(value)>>());
      return kept(std::move(values));
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(rarely() ? dice_.between(-2, 9) : dice_.between(1, 2));
    } else if constexpr (std::is_floating_point_v<T>) {
      return rarely() ? among<T>({0, -1, std::numeric_limits<T>::infinity(), std::numeric_limits<T>::quiet_NaN()}) : 1;
    } else if constexpr (sizeof(T) == sizeof(cl_ulong)) {
      return rarely() ? among<T>({T{1} << 59U, T{1} << 63U, ~T{}}) : few();
    } else {
      return static_cast<T>(rarely() ? dice_.between(0, 9) : dice_.between(0, 2));
    }
  }

  cl_context draw(Tag<cl_context>) { return rarely() ? nullptr : machine().context(); }
  cl_command_queue draw(Tag<cl_command_queue>) { return rarely() ? nullptr : machine().queue(); }
  cl_mem draw(Tag<cl_mem>) { return rarely() ? nullptr : among(buffers_)(); }
  clfftBuffer draw(Tag<clfftBuffer>) { return {*this, rarely() ? draw(Tag<cl_ulong>()) : 0}; }
  clfftPitch draw(Tag<clfftPitch>) { return rarely() ? clfftPitch{*this, *this} : clfftPitch{}; }
  clfftAxis draw(Tag<clfftAxis>) { return {*this, *this, *this}; }
  clfftScoring draw(Tag<clfftScoring>) { return {*this, few(), *this, *this, *this}; }
  clfftLayout draw(Tag<clfftLayout>) { return static_cast<clfftLayout>(dice_.between(0, 6)); }
  clfftCallbackType draw(Tag<clfftCallbackType>) { return static_cast<clfftCallbackType>(dice_.between(0, 2)); }

  Dice dice_;
  std::deque<std::any> kept_;
  std::vector<cl::Buffer> buffers_{zeros(24), zeros(1 << 16), zeros(1 << 16), upload(std::vector<cl_int>(1 << 14, -7))};
};

class RandomCaller {
 public:
  explicit RandomCaller(int seed) : any_(seed) {
    add_transform_calls();
    add_extension_calls();
    add_operator_calls();
    add_running_calls();
  }

  [[nodiscard]] clfftStatus call() {
    any_.forget();
    return any_.among(calls_)();
  }

 private:
  // Mostly one of the latest.
  clfftPlanHandle plan() {
    return any_.rarely() ? any_.among(plans_) : plans_[plans_.size() - std::max(any_.few(), 1U)];
  }
  clfftPlanHandle* new_plan() { return any_.rarely() ? nullptr : &plans_.emplace_back(); }

  // They touch no memory, since the library does not check a buffer that a callback stands for.
  const char* snippet() {
    return any_.among<const char*>({nullptr, "#", "float2 f(global void* p, uint i, global void* u) { return 0; }",
                                    "void f(global void* p, uint i, global void* u, float2 x) {}"});
  }

  template <class... Parameters>
  void add_on_plan(clfftStatus (*function)(clfftPlanHandle, Parameters...)) {
    calls_.emplace_back([=, this] { return function(plan(), any_.operator Parameters()...); });
  }

  template <class Create, class Describe>
  void add_operator(Create create, Describe describe) {
    calls_.emplace_back([=, this] { return create(new_plan(), any_, any_.described(describe(any_))); });
  }

  void add_transform_calls() {
    std::apply(
        [&](auto... functions) { (add_on_plan(functions), ...); },
        std::make_tuple(clfftGetTmpBufSize, clfftGetPlanContext, clfftGetPlanDim, clfftSetPlanDim, clfftGetPlanLength,
                        clfftSetPlanLength, clfftGetPlanBatchSize, clfftSetPlanBatchSize, clfftGetLayout,
                        clfftSetLayout, clfftGetPlanInStride, clfftSetPlanInStride, clfftGetPlanOutStride,
                        clfftSetPlanOutStride, clfftGetPlanDistance, clfftSetPlanDistance, clfftGetResultLocation,
                        clfftSetResultLocation, clfftGetPlanTransposeResult, clfftSetPlanTransposeResult,
                        clfftGetPlanPrecision, clfftSetPlanPrecision, clfftGetPlanScale, clfftSetPlanScale,
                        clfftGetPlanPassCount, clfftSetPlanScaleDouble, clfftGetPlanScaleDouble, clfftSetPlanStorage,
                        clfftSetPlanWindow, clfftSetPlanTrigKinds, clfftGetPlanStepCount));
    calls_.insert(calls_.end(), 4, [this] { return clfftCreateDefaultPlan(new_plan(), any_, any_, any_); });
    calls_.emplace_back([this] {
      const clfftPlanHandle source = plan();
      return clfftCopyPlan(new_plan(), any_, source);
    });
    calls_.emplace_back([this] { return clfftDestroyPlan(any_.kept(std::vector{plan()})); });
    calls_.emplace_back([this] { return clfftSetPlanCallback(plan(), "f", snippet(), any_, any_, any_, any_); });
    calls_.emplace_back([this] { return clfftGetVersion(any_, any_, any_); });
    calls_.emplace_back(
        [this] { return any_.rarely() ? clfftTeardown() : clfftGetPlanDescription(plan(), any_.few(), any_, any_); });
  }

  void add_extension_calls() {
    calls_.emplace_back([this] { return clfftCreatePlanFromAxes(new_plan(), any_, any_, any_, any_, any_); });
    calls_.emplace_back([this] { return clfftGetPlanPassName(plan(), any_, any_.few(), any_, any_); });
    calls_.emplace_back([this] {
      return clfftSetPlanFilter(plan(), any_.described(clfftFilter{0, any_, any_, any_, any_, any_, any_, any_, any_}));
    });
    calls_.emplace_back([this] {
      return clfftSetPlanCallbackEx(plan(),
                                    any_.described(clfftCallback{0, any_, "f", snippet(), any_, any_, any_, any_}));
    });
    calls_.emplace_back([this] {
      const clfftSequencePair pair{0, any_, any_, any_.few(), any_, any_.few()};
      return clfftAlignPair(any_.described(pair), any_.kept(std::vector<clfftAlignment>(1)), any_.few(), any_, any_);
    });
  }

  void add_operator_calls() {
    add_operator(clfftCreateGemmPlan, [](Wildcard& x) { return clfftGemm{0, x, x, x, x, x, x, x, x, x, x, x, x, x}; });
    add_operator(clfftCreateTransposePlan,
                 [](Wildcard& x) { return clfftTranspose{0, x, x, x, x, x, x, x, "float2"}; });
    add_operator(clfftCreateStencilPlan,
                 [](Wildcard& x) { return clfftStencil{0, x, x, x, x, x, x, x, x.few(), x, x, x}; });
    add_operator(clfftCreateLuPlan, [](Wildcard& x) { return clfftLu{0, x, x, x, x, x, x, x}; });
    add_operator(clfftCreateSolvePlan, [](Wildcard& x) { return clfftSolve{0, x, x, x, x, x, x, x, x}; });
    add_operator(clfftCreateInversePlan, [](Wildcard& x) { return clfftInverse{0, x, x, x, x}; });
    add_operator(clfftCreateQueensPlan, [](Wildcard& x) { return clfftQueens{0, x}; });
    add_operator(clfftCreateSpmvPlan, [](Wildcard& x) { return clfftSpmv{0, x, x.few(), x, x.offsets(), x}; });
    add_operator(clfftCreateCrcPlan, [](Wildcard& x) { return clfftCrc{0, x.rarely() ? x.few() : 0, x, x, x, x}; });
    add_operator(clfftCreateKmeansPlan, [](Wildcard& x) { return clfftKmeans{0, x, x, x, x, x, x.few(), x, x, x}; });
    add_operator(clfftCreateSradPlan, [](Wildcard& x) {
      const auto seldom = [&]() -> cl_ulong { return x.rarely() ? static_cast<cl_ulong>(x) : 0; };
      return clfftSrad{0, x, x, x, x, x.few(), seldom(), seldom(), seldom(), seldom(), x, seldom(), seldom()};
    });
    add_operator(clfftCreateBfsPlan, [](Wildcard& x) { return clfftBfs{0, x.few(), x.offsets(), x}; });
    add_operator(clfftCreateSwatPlan, [](Wildcard& x) { return clfftSwat{0, x, x.few(), x.offsets(), x, x, x}; });
    add_operator(clfftCreatePotentialPlan, [](Wildcard& x) { return clfftPotential{0, x, x, x, x, x, x, x, x}; });
    calls_.emplace_back([this] { return clfftMeasureMolecule(any_.few(), any_, any_); });
    add_operator(clfftCreateHmmPlan,
                 [](Wildcard& x) { return clfftHmm{0, x, x, x, x, x.few(), x.offsets(), x, x.few()}; });
    add_operator(clfftCreateEpisodesPlan, [](Wildcard& x) { return clfftEpisodes{0, x, x.few(), x, x, x, x, x, x}; });
    add_operator(clfftCreateEulerPlan, [](Wildcard& x) {
      return clfftEuler{0, x, x, x.few(), x, x.rarely() ? x : x.kept(std::vector(ample, CLFFT_WALL)),
                        x, x, x, x.few(), x, x.rarely() ? x.few() : 0U,
                        x};
    });
  }

  void add_running_calls() {
    calls_.emplace_back([this] { return clfftBakePlan(plan(), any_, any_, nullptr, nullptr); });
    calls_.emplace_back([this] {
      return clfftEnqueueTransform(plan(), any_, any_, any_, any_.rarely() ? 1 : 0, nullptr, nullptr, any_, any_, any_);
    });
    calls_.emplace_back([this] {
      const auto* operands = any_.described(clfftOperands{0, any_, {any_, any_}, {any_, any_}, any_, any_, {}});
      return any_.rarely() ? clfftProfileTransform(plan(), any_, operands, any_, any_)
                           : clfftEnqueueOperands(plan(), any_, operands, 0, nullptr, nullptr);
    });
    calls_.insert(calls_.end(), 4, [this] {
      const auto* arguments =
          any_.described(clfftArguments{0, any_.few(), any_, any_, any_, any_, any_.rarely() ? 1U : 0U, 0});
      return any_.rarely() ? clfftProfileOperator(plan(), any_, arguments, any_, any_)
                           : clfftEnqueueOperator(plan(), any_, arguments, 0, nullptr, nullptr);
    });
  }

  Wildcard any_;
  std::vector<clfftPlanHandle> plans_{0, 0, 0, ~clfftPlanHandle{}};
  std::vector<std::function<clfftStatus()>> calls_;
};

class RandomCalls : public Seeded {};

TEST_P(RandomCalls, GiveAStatusAndAMessage) {
  constexpr int most_calls = 20000, most_compiles = 5;
  require(clfftTeardown());
  RandomCaller caller(GetParam());
  const Usage before = usage();
  int successes = 0;
  for (int call = 0; call < most_calls && usage().compiles < before.compiles + most_compiles; ++call) {
    const clfftStatus status = caller.call();
    ASSERT_NE(status, CLFFT_BUGCHECK) << "call " << call << ": " << clfftGetLastMessage();
    ASSERT_TRUE(status == CLFFT_SUCCESS || *clfftGetLastMessage() != '\0') << "call " << call;
    successes += status == CLFFT_SUCCESS ? 1 : 0;
  }
  machine().queue.finish();
  require(clfftTeardown());
  EXPECT_GT(successes, 0);
  EXPECT_EQ(usage().references, before.references);
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomCalls, testing::Range(0, Seeded::quick));
INSTANTIATE_TEST_SUITE_P(Full, RandomCalls, testing::Range(Seeded::quick, Seeded::all));

}  // namespace
}  // namespace clfft::test

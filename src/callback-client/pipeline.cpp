#include "pipeline.hpp"

#include <algorithm>
#include <cmath>

#include "plans/plan.hpp"
#include "system/error.hpp"
#include "system/timing.hpp"

namespace clfft::client::callbacks {
namespace {

// A kernel that calls a snippet once for each element, between the caller's buffer and one that the transform uses.
Launch separate_kernel(const Session& session, const Problem& problem, clfftCallbackType type, const Snippet& snippet,
                       const Buffer& outer, const Buffer& userdata, const Buffer& staged) {
  const bool pre = type == PRECALLBACK;
  const std::string call =
      pre ? fmt::format("clfft_staged[clfft_offset] = {}(clfft_outer, clfft_offset, clfft_userdata)", snippet.name)
          : fmt::format("{}(clfft_outer, clfft_offset, clfft_userdata, clfft_staged[clfft_offset])", snippet.name);
  const bool real = problem.kind == (pre ? Kind::r2c : Kind::c2r);
  const std::size_t count = problem.batch * (real ? problem.points() : problem.bins());
  const std::string source = fmt::format(
      "{}#line 1\n{}\n\n"
      "__kernel void clfft_separate(__global void* clfft_outer, __global void* clfft_userdata,\n"
      "                             __global {}* clfft_staged, ulong clfft_count) {{\n"
      "  const uint clfft_offset = get_global_id(0);\n"
      "  if (get_global_id(0) < clfft_count) {};\n}}\n",
      problem.is_double ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "", snippet.source,
      pre ? input_type(problem) : output_type(problem), call);

  return session.driver->kernel(source, "clfft_separate", {outer(), userdata(), staged()}, count);
}

// One way of running a scenario, on buffers of its own.
template <class Real>
class Pipeline {
 public:
  Pipeline(const Session& session, const Scenario<Real>& scenario, bool fused, bool tune)
      : session_(&session), plan_(session, scenario.problem, packed(scenario.problem, scenario.in_place)) {
    const Problem& problem = scenario.problem;
    const std::size_t input_scalars = problem.batch * problem.input_scalars();
    const std::size_t output_scalars = problem.batch * problem.output_scalars();
    // A user's snippet may add to the output, or store only a part of it.
    output_ = scenario.expected.empty() ? session.upload(std::vector<Real>(output_scalars))
                                        : poisoned(scenario.expected.size());
    if (!scenario.input.empty()) input_ = session.upload(scenario.input);
    if (scenario.in_place) input_ = output_;
    transform_input_ = {input_};
    transform_output_ = {output_};
    pre_userdata_ = userdata_of(scenario.pre);
    post_userdata_ = userdata_of(scenario.post);

    if (const auto& pre = scenario.pre; pre && fused) {
      plan_.set_callback(PRECALLBACK, pre->snippet.name, pre->snippet.source, pre_userdata_);
    } else if (pre) {
      if (!scenario.in_place) transform_input_ = {poisoned(input_scalars)};
      before_ =
          separate_kernel(session, problem, PRECALLBACK, pre->snippet, input_, pre_userdata_, transform_input_[0]);
    }
    if (const auto& post = scenario.post; post && fused) {
      plan_.set_callback(POSTCALLBACK, post->snippet.name, post->snippet.source, post_userdata_);
    } else if (post) {
      transform_output_ = {poisoned(output_scalars)};
      after_ =
          separate_kernel(session, problem, POSTCALLBACK, post->snippet, output_, post_userdata_, transform_output_[0]);
    }
    plan_.bake(tune);
    launch();
  }

  [[nodiscard]] double time(std::size_t repeats) {
    launch();
    session_->finish();
    return seconds_per_launch(repeats, [&] { launch(); }, [&] { session_->finish(); });
  }

  [[nodiscard]] std::vector<Real> output() const { return read(output_); }
  [[nodiscard]] std::vector<Real> post_userdata() const { return read(post_userdata_); }

  // Of the bare transform between the separate kernels, out of place.
  [[nodiscard]] double transform_error(const Problem& problem) const {
    return relative_error(read(transform_output_[0]), reference(problem, widen(read(transform_input_[0]))));
  }

 private:
  void launch() {
    if (before_) before_();
    plan_.enqueue(transform_input_, transform_output_);
    if (after_) after_();
  }

  [[nodiscard]] Buffer poisoned(std::size_t scalars) const {
    Buffer buffer = session_->allocate(scalars * sizeof(Real));
    session_->poison(buffer);
    return buffer;
  }

  [[nodiscard]] Buffer userdata_of(const std::optional<Callback<Real>>& callback) const {
    return callback && !callback->userdata.empty() ? session_->upload(callback->userdata) : Buffer();
  }

  [[nodiscard]] std::vector<Real> read(const Buffer& buffer) const {
    return buffer() == nullptr ? std::vector<Real>() : session_->read<Real>(buffer);
  }

  const Session* session_;
  Plan plan_;
  Buffer input_;
  Buffer output_;
  Buffer pre_userdata_;
  Buffer post_userdata_;
  Buffers transform_input_;
  Buffers transform_output_;
  Launch before_;
  Launch after_;
};

// A snippet may store integers or infinities, which agree if their bits do.
template <class Real>
double difference(std::vector<Real> fused, std::vector<Real> separate) {
  for (std::size_t i = 0; i < fused.size(); ++i) {
    if (!std::isfinite(fused[i]) &&
        std::ranges::equal(std::as_bytes(std::span(&fused[i], 1)), std::as_bytes(std::span(&separate[i], 1)))) {
      fused[i] = separate[i] = 0;
    }
  }
  return relative_error(fused, separate);
}

}  // namespace

template <class Real>
Comparison compare(const Session& session, const Scenario<Real>& scenario, std::size_t repeats, bool tune) {
  Pipeline<Real> fused(session, scenario, true, tune);
  Pipeline<Real> separate(session, scenario, false, tune);
  Comparison comparison;
  if (scenario.expected.empty()) {
    const std::vector<Real> output = separate.output();
    const std::vector<Real> userdata = separate.post_userdata();
    if (scenario.post && userdata == scenario.post->userdata && output == std::vector<Real>(output.size())) {
      throw Error("{} changed neither its output nor its userdata, so there is nothing to check",
                  scenario.post->snippet.name);
    }
    comparison.separate.error = separate.transform_error(scenario.problem);
    comparison.fused.error = std::max(difference(fused.output(), output), difference(fused.post_userdata(), userdata));
  } else {
    comparison.separate.error = relative_error(separate.output(), scenario.expected);
    comparison.fused.error = relative_error(fused.output(), scenario.expected);
  }
  comparison.separate.seconds = separate.time(repeats);
  comparison.fused.seconds = fused.time(repeats);
  return comparison;
}

template Comparison compare(const Session&, const Scenario<float>&, std::size_t, bool);
template Comparison compare(const Session&, const Scenario<double>&, std::size_t, bool);

}  // namespace clfft::client::callbacks

// The calls that create operators. Each operator specialises operator_of() for its descriptor, in its folder of ops.
#include "api/operator_plan.hpp"
#include "ops/gem/molecule.hpp"
#include "ops/names.hpp"
#include "ops/swat/traceback.hpp"

using namespace clfft;

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)
#define OPERATOR(Name)                                                                                       \
  namespace clfft::ops {                                                                                     \
  template <>                                                                                                \
  runtime::OperatorPointer operator_of(const clfft##Name& given, const runtime::ArrayReader& reader);        \
  }                                                                                                          \
  clfftStatus clfftCreate##Name##Plan(clfftPlanHandle* plan, cl_context context, const clfft##Name* given) { \
    return api::create_operator_plan(plan, context, [&](const auto& reader) {                                \
      return ops::operator_of(api::descriptor_at(given, "the clfft" #Name), reader);                         \
    });                                                                                                      \
  }

OPERATOR(Bfs)
OPERATOR(Crc)
OPERATOR(Episodes)
OPERATOR(Euler)
OPERATOR(Gemm)
OPERATOR(Hmm)
OPERATOR(Inverse)
OPERATOR(Kmeans)
OPERATOR(Lu)
OPERATOR(Potential)
OPERATOR(Queens)
OPERATOR(Solve)
OPERATOR(Spmv)
OPERATOR(Srad)
OPERATOR(Stencil)
OPERATOR(Swat)
OPERATOR(Transpose)
// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

clfftStatus clfftAlignPair(const clfftSequencePair* pair, clfftAlignment* alignment, size_t capacity, char* cigar,
                           size_t* needed) {
  return api::status_of([&] {
    clfftAlignment& result = api::pointee(alignment, "the clfftAlignment");
    const ops::swat::Trace trace = ops::swat::trace_of(api::descriptor_at(pair, "the clfftSequencePair"));
    api::copy_text(trace.cigar, capacity, cigar, needed);
    result = trace.alignment;
  });
}

clfftStatus clfftMeasureMolecule(cl_ulong atomCount, const cl_double* spheres, cl_double* moleculeSize) {
  return api::status_of(
      [&] { api::pointee(moleculeSize, "the molecule's size") = ops::gem::molecule_size(atomCount, spheres); });
}

// The operators' descriptors, filled in from dictionaries whose keys are the fields' names in C.
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/unique_ptr.h>

#include <vector>

#include "binding.hpp"

namespace clfft::python {
namespace {

template <class T>
using HostArray = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
void read_field(T& field, nb::handle value) {
  if constexpr (std::is_enum_v<T>) {
    field = static_cast<T>(nb::cast<int>(value));
  } else if constexpr (std::is_pointer_v<T>) {
    // Without a conversion, the data stays where the dictionary's array has it.
    field = nb::cast<HostArray<std::remove_cvref_t<decltype(*field)>>>(value, false).data();
  } else if (nb::isinstance<nb::bool_>(value)) {
    field = nb::cast<bool>(value) ? 1 : 0;
  } else if (!nb::try_cast(value, field)) {
    throw nb::value_error(nb::str("{!r} is out of range, or no number of the right kind").format(value).c_str());
  }
}

// It notices keys that name no field.
class Fields {
 public:
  explicit Fields(nb::dict given) : given_(std::move(given)) {}

  template <class T>
  void take(const char* name, T& field) {
    if (!given_.contains(name)) return;
    read_field(field, given_[name]);
    ++taken_;
  }

  void check_all_taken() const {
    if (taken_ != given_.size()) throw nb::key_error("a descriptor was given a field that it does not have");
  }

 private:
  nb::dict given_;
  std::size_t taken_ = 0;
};

#define TAKE(field) fields.take(#field, d.field)

void fill(clfftGemm& d, Fields& fields) {
  TAKE(precision), TAKE(transposeA), TAKE(transposeB), TAKE(m), TAKE(n), TAKE(k), TAKE(batch);
  TAKE(sharedA), TAKE(sharedB);
}
void fill(clfftTranspose& d, Fields& fields) { TAKE(elementBytes), TAKE(rows), TAKE(columns), TAKE(batch); }
void fill(clfftStencil& d, Fields& fields) {
  TAKE(precision), TAKE(kind), TAKE(edge), TAKE(rows), TAKE(columns), TAKE(radiusY), TAKE(radiusX), TAKE(steps);
  TAKE(batch);
}
void fill(clfftSpmv& d, Fields& fields) { TAKE(precision), TAKE(rows), TAKE(columns), TAKE(offsets), TAKE(indices); }
void fill(clfftBfs& d, Fields& fields) { TAKE(vertices), TAKE(offsets), TAKE(targets); }
void fill(clfftLu& d, Fields& fields) { TAKE(precision), TAKE(noPivoting), TAKE(rows), TAKE(columns), TAKE(batch); }
void fill(clfftSolve& d, Fields& fields) { TAKE(precision), TAKE(transposeA), TAKE(order), TAKE(columns), TAKE(batch); }
void fill(clfftInverse& d, Fields& fields) { TAKE(precision), TAKE(order), TAKE(batch); }
void fill(clfftQueens& d, Fields& fields) { TAKE(order); }
void fill(clfftCrc& d, Fields& fields) { TAKE(polynomial), TAKE(continued), TAKE(bytes), TAKE(batch); }
void fill(clfftEpisodes& d, Fields& fields) {
  TAKE(typeCount), TAKE(eventCount), TAKE(types), TAKE(times), TAKE(leastGap), TAKE(mostGap), TAKE(episodeLength);
  TAKE(episodeCount);
}
void fill(clfftEuler& d, Fields& fields) {
  TAKE(precision), TAKE(givenState), TAKE(cells), TAKE(volumes), TAKE(neighbours), TAKE(normals), TAKE(mach);
  TAKE(angle), TAKE(iterations), TAKE(tolerance), TAKE(faces), TAKE(cfl);
}
void fill(clfftHmm& d, Fields& fields) {
  TAKE(precision), TAKE(task), TAKE(states), TAKE(symbols), TAKE(sequenceCount), TAKE(offsets), TAKE(observations);
  TAKE(iterations);
}
void fill(clfftKmeans& d, Fields& fields) {
  TAKE(precision), TAKE(start), TAKE(points), TAKE(features), TAKE(clusters), TAKE(passes), TAKE(threshold), TAKE(seed);
}
void fill(clfftPotential& d, Fields& fields) {
  TAKE(precision), TAKE(atomCount), TAKE(vertexCount), TAKE(salinity), TAKE(projection), TAKE(inside), TAKE(outside);
  TAKE(moleculeSize);
}
void fill(clfftSrad& d, Fields& fields) {
  TAKE(precision), TAKE(rows), TAKE(columns), TAKE(lambda), TAKE(iterations), TAKE(regionTop), TAKE(regionLeft);
  TAKE(regionRows), TAKE(regionColumns), TAKE(batch);
}
void fill(clfftScoring& d, Fields& fields) { TAKE(global), TAKE(letters), TAKE(matrix), TAKE(open), TAKE(extend); }
void fill(clfftSwat& d, Fields& fields) {
  fill(d.scoring, fields);
  TAKE(subjectCount), TAKE(offsets), TAKE(residues), TAKE(queryLength), TAKE(queryCount);
}
void fill(clfftSequencePair& d, Fields& fields) {
  fill(d.scoring, fields);
  TAKE(query), TAKE(queryLength), TAKE(subject), TAKE(subjectLength);
}

#undef TAKE

template <class Descriptor>
Descriptor descriptor_of(const nb::dict& given) {
  auto descriptor = blank<Descriptor>();
  Fields fields(given);
  fill(descriptor, fields);
  fields.check_all_taken();
  return descriptor;
}

template <class Descriptor>
void bind_creator(nb::module_& module, const char* name,
                  clfftStatus (*create)(clfftPlanHandle*, cl_context, const Descriptor*)) {
  module.def(name, [create](Address context, const nb::dict& given) {
    const auto descriptor = descriptor_of<Descriptor>(given);
    auto plan = std::make_unique<Plan>();
    const WithoutGil waits;
    check(create(&plan->handle, pointer_at<cl_context>(context), &descriptor));
    return plan;
  });
}

auto align_pair(const nb::dict& given) {
  const auto pair = descriptor_of<clfftSequencePair>(given);
  const WithoutGil waits;
  clfftAlignment found{};
  std::vector<char> cigar(2 * (pair.queryLength + pair.subjectLength) + 1);
  check(clfftAlignPair(&pair, &found, cigar.size(), cigar.data(), nullptr));
  return std::tuple(found.score, found.queryBegin, found.queryEnd, found.subjectBegin, found.subjectEnd,
                    std::string(cigar.data()));
}

double measure_molecule(const HostArray<double>& spheres) {
  double size = 0;
  check(clfftMeasureMolecule(spheres.size() / 4, spheres.data(), &size));
  return size;
}

}  // namespace

void bind_operators(nb::module_& module) {
  bind_creator(module, "gemm", clfftCreateGemmPlan);
  bind_creator(module, "transpose", clfftCreateTransposePlan);
  bind_creator(module, "stencil", clfftCreateStencilPlan);
  bind_creator(module, "spmv", clfftCreateSpmvPlan);
  bind_creator(module, "bfs", clfftCreateBfsPlan);
  bind_creator(module, "lu", clfftCreateLuPlan);
  bind_creator(module, "solve", clfftCreateSolvePlan);
  bind_creator(module, "inverse", clfftCreateInversePlan);
  bind_creator(module, "queens", clfftCreateQueensPlan);
  bind_creator(module, "crc", clfftCreateCrcPlan);
  bind_creator(module, "episodes", clfftCreateEpisodesPlan);
  bind_creator(module, "euler", clfftCreateEulerPlan);
  bind_creator(module, "hmm", clfftCreateHmmPlan);
  bind_creator(module, "kmeans", clfftCreateKmeansPlan);
  bind_creator(module, "potential", clfftCreatePotentialPlan);
  bind_creator(module, "srad", clfftCreateSradPlan);
  bind_creator(module, "swat", clfftCreateSwatPlan);
  module.def("align_pair", align_pair);
  module.def("measure_molecule", measure_molecule);
}

}  // namespace clfft::python

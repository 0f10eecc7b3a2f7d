#include "bench/operation.hpp"
#include "problems/molecule.hpp"
#include "references/potential.hpp"

namespace clfft::client::bench {
namespace {

// The potential around a ball of charges, in pure water or with the salt of a cell.
class Gem : public Operation {
 public:
  explicit Gem(const Request& request) : Operation(request), salty_(request.fields.size() > 3) {
    const Words usual = request.on_cpu ? Words{"10000", "20000"} : Words{"100000", "1000000"};
    const Words sizes = request.fields.size() > 2 ? split(request.fields[2], 'x') : usual;
    if (sizes.size() != 2 || request.fields.size() > 4 || (salty_ && request.fields[3] != "salt"))
      throw Error("gem takes a precision, ATOMSxVERTICES and optionally salt, as in gem:f32:1000x8000:salt");
    request.require_precision_and_size(1);
    atom_count_ = number_in(sizes[0], 1, 100'000'000, "the number of atoms");
    vertex_count_ = number_in(sizes[1], 1, 100'000'000, "the number of vertices");
    name += fmt::format(":{}x{}{}", atom_count_, vertex_count_, salty_ ? ":salt" : "");
    peers = {"loops"};
    result_bytes = vertex_count_ * request.scalar_bytes();
    wrong_above = is_double ? 1e-14 : 4e-6;
  }

  void set_up(Operands& operands) override {
    potentials_ = operands.output(result_bytes);
    const Solute molecule = random_globule(atom_count_, vertex_count_);
    settings_ = molecule.descriptor();
    settings_.precision = precision();
    if (salty_) std::tie(settings_.salinity, settings_.projection) = std::pair(0.15, 3.0);
    check(clfftMeasureMolecule(atom_count_, molecule.spheres().data(), &settings_.moleculeSize));
    with_precision([&]<class Real>(Real) {
      atoms_ = operands.input(std::vector<Real>(molecule.atoms.begin(), molecule.atoms.end()));
      vertices_ = operands.input(std::vector<Real>(molecule.vertices.begin(), molecule.vertices.end()));
    });
  }

  OperatorPlan plan(const Session& session) override {
    return {session, clfftCreatePotentialPlan, settings_, buffers_of({atoms_, vertices_, potentials_})};
  }

  void run_loops(unsigned threads) const override {
    with_precision([&]<class Real>(Real) {
      const PotentialSum<Real> sum{settings_,
                                   {pointer_to<Real>(atoms_), atom_count_ * Solute::atom_numbers},
                                   {pointer_to<Real>(vertices_), vertex_count_ * Solute::vertex_numbers}};
      sum.compute({pointer_to<Real>(potentials_), vertex_count_}, threads);
    });
  }

  [[nodiscard]] double error() const override {
    return with_precision([&]<class Real>(Real) {
      const auto atoms = download<Real>(atoms_, atom_count_ * Solute::atom_numbers);
      const auto vertices = download<Real>(vertices_, vertex_count_ * Solute::vertex_numbers);
      return PotentialSum<Real>{settings_, atoms, vertices}.error_of(download<Real>(potentials_, vertex_count_), 1001);
    });
  }

  [[nodiscard]] Json counts() const override { return {{"pairs", atom_count_ * vertex_count_}}; }
  [[nodiscard]] std::string rate(double seconds, const Json& /*facts*/) const override {
    return fmt::format("{:.1f} Gpair/s", static_cast<double>(atom_count_ * vertex_count_) / seconds / 1e9);
  }

 private:
  bool salty_;
  std::size_t atom_count_, vertex_count_;
  clfftPotential settings_{};
  Array atoms_, vertices_, potentials_;
};

const Registered<Operator> gem_operator(
    {.name = "gem", .operations = one<Gem>, .example = "gem:f32:1000x8000", .place = 160});

}  // namespace
}  // namespace clfft::client::bench

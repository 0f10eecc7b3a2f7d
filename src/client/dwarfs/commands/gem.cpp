#include <algorithm>
#include <cmath>

#include "command_line/table_flags.hpp"
#include "dwarfs/independent_steps.hpp"
#include "dwarfs/numbers.hpp"
#include "formats/molecules.hpp"
#include "references/potential.hpp"
#include "system/error.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

Solute input_molecule(Job& job) {
  const std::vector<std::string> paths = job.files({"ATOMS", "SURFACE"});
  if (paths.empty()) {
    const std::size_t atoms = positive_count(job.flags(), "size"), vertices = checked_product(atoms, 10);
    job.session().require_room(checked_product(vertices, Solute::vertex_numbers * sizeof(double)));
    return random_globule(atoms, vertices);
  }
  std::vector<std::string> notes;
  Solute molecule = with_progress(
      "Reading", [&] { return read_molecule(paths[0], paths[1], notes, table_options(job.flags(), paths[1])); });
  for (const std::string& note : notes) job.report().warn(note);
  molecule.centre();
  return molecule;
}

clfftPotential potential_settings(const Job& job, const Solute& molecule) {
  const auto number = [&](const char* flag, bool may_be_zero) {
    const double value = job.flags()[flag].as<double>();
    if (!std::isfinite(value) || value < 0 || (value == 0 && !may_be_zero))
      throw Error("--{} is {}, and must be a finite number {}", flag, value, may_be_zero ? "from 0 up" : "above 0");
    return value;
  };
  clfftPotential potential = molecule.descriptor();
  potential.salinity = number("salinity", true);
  potential.projection = number("projection", true);
  potential.inside = number("inside", false);
  potential.outside = number("outside", false);
  if (job.has("molecule-size"))
    potential.moleculeSize = number("molecule-size", false);
  else if (potential.salinity > 0 || potential.projection > 0 || std::ranges::max(molecule.radii) > 0)
    check(clfftMeasureMolecule(molecule.atom_count(), molecule.spheres().data(), &potential.moleculeSize));
  return potential;
}

template <class Real>
void sum_potential(Job& job, const Solute& molecule, clfftPotential potential) {
  const std::size_t count = molecule.vertex_count();
  potential.precision = precision_of<Real>;
  job.announce(fmt::format("Potential of {} atoms at {} vertices", molecule.atom_count(), count), real_type<Real>,
               {count});
  const std::vector<Real> atoms =
      values_of<Real>({NpyArray::of({molecule.atom_count(), Solute::atom_numbers}, molecule.atoms), "the atoms"});
  const std::vector<Real> vertices =
      values_of<Real>({NpyArray::of({count, Solute::vertex_numbers}, molecule.vertices), "the vertices"});
  std::vector<Real> result;
  Pipeline pipeline(job.session());
  pipeline.add(clfftCreatePotentialPlan, potential,
               {pipeline.input(atoms), pipeline.input(vertices), pipeline.output(result, count)});
  job.explain(pipeline);
  run_with_progress(job, pipeline, "Summing");

  if (const auto bad = std::ranges::find_if(result, [](Real x) { return !std::isfinite(x); }); bad != result.end())
    throw Error("the potential at vertex {} (counted from 0) is not finite: it lies on an atom, or a number overflowed",
                bad - result.begin());
  const auto [least, most] = std::ranges::minmax(result);
  job.report().say(fmt::format("The molecule's size is {:.8g} angstroms; the potential is from {:.6g} to {:.6g} "
                               "kcal/(mol e)",
                               potential.moleculeSize, least, most),
                   {{"molecule_size", potential.moleculeSize}, {"least", least}, {"most", most}});
  const PotentialSum<Real> sum{potential, atoms, vertices};
  if (job.has("verify"))
    job.report().judge("potential", "max error / (u sum of |terms|)",
                       with_progress("Checking", [&] { return sum.error_of(result, count); }) / roundoff_of<Real>, 30);
  job.save({NpyArray::of({count}, result)});
  job.profile(pipeline, {.work = static_cast<double>(molecule.atom_count()) * static_cast<double>(count),
                         .unit = {"gigapairs_per_second", "G pairs/s"},
                         .reference = "loops on the host",
                         .run_reference = [&] { sum.compute(result, host_threads()); }});
}

void run_gem(Job& job) {
  const Solute molecule = input_molecule(job);
  const clfftPotential potential = potential_settings(job, molecule);
  in_precision(job, {}, [&]<class Real>(Real) { sum_potential<Real>(job, molecule, potential); });
}

const Registered<Command> gem_command({
    .name = "gem",
    .arguments = "ATOMS.pqr SURFACE.vert [--salinity S] [--projection H] -o POTENTIAL.npy",
    .summary = "Computes the electrostatic potential at a molecule's surface",
    .add_options =
        [](po::options_description_easy_init& add) {
          const auto number = [](const char* name) { return po::value<double>()->value_name(name); };
          add("salinity", number("S")->default_value(0), "the concentration of salt, in mol/l");
          add("projection", number("H")->default_value(0), "take the potential so many angstroms above each vertex");
          add("outside", number("E")->default_value(80), "the dielectric constant of the solvent");
          add("inside", number("E")->default_value(1), "that of the molecule");
          add("molecule-size", number("A"), "its electrostatic size in angstroms, in place of the one measured");
        },
    .run = run_gem,
    .file = "the atoms as PQR, and then the vertices as MSMS writes them",
    .output = "write the potential at each vertex: .npy, .mtx, .csv, .tsv or .txt",
    .size = "generate N atoms and 10 N vertices in place of the files",
    .reads_tables = true,
    .place = 140,
});

}  // namespace
}  // namespace clfft::client::dwarfs

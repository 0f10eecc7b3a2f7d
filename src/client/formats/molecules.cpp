#include "formats/molecules.hpp"

#include <array>
#include <cctype>
#include <cmath>
#include <optional>
#include <set>
#include <span>

#include "formats/records.hpp"

namespace clfft::client {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

// In fixed columns, a number that fills its own touches the one before: -100.125-200.250.
std::vector<std::string_view> pqr_fields(std::string_view line) {
  std::vector<std::string_view> fields;
  for (std::string_view word : split_words(line)) {
    for (std::size_t i = 1; i < word.size(); ++i) {
      if (word[i] != '-' || decimal_digits.find(word[i - 1]) == std::string_view::npos) continue;
      fields.push_back(word.substr(0, i));
      word.remove_prefix(i);
      i = 0;
    }
    fields.push_back(word);
  }
  return fields;
}

// The fields before the numbers vary, and may touch, so the numbers are found from the end.
void add_atom(const Lines& lines, Solute& molecule) {
  std::vector<std::string_view> fields = pqr_fields(lines.text());
  const bool names_element =
      fields.back().size() <= 2 && std::isalpha(static_cast<unsigned char>(fields.back()[0])) != 0;
  if (names_element) fields.pop_back();
  if (fields.size() < 7 || fields[fields.size() - 6].find_first_of(decimal_digits) == std::string_view::npos)
    lines.fail("an atom ends in its residue's number, x, y, z, its charge and its radius, with blanks between them");
  if (const std::string_view residue = fields[fields.size() - 6];
      residue.find('.') != std::string_view::npos && to_number(residue))
    lines.fail("this atom has more numbers than x, y, z, its charge and its radius, as in PDBQT; a PQR file is needed");
  for (const std::string_view field : std::span(fields).last(5)) {
    molecule.atoms.push_back(lines.parse_number(field));
    if (!std::isfinite(molecule.atoms.back())) lines.fail("{} is not finite", excerpt(field));
  }
  molecule.radii.push_back(molecule.atoms.back());
  molecule.atoms.pop_back();
  if (molecule.radii.back() < 0) lines.fail("the radius is {}, and must not be negative", molecule.radii.back());
}

// A PDB file has them in the place of the charges. They are mostly 1, or 0 after a simulation, and never negative.
bool has_occupancies(const Solute& molecule) {
  std::size_t ones = 0, zeros = 0;
  bool any_negative = false;
  for (std::size_t i = 3; i < molecule.atoms.size(); i += Solute::atom_numbers) {
    ones += molecule.atoms[i] == 1 ? 1 : 0;
    zeros += molecule.atoms[i] == 0 ? 1 : 0;
    any_negative = any_negative || molecule.atoms[i] < 0;
  }
  const std::size_t alike = ones + (any_negative ? 0 : zeros);
  return alike > 1 && 2 * alike > molecule.atom_count();
}

void read_atoms(const std::string& path, Solute& molecule, std::vector<std::string>& notes) {
  const std::string text = read_text(path);
  Lines lines(text, path);
  std::optional<Lines> first_end;
  std::size_t atoms_before_end = 0;
  while (lines.next_content()) {
    const std::string_view line = trim(lines.text());
    const std::string record = lower_case(line.substr(0, line.find_first_of(" \t,;0123456789")));
    if (record == "atom" || record == "hetatm") add_atom(lines, molecule);
    if (std::isalpha(static_cast<unsigned char>(line[0])) == 0 && line.find("ATOM") != std::string_view::npos)
      lines.fail("{} stands where the line should start with ATOM", excerpt(line));
    if (record == "model" && !molecule.radii.empty()) lines.fail("a second model begins; keep only one in the file");
    if ((record == "end" || record == "endmdl") && atoms_before_end == 0) {
      first_end = lines;
      atoms_before_end = molecule.atom_count();
    }
  }
  if (molecule.radii.empty()) throw Error("{}: no line starts with ATOM or HETATM, so this is not a PQR file", path);
  if (has_occupancies(molecule))
    notes.push_back(
        fmt::format("{}: most charges are 1 or 0, as a PDB file's occupancies are; a PQR file is needed", path));
  // Frames are parted so, but so are the molecules of a complex whose files were joined.
  if (first_end && atoms_before_end < molecule.atom_count())
    notes.push_back(first_end->remark("the atoms after this END are added; if they are other frames, keep only one"));
}

// A heading may name them, as those of point clouds and of ParaView do. One that it does not name follows the one
// before.
std::array<std::size_t, Solute::vertex_numbers> vertex_cells(const Records& rows) {
  const std::array named{rows.cell_called({"x", "points:0", "points_0"}),
                         rows.cell_called({"y", "points:1", "points_1"}),
                         rows.cell_called({"z", "points:2", "points_2"}),
                         rows.cell_called({"nx", "n_x", "normal_x", "normals:0", "normals_0"}),
                         rows.cell_called({"ny", "n_y", "normal_y", "normals:1", "normals_1"}),
                         rows.cell_called({"nz", "n_z", "normal_z", "normals:2", "normals_2"})};
  std::array<std::size_t, Solute::vertex_numbers> cells{};
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = named[i].value_or(i == 0 ? 0 : cells[i - 1] + 1);
  const std::set distinct(cells.begin(), cells.end());
  if (distinct.size() < cells.size() || *distinct.rbegin() >= rows.cells().size())
    rows.place().fail("the heading leaves a doubt about the columns; call them x, y, z, nx, ny and nz");
  return cells;
}

void read_vertices(const std::string& path, const TableOptions& options, Solute& molecule,
                   std::vector<std::string>& notes) {
  const std::string text = read_text(path);
  Records rows({text, path}, options, Solute::vertex_numbers, notes);
  std::optional<std::size_t> announced;
  std::size_t crooked = 0, width = 0;
  std::array<std::size_t, Solute::vertex_numbers> places{};
  while (rows.next()) {
    const std::size_t cells = rows.cells().size();
    if (cells == 4 && !announced && molecule.vertices.empty()) {
      announced = rows.whole(0, 1, most_elements, "the number of vertices, which MSMS's header starts with,");
      continue;
    }
    if (cells < Solute::vertex_numbers)
      rows.place().fail("a vertex starts with x, y, z and its normal, and this line has {} fields", cells);
    if (width == 0) {
      width = cells;
      places = vertex_cells(rows);
    }
    if (cells != width) rows.place().fail("this line has {} fields, and the first vertex has {}", cells, width);
    for (const std::size_t place : places) molecule.vertices.push_back(rows.finite(place, "a number"));
    const auto normal = std::span(molecule.vertices).last(3);
    crooked += std::abs(std::hypot(normal[0], normal[1], normal[2]) - 1) > 0.05 ? 1 : 0;
  }
  if (molecule.vertices.empty()) rows.place().fail("there are no vertices");
  if (announced && *announced != molecule.vertex_count())
    throw Error("{}: its header announces {} vertices, and {} follow", path, *announced, molecule.vertex_count());
  if (crooked > 0)
    notes.push_back(fmt::format("{}: {} normals do not have the length 1, and are used as they are", path, crooked));
}

}  // namespace

Solute read_molecule(const std::string& atoms_path, const std::string& surface_path, std::vector<std::string>& notes,
                     const TableOptions& options) {
  Solute molecule;
  read_atoms(atoms_path, molecule, notes);
  read_vertices(surface_path, options, molecule, notes);
  return molecule;
}

}  // namespace clfft::client

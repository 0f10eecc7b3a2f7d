#include "formats/meshes.hpp"

#include <cmath>
#include <iterator>
#include <span>

#include "formats/signatures.hpp"
#include "references/euler.hpp"
#include "system/files.hpp"

namespace clfft::client {
namespace {

// The numbers of a text, with line breaks anywhere.
class Numbers {
 public:
  explicit Numbers(Lines lines) : lines_(lines) {}

  [[nodiscard]] const Lines& lines() const { return lines_; }
  [[nodiscard]] std::size_t bytes_left() const { return lines_.text().size() + lines_.bytes_left(); }

  [[nodiscard]] bool any_left() {
    while (next_ == words_.size()) {
      if (!lines_.next_content()) return false;
      words_ = split_words(lines_.text());
      next_ = 0;
    }
    return true;
  }

  [[nodiscard]] std::string_view word() {
    if (!any_left()) lines_.fail("the file ends before its last cell does; each has 17 numbers");
    return words_[next_++];
  }

  [[nodiscard]] double finite() {
    const double value = lines_.parse_number(word());
    if (!std::isfinite(value)) lines_.fail("a mesh cannot hold {}", value);
    return value;
  }

 private:
  Lines lines_;
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

// The file counts cells from 1, and has 0 for a wall and any negative number for the far field.
cl_int classic_neighbour(Numbers& numbers, std::size_t cells) {
  const double value = numbers.finite();
  if (value != std::floor(value) || value > static_cast<double>(cells))
    numbers.lines().fail("a neighbour is a whole number up to {}, not {}", cells, value);
  if (value < 0) return CLFFT_FAR_FIELD;
  return value == 0 ? CLFFT_WALL : static_cast<cl_int>(value) - 1;
}

Mesh read_classic(Numbers numbers) {
  constexpr std::size_t least_cell_bytes = 34;
  const Lines& lines = numbers.lines();
  const std::size_t cells = lines.parse_count(numbers.word(), "the number of cells");
  if (cells == 0) lines.fail("the mesh has no cells");
  if (cells > numbers.bytes_left() / least_cell_bytes) lines.fail("the file is too short for {} cells", cells);
  Mesh mesh;
  while (mesh.cells() < cells) {
    const double volume = mesh.volumes.emplace_back(numbers.finite());
    if (volume <= 0) lines.fail("a cell's volume must be positive, and is {}", volume);
    for (int face = 0; face < 4; ++face) {
      mesh.neighbours.push_back(classic_neighbour(numbers, cells));
      for (int axis = 0; axis < 3; ++axis) mesh.normals.push_back(numbers.finite());
    }
  }
  if (numbers.any_left()) lines.fail("there is more than the {} cells that the file announces", cells);
  return mesh;
}

// Some of each cell's variables, a line for each cell.
template <class Real>
std::string columns_of(const std::vector<Real>& state, std::size_t first, std::size_t count, const char* format) {
  std::string text;
  for (std::size_t row = 0; row < state.size(); row += euler_variables)
    fmt::format_to(std::back_inserter(text), fmt::runtime(format),
                   fmt::join(std::span(&state[row + first], count), " "));
  return text;
}

// Pressure and Mach number, in place of each cell's first two variables.
template <class Real>
std::vector<Real> derived_from(std::vector<Real> state) {
  for (std::size_t row = 0; row < state.size(); row += euler_variables) {
    Real* const u = &state[row];
    const double speed = std::hypot(u[1], u[2], u[3]) / u[0];
    const double pressure = 0.4 * (u[4] - u[0] * speed * speed / 2);
    u[1] = static_cast<Real>(speed / std::sqrt(1.4 * pressure / u[0]));
    u[0] = static_cast<Real>(pressure);
  }
  return state;
}

}  // namespace

MeshFile read_mesh(const std::string& path, const std::vector<std::string>& walls) {
  const std::string text = read_text(path);
  refuse_other_meshes(text, path);
  const Lines lines(text, path);
  Lines first = lines;
  if (!first.next_content()) first.fail("there is no mesh in the file");
  if (first.text().find('=') != std::string_view::npos) return read_su2(lines, walls);
  if (!walls.empty()) throw Error("{}: --wall names markers of an SU2 mesh, and a classic one has its own walls", path);
  return {read_classic(Numbers(lines)), {}};
}

template <class Real>
void write_vtk(const std::string& path, const Mesh& mesh, const std::vector<Real>& state) {
  const std::size_t cells = mesh.cells();
  std::string text = "# vtk DataFile Version 3.0\nEuler flow\nASCII\nDATASET UNSTRUCTURED_GRID\n";
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "POINTS {} double\n", mesh.points.size());
  for (const Point& point : mesh.points) fmt::format_to(out, "{}\n", fmt::join(point, " "));
  std::size_t numbers = 0;
  for (const Element& element : mesh.elements) numbers += 1 + element.shape->corners;
  fmt::format_to(out, "CELLS {} {}\n", cells, numbers);
  for (const Element& element : mesh.elements)
    fmt::format_to(out, "{} {}\n", element.shape->corners, fmt::join(element.corners(), " "));
  fmt::format_to(out, "CELL_TYPES {}\n", cells);
  for (const Element& element : mesh.elements) fmt::format_to(out, "{}\n", element.shape->type);

  fmt::format_to(out, "CELL_DATA {}\nFIELD flow 5\n", cells);
  const auto add = [&](const char* name, const std::vector<Real>& values, std::size_t first, std::size_t count) {
    fmt::format_to(out, "{} {} {} {}\n{}", name, count, cells, sizeof(Real) == sizeof(float) ? "float" : "double",
                   columns_of(values, first, count, "{}\n"));
  };
  const std::vector<Real> derived = derived_from(state);
  add("density", state, 0, 1);
  add("momentum", state, 1, 3);
  add("energy", state, 4, 1);
  add("pressure", derived, 0, 1);
  add("mach", derived, 1, 1);
  write_atomically(path, {text});
}

std::vector<std::string> classic_flow_paths(const std::string& folder) {
  const Path base(folder);
  return {(base / "density.txt").string(), (base / "momentum.txt").string(), (base / "density_energy.txt").string()};
}

template <class Real>
void write_classic_flow(const std::string& folder, const std::vector<Real>& state) {
  constexpr std::size_t block = 128;
  const std::size_t cells = state.size() / euler_variables;
  const std::string heading = fmt::format("{} {}\n", cells, (cells + block - 1) / block * block);
  const std::vector<std::string> paths = classic_flow_paths(folder);
  write_atomically(paths[0], {heading, columns_of(state, 0, 1, "{:g}\n")});
  write_atomically(paths[1], {heading, columns_of(state, 1, 3, "{:g}\n")});
  write_atomically(paths[2], {heading, columns_of(state, 4, 1, "{:g}\n")});
}

template void write_vtk(const std::string&, const Mesh&, const std::vector<float>&);
template void write_vtk(const std::string&, const Mesh&, const std::vector<double>&);
template void write_classic_flow(const std::string&, const std::vector<float>&);
template void write_classic_flow(const std::string&, const std::vector<double>&);

}  // namespace clfft::client

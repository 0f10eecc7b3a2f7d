// SU2's native mesh format: sections that each open with KEYWORD= COUNT.
#include <algorithm>
#include <cmath>
#include <map>

#include "formats/meshes.hpp"

namespace clfft::client {
namespace {

class Su2Reader {
 public:
  Su2Reader(Lines lines, const std::vector<std::string>& walls) : lines_(lines), walls_(&walls) {}

  MeshFile read() {
    while (lines_.next_content() && read_section()) continue;
    if (elements_.empty()) lines_.fail("the file has no cells: NELEM= is missing or 0");
    if (markers_.size() != announced_markers_)
      lines_.fail("NMARK= announces {} markers, and the file has {}", announced_markers_, markers_.size());
    if (highest_point_ >= points_.size())
      highest_place_.fail("there is no point {}: the file has {}, counted from 0", highest_point_, points_.size());
    for (const std::string& wall : *walls_) {
      if (std::ranges::count(markers_, wall) != 0) continue;
      throw Error("{}: it has no marker {}; {}", lines_.path(), excerpt(wall), marker_list());
    }
    return assemble();
  }

 private:
  struct Mark {
    bool is_wall;
    Lines place;
  };

  [[nodiscard]] std::string marker_list() const {
    std::vector<std::string> names(markers_.size());
    std::ranges::transform(markers_, names.begin(), excerpt);
    return names.empty() ? "it has no markers" : fmt::format("its markers are {}", fmt::join(names, ", "));
  }

  // Says whether the mesh may go on.
  bool read_section() {
    const std::string_view line = lines_.text();
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos)
      lines_.fail("{} stands where a keyword such as NPOIN= should; is the count above it too low?",
                  excerpt(trim(line)));
    const std::string keyword = lower_case(trim(line.substr(0, equals)));
    const std::string_view value = trim(line.substr(equals + 1));
    const auto count = [&] {
      return lines_.parse_count(value.substr(0, value.find_first_of(" \t%")), trim(line.substr(0, equals)));
    };
    if (keyword == "nperiodic" || keyword.starts_with("ffd_")) return false;  // Appendices, for other tools.
    if (keyword == "ndime") set_dimensions(count());
    if (keyword == "nzone" && count() != 1) lines_.fail("the mesh has {} zones, and only one can be solved", count());
    if (keyword == "nmark") announced_markers_ = count();
    if (keyword == "marker_tag") markers_.emplace_back(value);
    if (keyword == "nelem") read_cells(count());
    if (keyword == "npoin") read_points(count());
    if (keyword == "marker_elems") read_marker(count());
    return true;
  }

  void set_dimensions(std::size_t count) {
    if (count != 2 && count != 3) lines_.fail("the mesh has {} dimensions, and must have 2 or 3", count);
    if (count != dimensions_ && (!points_.empty() || !elements_.empty() || !marks_.empty()))
      lines_.fail("NDIME= {} must come before the points and the elements", count);
    dimensions_ = count;
  }

  template <class Take>
  void read_rows(std::size_t count, const Take& take) {
    if (count > lines_.bytes_left()) lines_.fail("the file is too short for {} more lines", count);
    for (std::size_t row = 0; row < count; ++row) {
      if (!lines_.next_content() || lines_.text().find('=') != std::string_view::npos)
        lines_.fail("the section ends after {} of its {} lines", row, count);
      take(split_words(lines_.text().substr(0, lines_.text().find('%'))));
    }
  }

  [[nodiscard]] const ElementShape& shape_of(std::string_view word, std::size_t dimensions) const {
    const std::size_t type = lines_.parse_count(word, "an element's type");
    for (const ElementShape* shape : shapes::all)
      if (shape->type == type && shape->dimensions == dimensions) return *shape;
    std::vector<std::string> choices;
    for (const ElementShape* shape : shapes::all)
      if (shape->dimensions == dimensions) choices.push_back(fmt::format("{} (a {})", shape->type, shape->name));
    lines_.fail("the element is of type {}, and with NDIME= {} a {} is of type {}", type, dimensions_,
                dimensions == dimensions_ ? "cell" : "marker's element", fmt::join(choices, " or "));
  }

  // A line may end with its own number, which nothing refers to.
  Element element_of(const std::vector<std::string_view>& words, std::size_t dimensions) {
    Element element{&shape_of(words[0], dimensions), {}};
    const std::size_t corners = element.shape->corners;
    if (words.size() <= corners || words.size() > corners + 2)
      lines_.fail("a {} needs {} points, and this has {}", element.shape->name, corners, words.size() - 1);
    for (std::size_t i = 0; i < corners; ++i) {
      const std::size_t point = lines_.parse_count(words[i + 1], "a point's number");
      if (point >= highest_point_) std::tie(highest_point_, highest_place_) = std::tie(point, lines_);
      element.points[i] = static_cast<cl_int>(point);
      if (std::ranges::count(element.corners().first(i), element.points[i]) != 0)
        lines_.fail("point {} comes twice", point);
    }
    return element;
  }

  void read_cells(std::size_t count) {
    if (!elements_.empty()) lines_.fail("this is a second NELEM=, and only one zone can be solved");
    read_rows(count, [&](const auto& words) { elements_.push_back(element_of(words, dimensions_)); });
  }

  void read_points(std::size_t count) {
    if (!points_.empty()) lines_.fail("this is a second NPOIN=, and only one zone can be solved");
    read_rows(count, [&](const auto& words) {
      if (words.size() < dimensions_ || words.size() > dimensions_ + 2)
        lines_.fail("a point needs {} coordinates, and has {}", dimensions_, words.size());
      Point& point = points_.emplace_back();
      for (std::size_t axis = 0; axis < dimensions_; ++axis) {
        point[axis] = lines_.parse_number(words[axis]);
        if (!std::isfinite(point[axis])) lines_.fail("a coordinate cannot be {}", point[axis]);
      }
    });
  }

  void read_marker(std::size_t count) {
    if (markers_.empty()) lines_.fail("MARKER_ELEMS= comes before any MARKER_TAG=");
    if (Lines next = lines_; next.next_content() && lower_case(trim(next.text())).starts_with("send_to"))
      next.fail(
          "SEND_TO= marks the halo of a periodic or partitioned mesh, which cannot be solved; give the whole mesh");
    const bool is_wall = std::ranges::count(*walls_, markers_.back()) != 0;
    read_rows(count, [&](const auto& words) {
      const Element face = element_of(words, dimensions_ - 1);
      const Mark& mark = marks_.try_emplace(key_of(face.corners()), Mark{is_wall, lines_}).first->second;
      if (mark.is_wall != is_wall)
        lines_.fail("the face is also on line {}, and only one of its markers is a wall", mark.place.number());
    });
  }

  MeshFile assemble() {
    MeshFile file;
    std::size_t unmarked = 0;
    const auto boundary = [&](const FaceKey& face) {
      const auto mark = marks_.extract(face);
      if (mark.empty()) ++unmarked;
      return !mark.empty() && mark.mapped().is_wall ? CLFFT_WALL : CLFFT_FAR_FIELD;
    };
    try {
      file.mesh = mesh_of(std::move(points_), std::move(elements_), boundary);
    } catch (const Error& error) {
      throw Error("{}: {}", lines_.path(), error.what());
    }
    for (const auto& [face, mark] : marks_)
      if (mark.is_wall) mark.place.fail("this element of a wall is not a face on the boundary of the mesh");
    if (unmarked != 0)
      file.notes.push_back(fmt::format("{}: {} faces on the boundary have no marker, and are taken as far field",
                                       lines_.path(), unmarked));
    if (walls_->empty())
      file.notes.push_back(
          fmt::format("{}: without --wall MARKER nothing disturbs the flow; {}", lines_.path(), marker_list()));
    return file;
  }

  Lines lines_;
  const std::vector<std::string>* walls_;
  std::size_t dimensions_ = 3;
  std::vector<Element> elements_;
  std::vector<Point> points_;
  std::vector<std::string> markers_;
  std::size_t announced_markers_ = 0;
  std::map<FaceKey, Mark> marks_;
  // Points may come after the elements that name them.
  std::size_t highest_point_ = 0;
  Lines highest_place_ = lines_;
};

}  // namespace

MeshFile read_su2(Lines lines, const std::vector<std::string>& walls) { return Su2Reader(lines, walls).read(); }

}  // namespace clfft::client

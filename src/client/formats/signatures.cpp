#include "formats/signatures.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "formats/input.hpp"
#include "formats/text.hpp"

namespace clfft::client {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view bytes;
  std::string_view format;
  std::string_view advice;
  std::size_t offset = 0;
};

constexpr std::string_view unpack_it = "unpack it, or pack it with gzip";
constexpr std::string_view export_it = "save its content as text or .npy";
constexpr std::string_view convert_it = "save it as PNG or TIFF";
constexpr std::string_view remesh_it = "have Gmsh export the mesh as .su2";
constexpr std::string_view misplaced = "it cannot stand for this input";

// No text of ours begins so.
const std::initializer_list<Signature> sure_signatures{
    {"PK\3\4", "a zip archive, such as .xlsx or .npz", "unpack it, or save its content as text or .npy"},
    {"\x1f\x8b", "packed with gzip more than once", "unpack it first"},
    {"\x1f\x9d", "packed with compress (.Z)", unpack_it},
    {"1AY&SY", "packed with bzip2", unpack_it, 4},
    {"\3757zXZ", "packed with xz", unpack_it},
    {"\x28\xb5\x2f\xfd", "packed with Zstandard (zstd)", unpack_it},
    {"\x04\x22\x4d\x18", "packed with LZ4", unpack_it},
    {"7z\xbc\xaf", "a 7-Zip archive", "unpack it"},
    {"Rar!\x1a", "a RAR archive", "unpack it"},
    {"\xd0\xcf\x11\xe0", "an old Microsoft Office file, such as Excel's .xls", export_it},
    {"\x89HDF", "an HDF5 file", export_it},
    {"CDF\1", "a NetCDF file", export_it},
    {"CDF\2", "a NetCDF file", export_it},
    {"CDF\5", "a NetCDF file", export_it},
    {"\x80\2", "a Python pickle", export_it},
    {"\x80\3", "a Python pickle", export_it},
    {"\x80\4", "a Python pickle", export_it},
    {"\x80\5", "a Python pickle", export_it},
    {"%PDF-", "a PDF document", export_it},
    {"{\\rtf", "rich text (RTF)", "save it as plain text"},
    {"\xff\xd8\xff", "a JPEG image", convert_it},
    {"GIF87a", "a GIF image", convert_it},
    {"GIF89a", "a GIF image", convert_it},
    {"v/1\1", "an OpenEXR image", convert_it},
    {"\x89PNG", "a PNG image", misplaced},
    {"\x93NUMPY", "a NumPy array", misplaced},
    {"version https://git-lfs", "a pointer of Git LFS", "fetch the file that it stands for"}};

// These count only in a file that has a zero byte, since a heading could begin so.
const std::initializer_list<Signature> binary_signatures{
    {"ustar", "a tar archive", "unpack it", 257},
    {"MATLAB ", "a MATLAB file (.mat)", export_it},
    {"PAR1", "a Parquet file", export_it},
    {"ARROW1", "an Arrow (Feather) file", export_it},
    {"SQLite format", "an SQLite database", export_it},
    {"SIMPLE  =", "a FITS file", export_it},
    {"RDX", "R's data (.RData)", export_it},
    {"X\n\0\0\0"sv, "R's data (.rds)", export_it},
    {"$MeshFormat", "Gmsh's format", remesh_it},
    {"# vtk DataFile", "VTK's format", remesh_it},
    {"solid", "an STL surface", remesh_it},
    {"BAM\1", "a BAM file", "save its reads as FASTA"},
    {"WAVE", "a WAV recording", export_it, 8},
    {"fLaC", "a FLAC recording", export_it},
    {"OggS", "an Ogg recording", export_it},
    {"ID3", "an MP3 recording", export_it},
    {"DICM", "a DICOM image", convert_it, 128},
    {"WEBP", "a WebP image", convert_it, 8},
    {"jP  ", "a JPEG 2000 image", convert_it, 4},
    {"ftyp", "an HEIF or AVIF image, or an MP4 video", convert_it, 4},
    {"BM", "a BMP image", convert_it},
    {"P7\n", "a PAM image", convert_it},
    {"Pf\n", "a PFM image", convert_it},
    {"PF\n", "a PFM image", convert_it},
    {"II*", "a TIFF image", misplaced},
    {"MM\0*"sv, "a TIFF image", misplaced},
    {"P5", "a PGM image", misplaced}};

std::optional<std::string> first_match(std::string_view bytes, std::initializer_list<Signature> signatures) {
  for (const auto& [start, format, advice, offset] : signatures) {
    if (bytes.substr(std::min(offset, bytes.size())).starts_with(start))
      return fmt::format("this is {}; {}", format, advice);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> named_format(std::string_view bytes) {
  if (auto name = first_match(bytes, sure_signatures)) return name;
  return bytes.find('\0') == std::string_view::npos ? std::nullopt : first_match(bytes, binary_signatures);
}

void refuse_other_meshes(std::string_view text, std::string_view path) {
  const std::string start = lower_case(trim(text, " \t\r\n").substr(0, 20));
  for (const auto& [opening, format] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{{"$", "Gmsh's format"},
                                                                            {"# vtk datafile", "VTK's format"},
                                                                            {"<", "XML, such as VTK's .vtu"},
                                                                            {"meshversionformatted", "Medit's format"},
                                                                            {"*", "Abaqus's format"},
                                                                            {"solid", "an STL surface"}}) {
    if (start.starts_with(opening)) throw Error("{}: this is {}; {}", input_name(path), format, remesh_it);
  }
}

void refuse_other_notations(std::string_view text, std::string_view path) {
  constexpr std::size_t start_bytes = 200;
  const std::string start = lower_case(trim(text, " \t\r\n").substr(0, start_bytes));
  const std::vector<std::string_view> words = split_words(start, " \t\r\n");
  const auto opens = [&](std::string_view keyword, char bracket) {
    const auto found = std::ranges::find(words, keyword);
    const auto after = std::min<std::ptrdiff_t>(3, words.end() - found);
    return std::any_of(found, found + after, [&](std::string_view word) { return word.ends_with(bracket); });
  };
  for (const auto& [found, format] : std::initializer_list<std::pair<bool, std::string_view>>{
           {start.starts_with("<!doctype html") || start.starts_with("<html"), "a web page (HTML)"},
           {start.starts_with('<') && start.find("<graphml") != std::string::npos, "GraphML"},
           {start.starts_with('<'), "XML"},
           {start.starts_with('{') || start.starts_with('['), "JSON, or a list as Python or MATLAB prints it"},
           {start.starts_with("*vertices") || start.starts_with("*network"), "Pajek's format"},
           {start.starts_with("@relation"), "Weka's format (ARFF)"},
           {opens("graph", '['), "GML"},
           {opens("graph", '{') || opens("digraph", '{'), "Graphviz's DOT"}}) {
    if (found) throw Error("{}: this is {}, which is not read; save it as plain rows", input_name(path), format);
  }
}

}  // namespace clfft::client

#include "targets.hpp"

#include <png.h>
#define XXH_INLINE_ALL
#include <xxhash.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <boost/endian.hpp>
#include <cmath>
#include <cstdlib>
#include <map>
#include <source_location>

#include "bench/operation.hpp"
#include "callback-client/snippet_file.hpp"
#include "codegen/snippets.hpp"
#include "fft/recipe.hpp"
#include "formats/checkpoint.hpp"
#include "formats/event_files.hpp"
#include "formats/fasta.hpp"
#include "formats/graphs/graph.hpp"
#include "formats/markov_files.hpp"
#include "formats/matrix.hpp"
#include "formats/meshes.hpp"
#include "formats/molecules.hpp"
#include "formats/pages.hpp"
#include "formats/points.hpp"
#include "formats/sound/recordings.hpp"
#include "formats/sparse_files.hpp"
#include "formats/substitutions.hpp"
#include "formats/text.hpp"
#include "problems/problem.hpp"
#include "runtime/opencl/build_log.hpp"
#include "runtime/settings.hpp"
#include "runtime/store.hpp"
#include "system/files.hpp"
#include "system/sizes.hpp"

namespace clfft::fuzz {
namespace {

using namespace client;
using namespace std::string_literals;
using Texts = std::vector<std::string>;

void require(bool sound, std::source_location where = std::source_location::current()) {
  if (sound) return;
  fmt::print(stderr, "{}:{}: an accepted input is unsound\n", where.file_name(), where.line());
  std::abort();
}

// A new file each time, since a file system may flush one that is overwritten.
std::string saved(std::string_view bytes, const std::string& path = "input") {
  std::filesystem::remove(path);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

// For a parser of two inputs.
std::array<std::string, 2> halves(const std::string& input) {
  const std::size_t bar = std::min(input.find('|'), input.size());
  return {input.substr(0, bar), input.substr(std::min(bar + 1, input.size()))};
}

// The same square in bytes, words and doubles, as we write it, and then `others`.
Texts written_as(const Texts& extensions, Texts others) {
  for (const std::string& extension : extensions) {
    for (const NpyArray& array :
         {NpyArray::of<std::uint8_t>({2, 2}, {1, 2, 3, 4}), NpyArray::of<std::uint16_t>({2, 2}, {1, 20, 300, 4000}),
          NpyArray::of<double>({2, 2}, {0.5, 0, -3e9, 1234.5})}) {
      write_matrix("seed" + extension, {array});
      others.push_back(read_file("seed" + extension));
    }
  }
  return others;
}

Texts market_seeds() {
  const std::string banner = "%%MatrixMarket matrix ";
  return written_as({".mtx"}, {banner + "coordinate real symmetric\n% a remark\n3 3 2\n1 1 2\n3 1 -1D2\n",
                               banner + "coordinate pattern general\n2 2 1\n1 2\n",
                               banner + "array integer skew-symmetric\n3 3\n1\n2\n3\n"});
}

Texts table_seeds() {
  return written_as({".csv", ".tsv", ".txt", ".dat"},
                    {"\ufeffA title\r\nx;y\r\n\"1.234,5\";\u22122\r\n;\r\n3;nan # a remark\r\n",
                     ",0,1\n0,1.5,0.2-101\n1,3,4\n", "\"a\" \"b\"\n\"1\" 1 2 #NV!\n\"2\" 3 4\n", "x,1,2\n# c",
                     "0,1\n2,300\n# r", "1 200,5\n# n", "#,x\n1,2\n%3,4\n\"#5\",6\n", ",id,x\n0,a,1\n1,b#,2\n# i",
                     "\xff\xfe"
                     "7\0\n\0"s});
}

Texts png_seeds() {
  const std::array<png_byte, 24> bytes{0, 1, 1, 0, 9, 8, 7, 6};
  Texts seeds;
  for (const png_uint_32 format : std::array<png_uint_32, 4>{PNG_FORMAT_GRAY, PNG_FORMAT_LINEAR_Y_ALPHA,
                                                             PNG_FORMAT_RGBA, PNG_FORMAT_RGB_COLORMAP}) {
    png_image image{nullptr, PNG_IMAGE_VERSION, 2, 2, format, 0, 2, 0, {}};
    require(png_image_write_to_file(&image, "seed", 0, bytes.data(), 0, bytes.data()) != 0);
    seeds.push_back(read_file("seed"));
  }
  return seeds;
}

// A changed input gets right checksums, or none would reach the pixels.
std::string with_png_checksums(std::string input) {
  auto* const bytes = reinterpret_cast<unsigned char*>(input.data());
  for (std::size_t at = 8, size = 0; at + 12 <= input.size(); at += size + 12) {
    size = boost::endian::load_big_u32(bytes + at);
    if (size > input.size() - at - 12) break;
    boost::endian::store_big_u32(bytes + at + 8 + size,
                                 static_cast<std::uint32_t>(crc32_z(0, bytes + at + 4, size + 4)));
  }
  return input;
}

// 4 x 4 pixels in a strip or a tile, with every field of interest. The palette and the pixels are the file's own bytes.
[[maybe_unused]] Texts tiff_seeds() {
  Texts seeds;
  for (const auto [bits, colours, samples, tiled] :
       {std::array{8, 1, 1, 0}, {16, 2, 4, 0}, {2, 3, 1, 0}, {1, 0, 2, 1}}) {
    std::map<int, int> fields{{254, 0},       {256, 4},       {257, 4}, {258, bits}, {259, 1},
                              {262, colours}, {277, samples}, {284, 1}, {339, 1}};
    fields.merge(tiled != 0 ? std::map<int, int>{{322, 16}, {323, 16}, {324, 8}, {325, 64}}
                            : std::map<int, int>{{273, 8}, {278, 4}, {279, 2 * bits * samples}});
    if (colours == 3) fields[320] = 8;
    if (samples % 2 == 0) fields[338] = 2;
    std::vector<boost::endian::little_uint16_t> words{0x4949, 42, 8, 0, static_cast<std::uint16_t>(fields.size())};
    for (const auto [tag, value] : fields)
      for (const int word : {tag, 3, tag == 320 ? 12 : 1, 0, value, 0}) words.emplace_back(word);
    words.resize(words.size() + 2, 0);
    seeds.emplace_back(as_text(std::as_bytes(std::span(words))));
  }
  return seeds;
}

Texts packed(Texts texts) {
  for (std::string& text : texts) {
    gzFile file = gzopen("seed", "wb");
    gzfwrite(text.data(), 1, text.size(), file);
    gzclose(file);
    text = read_file("seed");
  }
  return texts;
}

void read_any_matrix(const std::string& input) {
  TableOptions options;
  if (input.ends_with(" c")) options.skip_columns = 1;
  if (input.ends_with(" r")) options.skip_rows = 1;
  options.has_ids = input.ends_with(" i");
  if (input.ends_with(" n")) options.separator = TableOptions::no_separator;
  const Matrix matrix = read_matrix(saved(input), static_cast<Purpose>(input.size() % 3), most_elements, options);
  const NpyArray& array = matrix.array;
  require(array.data.size() == matrix.batch() * matrix.rows() * matrix.columns() * array.type.bytes);
  require(array.scalars<double>().size() == checked_product(array.shape) * (array.type.is_complex() ? 2 : 1));
}

[[maybe_unused]] Texts recording_seeds() {
  write_wav("seed", {.array = NpyArray::of<float>({2, 3}, {0, 0.5, 1, -1, 2, 3}), .sample_rate = 8000});
  return {read_file("seed"),
          "RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x40\x1f\0\0\x80\x3e\0\0\2\0\x10\0data\4\0\0\0wxyz"s};
}

[[maybe_unused]] void read_any_recording(const std::string& input) {
  if (!is_recording(input)) throw Error("no recording");
  const NpyArray array = read_recording(input, "input").array;
  require(!array.data.empty() && array.data.size() == checked_product(array.shape) * array.type.bytes);
}

void require_sound(const Sparse& sparse) {
  require(sparse.rows() > 0 && sparse.offsets.front() == 0 && sparse.offsets.back() == sparse.entries());
  require(std::ranges::is_sorted(sparse.offsets));
  require(std::ranges::all_of(sparse.indices, [&](std::size_t column) { return column < sparse.columns; }));
}

void read_any_sparse_matrix(const std::string& input) {
  const Sparse matrix = read_sparse_matrix(saved(input), 0).content;
  require_sound(matrix);
  require(matrix.values.size() == matrix.entries());
}

void read_any_graph(const std::string& input) {
  GraphOptions options;
  if (input.ends_with(" a")) options.format = GraphFormat::adjacency;
  if (input.ends_with(" m")) options.format = GraphFormat::metis;
  if (input.ends_with(" s")) options.source = "3";
  const GraphFile file = read_graph(saved(input), options);
  require(file.ids.empty() || file.ids.size() == file.content.rows());
  require(!file.index_length || file.id(file.content.rows() - 1) < *file.index_length);
  require_sound(file.content);
  require(file.content.rows() == file.content.columns && file.source < file.content.rows());
}

Texts with_market(Texts texts) {
  std::ranges::move(market_seeds(), std::back_inserter(texts));
  return texts;
}

Texts mesh_seeds() {
  const Mesh mesh = bump_mesh(1);
  std::string classic = fmt::format("{}\n", mesh.cells());
  for (std::size_t face = 0; face < mesh.neighbours.size(); ++face) {
    if (face % 4 == 0) classic += fmt::format("\n{:.2}", mesh.volumes[face / 4]);
    classic += fmt::format(" {} {:.2}", std::max(mesh.neighbours[face], -2) + 1,
                           fmt::join(std::span(mesh.normals).subspan(3 * face, 3), " "));
  }
  std::string su2 = fmt::format("NZONE= 1\nNDIME= 3\nNELEM= {}\n", mesh.cells());
  for (const Element& element : mesh.elements) su2 += fmt::format("10 {}\n", fmt::join(element.corners(), " "));
  su2 += fmt::format("NPOIN= {}\n", mesh.points.size());
  for (const Point& point : mesh.points) su2 += fmt::format("{:.2}\n", fmt::join(point, " "));
  const std::string plane =
      "NDIME= 2\nNELEM= 2\n9 0 1 2 3\n5 1 2 4\nNPOIN= 5\n0 0\n1 0\n1 1\n0 1\n2 0\n"
      "NMARK= 1\nMARKER_TAG= floor\nMARKER_ELEMS= 1\n3 0 1\n";
  const std::string mixed =
      "NELEM= 3\n12 0 1 2 3 4 5 6 7\n14 4 5 6 7 8\n13 1 9 2 5 10 6\n"
      "NPOIN= 11\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n0 0 1\n1 0 1\n1 1 1\n0 1 1\n0 0 2\n2 0 0\n2 0 1\n";
  return {classic, su2, su2 + "NMARK= 1\nMARKER_TAG= floor\nMARKER_ELEMS= 1\n5 0 1 3\n", plane, mixed};
}

void read_any_mesh(const std::string& input) {
  const Mesh mesh = read_mesh(saved(input), input.find("floor") == std::string::npos ? Texts{} : Texts{"floor"}).mesh;
  require(mesh.cells() > 0 && mesh.neighbours.size() == mesh.faces * mesh.cells());
  require(mesh.normals.size() == 3 * mesh.neighbours.size());
  require(std::ranges::all_of(mesh.neighbours, [&](cl_int cell) {
    return cell == CLFFT_WALL || cell == CLFFT_FAR_FIELD || static_cast<std::size_t>(cell) < mesh.cells();
  }));
}

Texts sequence_seeds() {
  const std::string fasta = "; a remark\n>one title\nACGT-n\n 7 ac\n>two\n>\nUU*\n";
  gzFile packed = gzopen("seed", "wb");
  gzputs(packed, fasta.c_str());
  gzclose(packed);
  return {fasta,
          "ACGT\n",
          "@a b\nAC\nGT\n+\n@I\nII\n",
          ">P1;a\ntitle\nAC\nGT*\nC;note\n",
          read_file("seed"),
          "\2\0\0\0\1\0\0\0\2\0\0\0|\0\2\6"s};
}

void read_any_sequences(const std::string& input) {
  constexpr std::string_view alphabet = "ACGTX";
  const auto [index, data] = halves(input);
  if (!data.empty()) saved(data, "input.data");
  const Sequences found = read_sequences(data.empty() ? saved(input) : saved(index, "input.loc"), alphabet).sequences;
  require(found.names.size() == found.size() && found.offsets.back() == found.residues.size());
  require(std::ranges::is_sorted(found.offsets) && std::ranges::max(found.residues) < alphabet.size());
}

void read_any_scores(const std::string& input) {
  const Scheme scheme = whole_scheme(read_substitutions(saved(input)), 11, 1, false);
  require(!scheme.alphabet.empty() && scheme.matrix.size() == scheme.alphabet.size() * scheme.alphabet.size());
}

void read_any_molecule(const std::string& input) {
  const auto [atoms, vertices] = halves(input);
  Texts notes;
  const Solute molecule = read_molecule(saved(atoms), saved(vertices, "second"), notes);
  require(molecule.atom_count() > 0 && molecule.atoms.size() == 4 * molecule.atom_count());
  require(molecule.vertex_count() > 0 && molecule.vertices.size() == 6 * molecule.vertex_count());
}

void read_any_events(const std::string& input) {
  const auto [events, episodes] = halves(input);
  Texts notes;
  if (episodes.empty()) return require(std::isfinite(read_interval(saved(events), notes).second));
  const EpisodeSearch search = read_events(saved(events), saved(episodes, "second")).search;
  require(search.types.size() == search.times.size() && std::ranges::is_sorted(search.times));
  require(std::ranges::max(search.types) < search.type_count && !search.episodes.empty());
  require(std::ranges::none_of(search.episodes, [](const auto& episode) { return episode.empty(); }));
}

void read_any_markov_files(const std::string& input) {
  const auto [first, second] = halves(input);
  Texts notes;
  const MarkovModel<double> model = read_markov_model(saved(first), notes);
  require(model.numbers.size() == model.row_start(model.rows()) && std::ranges::min(model.numbers) >= 0);
  const Observations found = read_observations(saved(second), model.symbols, notes).observations;
  require(found.offsets.back() == found.symbols.size() && std::ranges::max(found.symbols) < model.symbols);
}

void read_any_pages(const std::string& input) {
  const Pages pages = read_pages(saved(input));
  require(pages.page_bytes() > 0 && pages.count * pages.page_bytes() == pages.bytes.size());
}

void read_any_points(const std::string& input) {
  const NpyArray array = read_binary_points(saved(input)).array;
  require(array.data.size() == checked_product(array.shape) * array.type.bytes);
}

Texts checkpoint_seeds() {
  Checkpoint("seed", {"task"}).save({"3", "", "the state"});
  return {read_file("seed")};
}

// A changed input gets a right checksum, or none would reach the parts.
void read_any_checkpoint(std::string input) {
  constexpr std::size_t checksum = std::string_view("clFFT checkpoint 1 ").size(), body = checksum + 33;
  if (input.size() >= body) {
    const XXH128_hash_t hash = XXH3_128bits(&input[body], input.size() - body);
    input.replace(checksum, 32, fmt::format("{:016x}{:016x}", hash.high64, hash.low64));
  }
  require(Checkpoint(saved(input), {"task"}).load().has_value());
}

// The path of a store's only entry.
std::string fresh_entry() {
  setenv("CLFFT_CACHE_PATH", "cache", 1);
  runtime::read_settings();
  runtime::store::keep("shelf", "key", "the value");
  return std::filesystem::directory_iterator("cache/clfft-store/shelf")->path();
}

void read_any_entry(const std::string& input) {
  static const std::string path = fresh_entry();
  saved(input, path);
  const std::optional<std::string> value = runtime::store::find("shelf", "key");
  if (!value) throw Error("no entry");
  require(*value == "the value");
}

Texts recipe_seeds() {
  return {fft::to_text(
      {4, {{{{{0, 6}}, {{0, 35}, {1, 2}}}, true}}, {{{{2, 3}}, {35, 1}, 0, 32, true}, {{{7, 5}}, {}, {}}}})};
}

void read_any_recipe(const std::string& input) {
  const std::optional<fft::Recipe> recipe = fft::recipe_from_text(input);
  if (!recipe) throw Error("no recipe");
  require(fft::recipe_from_text(fft::to_text(*recipe)) == recipe);
}

Texts callback_seeds() {
  const std::string helper =
      "#define TWICE(x) \\\n (2 * (x))\n#ifdef A\nint a = 'a';\n#else\n__constant char b[] = \"\\\"\";\n#endif\n";
  const std::string function = "/* one */ __attribute__((pure)) float pre(int i) { return TWICE(i); } // two\r\n";
  return {helper + function + "|#undef TWICE\n" + helper + function,
          "#line 7 \"mine\"\n" + function + "|<kernel>:2:5: error"};
}

// The second half is another callback, and also the compiler's log of the first.
void read_any_callbacks(const std::string& input) {
  const auto [first, second] = halves(input);
  const std::string whole = codegen::joined(std::array<codegen::Snippet, 2>{{{"pre", first}, {"post", second}}});
  require(std::ranges::count(whole, '\n') >= std::ranges::count(input, '\n') + 4);
  require(runtime::with_lines_renumbered(second, first).empty() == second.empty());
  require(!callbacks::read_snippet(saved(first), "", "pre").name.empty());
}

// Those of the benchmark's shapes and operations, which must read back as they are printed.
void read_any_name(const std::string& input) {
  if (input.find('2') == 1) return require(parse_shape(shape_name(parse_shape(input))) == parse_shape(input));
  for (const auto& operation : bench::operations_named(input, {true, 32 * mebibyte})) {
    const bench::Operations again = bench::operations_named(operation->name, {});
    require(again.size() == 1 && again[0]->name == operation->name);
  }
}

Texts name_seeds() {
  Texts names{"r2c:f64:64x32", "all:f32", "box:f32:900x700:7", "gemm:f64:3x4x5"};
  for (const bench::Operator& each : Registered<bench::Operator>::all())
    names.push_back(each.example.empty() ? each.name : each.example);
  return names;
}

auto these(const Texts& texts) {
  return [texts] { return texts; };
}

}  // namespace

std::vector<Target> targets() {
  const std::string fortran = "\x93NUMPY\2\0\x35\0\0\0{'descr':'>f2','fortran_order':True,'shape':(1,2L,2)}12345678"s;
  const std::string classic_matrix = "2\n3\n3 0 0 0 0\n0 2 3\n0 2 1\n1.5 -2 3\n";
  const Texts graphs{"# edges\nfrom,to\n1,3\n3,1\n",
                     "0\t2\t0.5\n",
                     "# is_directed=no\nto\tfrom\tx\n1\t2\t\n",
                     "3\n0 2\n2 1\n3 0\n\n0\n\n3\n1 9\n2 9\n0 9\n",
                     "3 2 11\n5 2 1 3 1\n5 1 1\n5 1 1\n% m",
                     "c x\np max 3 1\nn 2 s\na 1 2 3\n# s",
                     "p edge 2 1\ne 1 2\n",
                     "% bip\n1 1\n2 1\n",
                     "# undirected\n-1 99999999999 {}\n",
                     ",to,from,type\n0,1,2,\"a\nb\"\n",
                     "0 1 2\n1\n# a"};
  return {{"arrays", read_any_matrix, [=] { return written_as({".npy"}, {fortran}); }},
          {"market", read_any_matrix, market_seeds},
          {"tables", read_any_matrix, table_seeds},
          {"images", read_any_matrix,
           [] { return written_as({".pgm"}, {"P2\n# a remark\n2 2\n9\n1 2\n3 4\n", "P6 1 1 255 abc"}); }},
          {"png", [](const std::string& input) { read_any_matrix(with_png_checksums(input)); }, png_seeds},
#ifdef CLFFT_HAS_TIFF
          {"tiff", read_any_matrix, tiff_seeds},
#endif
#ifdef CLFFT_HAS_SNDFILE
          {"recordings", read_any_recording, recording_seeds},
#endif
          {"gzip", read_any_matrix, [] { return packed(written_as({".npy", ".csv"}, {})); }},
          {"sparse", read_any_sparse_matrix,
           [=] { return with_market({"2\n" + classic_matrix + classic_matrix, "1,0\n0,2\n"}); }},
          {"graphs", read_any_graph, [=] { return with_market(graphs); }},
          {"meshes", read_any_mesh, mesh_seeds},
          {"sequences", read_any_sequences, sequence_seeds},
          {"scores", read_any_scores, these({"# a remark\n A c\nC -1 1\nA 1 2.5\n"})},
          {"molecules", read_any_molecule,
           these({"REMARK\nATOM 1 N ALA A 1 -1.5-2.5 3 0.5 1.5 N\n|# MSMS\n1 1 3.0 1.5\n0 0 1 0 0 1 0 1 2\n",
                  "ATOM 1 N A 1 1 2 3 4 5\n|,nx,ny,nz,x,y,z\n0,0,0,1,4,5,6\n"})},
          {"events", read_any_events,
           these({"type,time\na1,0.5\nb,1e1\n|a1 b\nc\n", ",time,x,unit\n0,1,2,a\n|a\n",
                  "C#,1\n\"#b\",2\n|,0,1\n0,#b,C# # c\n", "0.004 0.006\n"})},
          {"markov", read_any_markov_files, these({"1 2\n1\n1\n0.5 0.49\n|0,1,1.0\n1,,\n"})},
          {"pages", read_any_pages, these({"2\n8\n1 4294967295\n-2 7\n"})},
          {"points", read_any_points, these({"\2\0\0\0\1\0\0\0abcdefgh"s})},
          {"checkpoints", read_any_checkpoint, checkpoint_seeds},
          {"store", read_any_entry, [] { return Texts{read_file(fresh_entry())}; }},
          {"recipes", read_any_recipe, recipe_seeds},
          {"callbacks", read_any_callbacks, callback_seeds},
          {"names", read_any_name, name_seeds}};
}

}  // namespace clfft::fuzz

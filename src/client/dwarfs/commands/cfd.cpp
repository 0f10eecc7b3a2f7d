#include "dwarfs/numbers.hpp"
#include "dwarfs/resumable.hpp"
#include "formats/meshes.hpp"
#include "references/euler.hpp"
#include "system/files.hpp"
#include "system/parallel.hpp"

namespace clfft::client::dwarfs {
namespace {

using Words = std::vector<std::string>;

Words words_of(const Job& job, const char* flag) { return job.has(flag) ? job.flags()[flag].as<Words>() : Words{}; }

bool wants_vtk(const Job& job) { return lower_case(text_of(job.flags(), "output")).ends_with(".vtk"); }

Mesh input_mesh(Job& job) {
  const Words paths = words_of(job, "file");
  if (paths.size() != (job.has("size") ? 0 : 1))
    throw Error("give either the file MESH, or --size N for a generated one");
  if (job.has("size")) {
    if (job.has("wall")) throw Error("--wall does not go with --size, whose mesh has its own");
    return with_progress("Meshing", [&] { return bump_mesh(positive_count(job.flags(), "size")); });
  }
  MeshFile file = with_progress("Reading", [&] { return read_mesh(paths[0], words_of(job, "wall")); });
  for (const std::string& note : file.notes) job.report().warn(note);
  return std::move(file.mesh);
}

// What a stage reads and writes, in real numbers: 16 for each cell, and a neighbour and a normal for each face.
double reals_moved(const Mesh& mesh) {
  std::size_t reals = mesh.elements.empty() ? 32 * mesh.cells() : 0;
  for (const Element& element : mesh.elements)
    reals += 16 + (1 + element.shape->dimensions) * element.shape->face_count();
  return static_cast<double>(reals);
}

template <class Real>
class Relaxation {
 public:
  Relaxation(Job& job, Mesh& mesh) : job_(&job), mesh_(&mesh), euler_(mesh.descriptor()), pipeline_(job.session()) {
    euler_.precision = precision_of<Real>;
    euler_.iterations = positive_count(job.flags(), "iterations");
    euler_.mach = job.flags()["mach"].as<double>();
    euler_.angle = job.flags()["angle"].as<double>();
    euler_.tolerance = job.flags()["tolerance"].as<double>();
    euler_.cfl = job.has("cfl") ? job.flags()["cfl"].as<double>() : static_cast<double>(!mesh.tetrahedral);
    if (job.has("cfl") && euler_.cfl <= 0) throw Error("--cfl must be above 0");
    if (euler_.iterations > most_iterations) throw Error("--iterations is at most {}", most_iterations);
  }

  void run() {
    require_outputs();
    job_->report().say(fmt::format("Flow at Mach {} and {} degrees on {} cells, in {} precision", euler_.mach,
                                   euler_.angle, euler_.cells, sizeof(Real) == sizeof(float) ? "single" : "double"),
                       {{"shape", shape()}, {"type", fmt::format("f{}", sizeof(Real))}});
    const Buffers buffers{pipeline_.output(state_, euler_.cells * euler_variables), pipeline_.output(status_, 2),
                          pipeline_.output(history_, euler_.iterations)};
    const OperatorPlan& plan = pipeline_.add(clfftCreateEulerPlan, euler_, buffers);
    job_->explain(pipeline_);
    std::string task = fmt::format("cfd f{} {} {} {} {}", 8 * sizeof(Real), euler_.iterations, euler_.mach,
                                   euler_.angle, euler_.tolerance);
    if (euler_.cfl > 0) task += fmt::format(" cfl {}", euler_.cfl);
    Resumable work(*job_,
                   {task, as_text(bytes_of(mesh_->volumes)), as_text(bytes_of(mesh_->neighbours)),
                    as_text(bytes_of(mesh_->normals))},
                   euler_.iterations, {bytes_of(state_), bytes_of(status_), bytes_of(history_)});
    relax(work, plan, buffers);
    if (status_[1] == CLFFT_EULER_DIVERGED) {
      work.forget();
      throw Error("the flow diverged in iteration {}: a density or a pressure is no longer positive and finite. {}",
                  status_[0], remedy());
    }
    conclude();
    save();
    work.forget();
    job_->profile(pipeline_, {.work = 3 * reals_moved(*mesh_) * sizeof(Real) * static_cast<double>(euler_.iterations),
                              .unit = gigabytes_per_second,
                              .reference = "loops on the host",
                              .run_reference = [&] { (void)relax_on_host<Real>(euler_, host_threads()); }});
  }

 private:
  static constexpr std::size_t most_iterations = 100'000'000;

  [[nodiscard]] std::vector<std::size_t> shape() const { return {euler_.cells, euler_variables}; }
  [[nodiscard]] std::string path_of(const char* flag) const { return text_of(job_->flags(), flag); }

  [[nodiscard]] std::string remedy() const {
    if (euler_.cfl > 0) return fmt::format("A --cfl below {}, or a lower --mach, may be stable", euler_.cfl);
    return "The step depends on the unit of length, so a mesh with smaller coordinates, or a lower --mach, may be "
           "stable. --cfl 1 takes a step that does not";
  }

  void require_outputs() const {
    job_->require_distinct("history", "output");
    job_->require_distinct("history", "checkpoint");
    if (job_->has("history")) require_storable(path_of("history"), real_type<Real>, {euler_.iterations});
    if (job_->has("classic"))
      for (const std::string& path : classic_flow_paths(path_of("classic"))) require_writable(path);
    if (!job_->has("output")) return;
    if (!wants_vtk(*job_)) return require_storable(path_of("output"), real_type<Real>, shape());
    if (mesh_->points.empty()) throw Error("cannot write {}: a classic mesh has no coordinates", path_of("output"));
    require_writable(path_of("output"));
  }

  void relax(Resumable& work, const OperatorPlan& plan, const Buffers& buffers) {
    const Session& session = job_->session();
    session.write(buffers[0], state_);
    session.write(buffers[1], status_);
    session.write(buffers[2], history_);
    const auto take = [&](std::size_t first, std::size_t count) {
      plan.enqueue(first, count);
      return session.read<cl_int>(buffers[1])[1] == CLFFT_EULER_RUNNING;
    };
    work.run_in_strides("Relaxing", take, [&] { pipeline_.download(); });
    pipeline_.download();
  }

  void conclude() {
    euler_.iterations = status_[0];
    const bool converged = status_[1] == CLFFT_EULER_CONVERGED;
    const Real residual = history_[euler_.iterations - 1];
    job_->report().say(fmt::format("{} after iteration {}; the residual went from {:.3g} to {:.3g}",
                                   converged ? "Converged" : "Stopped", euler_.iterations, history_[0], residual),
                       {{"iterations", euler_.iterations}, {"converged", converged}, {"residual", residual}});
    if (euler_.tolerance > 0 && !converged)
      job_->report().warn(fmt::format("the residual did not fall below {}", euler_.tolerance));
    if (!job_->has("verify")) return;
    const auto expected = with_progress("Checking", [&] { return relax_on_host<double>(euler_, host_threads()); });
    job_->report().judge("state", "max error / max value",
                         state_difference(state_, expected) / std::ranges::max(expected),
                         sizeof(Real) == sizeof(float) ? 2e-5 : 1e-12);
  }

  void save() {
    const auto wrote = [&](const char* flag, const std::string& what) {
      job_->report().say("Wrote " + what, {{flag, path_of(flag)}});
    };
    if (wants_vtk(*job_) && job_->report().passed()) {
      with_progress("Writing", [&] { write_vtk(path_of("output"), *mesh_, state_); });
      wrote("output", path_of("output"));
    } else if (job_->has("output") || !job_->has("classic")) {
      job_->save({NpyArray::of(shape(), state_)});
    }
    if (job_->has("classic") && job_->report().passed()) {
      with_progress("Writing", [&] { write_classic_flow(path_of("classic"), state_); });
      wrote("classic", fmt::format("{}", fmt::join(classic_flow_paths(path_of("classic")), ", ")));
    }
    const std::vector<Real> residuals(history_.begin(), history_.begin() + status_[0]);
    job_->save({NpyArray::of({residuals.size()}, residuals)}, "history");
  }

  Job* job_;
  Mesh* mesh_;
  clfftEuler euler_;
  std::vector<Real> state_;
  std::vector<cl_int> status_;
  std::vector<Real> history_;
  Pipeline pipeline_;
};

void run_cfd(Job& job) {
  Mesh mesh = input_mesh(job);
  in_precision(job, {}, [&]<class Real>(Real) { Relaxation<Real>(job, mesh).run(); });
}

const Registered<Command> cfd_command({
    .name = "cfd",
    .arguments = "MESH [--wall MARKER] [--checkpoint FILE] -o STATE.npy",
    .summary = "Solves the Euler equations on a classic or SU2 mesh, and can resume",
    .add_options =
        [](po::options_description_easy_init& add) {
          const auto number = [](const char* name, double fallback) {
            return po::value<double>()->value_name(name)->default_value(fallback, fmt::format("{}", fallback));
          };
          add("iterations", count_value(2000), "the most iterations");
          add("mach", number("M", 1.2), "the Mach number of the free stream");
          add("angle", number("A", 0), "its angle of attack, in degrees from x towards y");
          add("tolerance", number("T", 0), "stop once the residual is below this");
          add("cfl", po::value<double>()->value_name("C"),
              "the Courant number of each cell's step; by default 1, but tetrahedra alone take the classic step");
          add("wall", po::value<Words>()->value_name("MARKER"), "a marker of an SU2 mesh that is a wall; repeatable");
          add("history", text_value("FILE"), "write the residual of each iteration");
          add("classic", text_value("FOLDER"), "write density.txt, momentum.txt and density_energy.txt there");
          Resumable::add_options(add);
        },
    .run = run_cfd,
    .file = "the mesh: SU2 or the classic format",
    .output = "write the state: .npy, .mtx, .csv, .tsv, .txt or .vtk",
    .size = "generate a mesh of 6 N^3 cells in place of the file",
    .place = 100,
});

}  // namespace
}  // namespace clfft::client::dwarfs

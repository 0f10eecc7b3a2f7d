# shellcheck shell=bash
# Sourced by the other scripts. All that it prints goes to standard error, which leaves standard output to them.
#
#   CLFFT_BUILD_DIR   where to build (build/release)
#   CLFFT_WERROR      ON to treat compiler warnings as errors

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=$(realpath -m "${CLFFT_BUILD_DIR:-$root/build/release}")
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
python_flags=()

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the packages that are missing. Where there is no apt, CMake will name what it lacks.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  # One unreachable source fails the update, though the others may have all that is needed.
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
} >&2

set_up_clients() {
  install_packages g++ cmake ninja-build clinfo ocl-icd-opencl-dev opencl-clhpp-headers libfmt-dev libxxhash-dev \
    libboost-program-options-dev libfftw3-dev nlohmann-json3-dev zlib1g-dev libutf8proc-dev libpng-dev libtiff-dev \
    libsndfile1-dev
  install_packages libopenblas-dev liblapacke-dev ||
    echo "OpenBLAS and LAPACKE could not be installed; clFFT-dwarfs will not be built." >&2
  [[ $(clinfo --list 2>/dev/null) == *Device* ]] || install_packages pocl-opencl-icd
}

set_up_tests() {
  set_up_clients
  install_packages libgtest-dev libgmock-dev librapidcheck-dev pkg-config python3-numpy python3-matplotlib \
    python3-pil python3-scipy python3-parameterized libparasail-dev dpkg-dev file clang
  install_packages clfft-client python3-gpyfft ufo-filters libufo-bin libvkfft-dev libclblast-dev libeigen3-dev oclgrind ||
    echo "The peers could not be installed; the tests that need them will be skipped." >&2
  install_packages gmsh ncbi-blast+ ||
    echo "Gmsh and BLAST could not be installed; the tests that need them will be skipped." >&2
  install_packages libopenmpi-dev openmpi-bin libfftw3-mpi-dev ||
    echo "Open MPI and FFTW-MPI could not be installed; the tests of libclFFT-mpi will be skipped." >&2
}

# Sets python_flags, with which `configure` adds the Python package. Debian 12 has neither nanobind nor ruff, so they go
# into $python_tools. The package is built for the system's interpreter, which has Debian's SciPy and PyOpenCL.
set_up_python() {
  install_packages python3-dev python3-venv python3-scipy python3-pyopencl
  python_tools=$root/build/python-tools
  local python
  python=$(PATH=/usr/bin:$PATH command -v python3)
  if [[ ! -x $python_tools/bin/ruff ]]; then
    "$python" -m venv --clear "$python_tools"
    "$python_tools/bin/pip" install --quiet --disable-pip-version-check nanobind==3.1.0 ruff==0.17.8
  fi
  python_flags=(-DCLFFT_BUILD_PYTHON=ON -DPython_EXECUTABLE="$python"
    -Dnanobind_DIR="$("$python_tools/bin/python" -m nanobind --cmake_dir)")
} >&2

# configure PRESET. The presets share one folder here, so that the library is compiled once.
configure() {
  cmake -S "$root" -B "$build_dir" --preset "$1" --log-level WARNING -DCLFFT_WERROR="${CLFFT_WERROR:-OFF}" \
    "${python_flags[@]}" >&2
}

# build TARGET...
build() {
  cmake --build "$build_dir" --parallel "$cores" --target "$@" >&2
}

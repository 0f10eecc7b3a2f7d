# shellcheck shell=bash
# Uses an installation as its users do. Sourcing this moves to an empty folder, `work`, which is removed at the exit.

tests=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
unset LD_LIBRARY_PATH
mkdir project
cp "$tests/project/CMakeLists.txt" "$tests"/../../../examples/{transform.c,several_devices.cpp,poisson.c} project

fail() {
  echo "$*" >&2
  exit 1
}

# require_library_in FOLDER PROGRAM. The system may have AMD's, under the same name.
require_library_in() {
  local loaded
  loaded=$(ldd "$2" | sed -n 's/^\s*libclFFT.so.2 => \(.*\) (0x.*/\1/p')
  [[ -z $loaded || $(realpath "$loaded") == "$1"/* ]] || fail "$2 loads $loaded, which is not in $1"
}

# run_from FOLDER PROGRAM [FLAG...]
run_from() {
  require_library_in "$1" "$2"
  "${@:2}"
}

# The example of MPI runs as a lone rank, which needs no launcher. Open MPI has leaks of its own.
use_with_cmake() {
  rm -rf found
  cmake -S project -B found -G Ninja -DCMAKE_PREFIX_PATH="$1"
  cmake --build found
  run_from "$1" found/tone
  run_from "$1" found/several_devices
  [[ -e $1/include/clFFT.mpi.h ]] || return 0
  OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self ASAN_OPTIONS=detect_leaks=0 \
    run_from "$1" found/poisson
}

use_with_pkg_config() {
  local -x PKG_CONFIG_PATH
  PKG_CONFIG_PATH=$(find "$1" -name pkgconfig)
  # shellcheck disable=SC2046,SC2086 # These are lists of flags.
  "${CC:-cc}" ${CFLAGS:-} -DCL_TARGET_OPENCL_VERSION=120 project/transform.c -o tone \
    $(pkg-config --cflags --libs clFFT) -Wl,-rpath,"$(pkg-config --variable=libdir clFFT)" -lm
  run_from "$1" ./tone
}

# Those that were built.
use_clients() {
  [[ -e $1/bin/clFFT-client ]] || return 0
  run_from "$1" "$1/bin/clFFT-client" -x 1000
  run_from "$1" "$1/bin/clFFT-callback-client" -x 8 -p 1
  require_library_in "$1" "$1/libexec/clFFT/clFFT-bench-own"
  run_from "$1" "$1/bin/clFFT-bench" c2c:f32:8 --peers none --mebibytes 1 --rounds 1
  [[ ! -e $1/bin/clFFT-dwarfs ]] || run_from "$1" "$1/bin/clFFT-dwarfs" transpose --size 8 --verify
}

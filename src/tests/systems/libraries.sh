# shellcheck shell=bash
# Sourced by scripts/test-systems. Gathers the libraries of another system in a folder, and installs none of them here.
#
#   $downloads   what has been fetched, for all systems
#   $sysroot     the folder for the system at hand
# shellcheck disable=SC2154

# once NAME COMMAND... runs the command unless it has succeeded before for this folder.
once() {
  [[ -e $sysroot/.$1 ]] && return
  mkdir -p "$sysroot"
  "${@:2}"
  touch "$sysroot/.$1"
}

# private_apt ARCHITECTURE ARGUMENT... is apt-get with lists of its own, so that dpkg need not learn of the architecture.
# The architecture may be `source`.
private_apt() {
  local state=$downloads/apt-$1 type=deb architecture=$1 file
  [[ $1 != source ]] || type=deb-src architecture=$(dpkg --print-architecture)
  local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=/dev/null" -o "Dir::Cache=$state"
    -o "Dir::Etc::SourceList=/dev/null" -o "Dir::Etc::SourceParts=$state/sources" -o "APT::Sandbox::User=$(id -un)"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" -o Acquire::Languages=none)
  if [[ -z ${updated[$1]:-} ]]; then
    mkdir -p "$state"/{sources,lists/partial}
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
      grep -qis debian "$file" || continue
      sed -E "s/^Types: .*/Types: $type/; s/^deb /$type /" "$file" >"$state/sources/$(basename "$file")"
    done
    "${apt[@]}" update || true
    updated[$1]=yes
  fi
  "${apt[@]}" "${@:2}"
}
declare -A updated

# unpack ARCHITECTURE PACKAGE...
unpack() {
  local package missing=()
  for package in "${@:2}"; do [[ -e $sysroot/.$package ]] || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0
  mkdir -p "$downloads/$1"
  pushd "$downloads/$1" >/dev/null || return
  private_apt "$1" download "${missing[@]}"
  for package in "${missing[@]}"; do once "$package" dpkg-deb --extract "${package}"_*.deb "$sysroot"; done
  rm ./*.deb
  popd >/dev/null || return
}

# unpack_source PACKAGE [PATTERN] leaves the upstream files, or those that match, in $downloads/PACKAGE.
unpack_source() {
  rm -rf "${downloads:?}/$1"
  mkdir -p "$downloads/$1"
  pushd "$downloads/$1" >/dev/null || return
  private_apt source source --download-only "$1"
  tar --extract --file ./*.orig.tar.?z --strip-components 1 --wildcards "${@:2}"
  popd >/dev/null || return
}

# What the library and the clients include. The packages of one architecture serve any system for that.
library_packages=(opencl-c-headers opencl-clhpp-headers libfmt-dev libfmt9 libxxhash-dev)
client_packages=(nlohmann-json3-dev libboost1.74-dev libboost-program-options1.74-dev)

gather_for_arm64() {
  unpack arm64 "${library_packages[@]}" ocl-icd-opencl-dev ocl-icd-libopencl1
  [[ $1 == library ]] && return
  unpack arm64 "${client_packages[@]}" libfftw3-dev zlib1g-dev libopenblas-pthread-dev libopenblas0-pthread \
    libgfortran5 liblapacke-dev liblapacke libtmglib3
  # What the packages' scripts would have done.
  local lib=$sysroot/usr/lib/aarch64-linux-gnu
  ln -sf "$lib"/openblas-pthread/*.so* "$lib"
  ln -sf libz.a "$lib/libz.so"
}

# Windows has OpenCL.dll from the driver, and Wine has its own. To link, one needs only the names in it.
make_opencl_imports() {
  mkdir -p "$sysroot/usr/lib"
  {
    printf '%s\n' 'LIBRARY OpenCL.dll' EXPORTS
    grep -oE '^cl[A-Za-z0-9]+' "$sysroot/usr/include/CL/cl.h" | sort -u
  } >"$sysroot/OpenCL.def"
  x86_64-w64-mingw32-dlltool --input-def "$sysroot/OpenCL.def" --output-lib "$sysroot/usr/lib/libOpenCL.a"
}

# It takes the place of the packaged library, where Boost's CMake files expect it.
build_program_options() {
  unpack_source boost1.74 '*/libs/program_options/src'
  local folder=$downloads/boost1.74/libs/program_options/src library
  library=$(echo "$sysroot"/usr/lib/*/libboost_program_options.a)
  cat "$folder"/*.cpp >"$folder/all.cc"
  x86_64-w64-mingw32-g++-posix -w -DBOOST_BIND_GLOBAL_PLACEHOLDERS -isystem "$sysroot/usr/include" -c "$folder/all.cc" -o "$folder/all.o"
  rm "$library"
  x86_64-w64-mingw32-ar rcs "$library" "$folder/all.o"
}

# It only judges results here, so it is not optimised.
build_fftw() {
  unpack_source fftw3
  local precision
  for precision in DOUBLE FLOAT LONG_DOUBLE; do
    cmake -S "$downloads/fftw3" -B "$downloads/fftw3/$precision" -G Ninja --log-level WARNING --no-warn-unused-cli \
      -Wno-dev --toolchain "$root/cmake/toolchains/windows.cmake" --install-prefix "$sysroot/usr" \
      -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS="-w -DWITH_OUR_MALLOC" -DCMAKE_INSTALL_MESSAGE=NEVER \
      -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTS=OFF -DDISABLE_FORTRAN=ON -DENABLE_THREADS=ON -DENABLE_$precision=ON
    cmake --build "$downloads/fftw3/$precision" --parallel "$cores" --target install -- --quiet
  done
}

# conda-forge's DLL, which holds LAPACKE too, with Debian's headers.
fetch_openblas() {
  micromamba create --yes --quiet --prefix "$downloads/openblas" --override-channels --channel conda-forge \
    --platform win-64 --no-deps 'libopenblas=*=pthreads*'
  cp "$downloads/openblas/Library/bin/openblas.dll" "$sysroot/usr/lib"
  ln -sf openblas.dll "$sysroot/usr/lib/libopenblas.dll.a"
  ln -sf openblas.dll "$sysroot/usr/lib/liblapacke.dll.a"
  cp -r "$sysroot"/usr/include/*/openblas-pthread "$sysroot/usr/include"
  sed -i 1,/OS_LINUX/s/OS_LINUX/OS_WINNT/ "$sysroot/usr/include/openblas-pthread/openblas_config.h"
}

gather_for_windows() {
  local architecture
  architecture=$(dpkg --print-architecture)
  unpack "$architecture" "${library_packages[@]}"
  once OpenCL make_opencl_imports
  [[ $1 == library ]] && return
  unpack "$architecture" "${client_packages[@]}" libopenblas-pthread-dev liblapacke-dev
  install_packages libz-mingw-w64-dev xz-utils
  ln -sf /usr/x86_64-w64-mingw32/lib/libz.a "$sysroot/usr/lib"
  once program_options build_program_options
  once fftw build_fftw
  if command -v micromamba >/dev/null; then
    once openblas fetch_openblas
  else
    echo "Left out: clFFT-dwarfs.exe. Its OpenBLAS comes from conda-forge, and micromamba is not installed."
  fi
}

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
  private_apt source source --download-only --tar-only "$1"
  tar --extract --file ./*.orig.tar.*[z2] --strip-components 1 --wildcards "${@:2}"
  popd >/dev/null || return
}

# What the library and the clients include. The packages of one architecture serve any system for that.
library_packages=(opencl-c-headers opencl-clhpp-headers libfmt-dev libfmt9 libxxhash-dev)
client_packages=(nlohmann-json3-dev libboost1.74-dev libboost-program-options1.74-dev)

gather_for_arm64() {
  unpack arm64 "${library_packages[@]}" ocl-icd-opencl-dev ocl-icd-libopencl1
  [[ $1 == library ]] && return
  unpack arm64 "${client_packages[@]}" libfftw3-dev zlib1g-dev libopenblas-pthread-dev libopenblas0-pthread \
    libgfortran5 liblapacke-dev liblapacke libtmglib3 libutf8proc-dev libpng-dev libtiff-dev libtiff6 libwebp7 libzstd1 \
    liblzma5 liblerc4 libjbig0 libjpeg62-turbo libdeflate0 zlib1g libsndfile1-dev libsndfile1 libflac12 libmp3lame0 \
    libmpg123-0 libogg0 libopus0 libvorbis0a libvorbisenc2
  # What the packages' scripts would have done.
  local lib=$sysroot/usr/lib/aarch64-linux-gnu
  ln -sf "$lib"/openblas-pthread/*.so* "$lib"
  ln -sf libz.a "$lib/libz.so"
  cp -P "$sysroot"/lib/aarch64-linux-gnu/*.so.* "$lib"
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

# cmake_for_windows PACKAGE FOLDER [CMAKE FLAG...] builds an unpacked source in that folder of it, and installs it.
cmake_for_windows() {
  cmake -S "$downloads/$1" -B "$downloads/$1/$2" -G Ninja --log-level WARNING --no-warn-unused-cli -Wno-dev \
    --toolchain "$root/cmake/toolchains/windows.cmake" --install-prefix "$sysroot/usr" -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_FIND_ROOT_PATH="$sysroot" -DCMAKE_INSTALL_MESSAGE=NEVER -DBUILD_SHARED_LIBS=OFF "${@:3}"
  cmake --build "$downloads/$1/$2" --parallel "$cores" --target install -- --quiet
}

# It only judges results here, so it is not optimised.
build_fftw() {
  unpack_source fftw3
  local precision
  for precision in DOUBLE FLOAT LONG_DOUBLE; do
    cmake_for_windows fftw3 $precision -DCMAKE_C_FLAGS="-w -DWITH_OUR_MALLOC" -DBUILD_TESTS=OFF -DDISABLE_FORTRAN=ON \
      -DENABLE_THREADS=ON -DENABLE_$precision=ON
  done
}

# With zlib as libtiff's only other library, so without JPEG, LZMA, WebP and Zstandard.
build_image_libraries() {
  unpack_source libpng1.6
  cmake_for_windows libpng1.6 windows -DCMAKE_C_FLAGS="-w -O1" -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF
  unpack_source tiff
  cmake_for_windows tiff windows -DCMAKE_C_FLAGS="-w -O1" -Dtiff-{tools,tests,contrib,docs}=OFF -Dtiff-install=ON -Dcxx=OFF
}

# Without its other libraries, so without FLAC and Ogg.
build_sound_library() {
  unpack_source libsndfile
  cmake_for_windows libsndfile windows -DCMAKE_C_FLAGS="-w -O1" -DBUILD_{PROGRAMS,EXAMPLES,TESTING}=OFF \
    -DENABLE_{EXTERNAL_LIBS,MPEG,CPACK}=OFF
}

# one_file_library NAME SOURCE
one_file_library() {
  x86_64-w64-mingw32-gcc-posix -w -O1 -DUTF8PROC_STATIC -c "$2" -o "$2.o"
  x86_64-w64-mingw32-ar rcs "$sysroot/usr/lib/lib$1.a" "$2.o"
}

# Debian has win-iconv only inside GLib's source, and without its header.
build_text_libraries() {
  unpack_source utf8proc
  one_file_library utf8proc "$downloads/utf8proc/utf8proc.c"
  cp "$downloads/utf8proc/utf8proc.h" "$sysroot/usr/include"
  unpack_source glib2.0 '*/glib/win_iconv.c'
  one_file_library iconv "$downloads/glib2.0/glib/win_iconv.c"
  printf '%s\n' '#include <cstddef>' 'extern "C" {' 'typedef void* iconv_t;' 'int iconv_close(iconv_t);' \
    'iconv_t iconv_open(const char*, const char*);' 'size_t iconv(iconv_t, char**, size_t*, char**, size_t*);' '}' \
    >"$sysroot/usr/include/iconv.h"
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
  install_packages libz-mingw-w64-dev xz-utils bzip2
  ln -sf /usr/x86_64-w64-mingw32/lib/libz.a "$sysroot/usr/lib"
  once program_options build_program_options
  once fftw build_fftw
  once text build_text_libraries
  once images build_image_libraries
  once sound build_sound_library
  if command -v micromamba >/dev/null; then
    once openblas fetch_openblas
  else
    echo "Left out: clFFT-dwarfs.exe. Its OpenBLAS comes from conda-forge, and micromamba is not installed."
  fi
}

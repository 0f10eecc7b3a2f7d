#!/usr/bin/env bash
# Usage: install.sh prefix|deb BUILD_FOLDER. Installs a build into a temporary folder, and uses it from there.
set -euo pipefail
build=$(realpath "$2")
# shellcheck source=src/tests/install/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

if [[ $1 == prefix ]]; then
  # Naming the one component leaves the manifest of the user's own installation as it is.
  cmake --install "$build" --prefix "$work/first" --component Unspecified
  mv first moved
  if grep -rlF --binary-files=without-match -e "$build" -e "$work" moved; then fail "these name a folder of the build"; fi
  use_with_cmake "$work/moved"
  use_with_pkg_config "$work/moved"
  use_clients "$work/moved"
  exit
fi

if ! command -v dpkg-shlibdeps >/dev/null; then
  echo "Skipped: dpkg-dev is not installed"
  exit 77
fi
cpack --config "$build/CPackConfig.cmake" -B package
dpkg-deb --extract package/clfft_*.deb root
[[ $(echo root/*/*) == root/opt/clFFT ]] || fail "the package has files outside /opt/clFFT"
needs=$(dpkg-deb --field package/clfft_*.deb Depends)
[[ $needs == *libopencl* && $needs != *libclfft* ]] || fail "the package depends on $needs"
use_with_pkg_config "$work/root/opt/clFFT"

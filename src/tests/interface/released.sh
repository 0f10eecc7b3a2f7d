#!/usr/bin/env bash
# Builds two programs against the headers of a release, which git has, and runs them on today's library.
#
#   released.sh COMMIT LIBRARY [COMPILER FLAG...]
set -euo pipefail
commit=$1 library=$2
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

if ! git -C "$here/../../.." archive --output "$folder/release.tar" "$commit" src/include examples/transform.c; then
  echo "Skipped: these sources have no history that holds the release $commit."
  exit 77
fi
tar -x -C "$folder" -f "$folder/release.tar"
read -ra flags <<<"${CFLAGS:-}"
for source in "$here/released.c" "$folder/examples/transform.c"; do
  "${CC:-cc}" "${flags[@]}" -DCL_TARGET_OPENCL_VERSION=120 -I "$folder/src/include" "$source" "$library" "${@:3}" -lm \
    "-Wl,-rpath,$(dirname "$library")" -o "$folder/program"
  "$folder/program"
done

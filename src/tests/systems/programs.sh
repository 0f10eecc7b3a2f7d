#!/usr/bin/env bash
# Runs the clients for Windows as users do. Each compares its own results with a reference, and fails if they differ.
#
#   programs.sh FOLDER
set -euo pipefail
programs=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C.UTF-8

run() {
  echo "== $*"
  wine "$programs/$1.exe" "${@:2}"
}

fail() {
  echo "$1" >&2
  exit 1
}

run clFFT-client -x 1024 -b 4
run clFFT-client -x 1009 --double
run clFFT-client -x 48 -y 20 --inLayout 5 --outLayout 3 -o
run clFFT-client -x 1024 -b 4096 --devices all
run clFFT-callback-client --scenario magnitude -b 4

# No one code page of Windows has all of these letters. The numbers' bytes are those that text mode would change.
name=données-данные
printf '\x93NUMPY\x01\x00\x76\x00%-117s\n\r\n\x1a\x3f\x1a\n\r\x3f' \
  "{'descr': '<c8', 'fortran_order': False, 'shape': (1,), }" >"$name.npy"
echo old >"$name-out.npy"
CLFFT_CACHE_PATH=$name run clFFT-client --input "$name.npy" --output "$name-out.npy"
cmp <(tail -c 8 "$name.npy") <(tail -c 8 "$name-out.npy") || fail "One point is not its own transform"
[[ -n $(ls "$name/clfft-store/program") ]] || fail "No program was stored"

if [[ ! -e $programs/clFFT-dwarfs.exe ]]; then
  echo "Skipped: clFFT-dwarfs was not built"
  exit
fi
for command in gemm transpose stencil lud inverse spmv bfs swat; do
  run clFFT-dwarfs $command --size 16 --verify
done
printf '1;\u22122,5\r\n' | iconv -t UTF-16 | gzip | run clFFT-dwarfs transpose - -o column.txt
[[ $(<column.txt) == $'1\n-2.5' ]] || fail "A packed UTF-16 table was misread from standard input"
run clFFT-dwarfs cfd --size 4 --iterations 10 --verify
run clFFT-dwarfs nqueens 8 --verify

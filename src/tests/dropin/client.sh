#!/usr/bin/env bash
# Usage: client.sh CLIENT LIBRARY
# Debian's clFFT-client loads LIBRARY and passes its own check, which wants exact zeros from constant input.
set -euo pipefail
client=$1
library=$2

if [[ ! -x $client ]]; then
  echo "Skipped: $client is not installed (Debian's clfft-client package)"
  exit 77
fi

loaded=$(ldd "$client" | sed -n 's/^\s*libclFFT.so.2 => \(.*\) (0x.*/\1/p')
if [[ ! $loaded -ef $library ]]; then
  echo "$client loads '$loaded', not $library"
  exit 1
fi

status=0
check() {
  local output
  # The program exits with 0 also when it prints FAIL.
  if output=$("$client" "$@" 2>&1) && [[ $output == *'*****PASS*****'* ]]; then
    echo "PASS: $*"
  else
    printf 'FAIL: %s\n%s\n' "$*" "$output"
    status=1
  fi
}

for length in 7 15 30 1000 1024 65536; do
  check -x "$length"
done
check -x 1024 --double --inv -o -b 3 --inLayout 2 --outLayout 2
check -x 64 -y 30
check -x 16 -y 15 -z 8 -o
check -x 1024 --inLayout 5 --outLayout 3
check -x 30 -y 16 --inLayout 5 --outLayout 3 -o
check -x 1024 --inLayout 3 --outLayout 5 -o
exit "$status"

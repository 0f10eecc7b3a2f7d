#!/usr/bin/env bash
# Usage: oclgrind.sh TEST_PROGRAM FILTER. Runs those tests on Oclgrind, and fails if it finds anything.
set -euo pipefail
if ! command -v oclgrind >/dev/null; then
  echo "Skipped: oclgrind is not installed"
  exit 77
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# Oclgrind lacks the intrinsic that an inlined `restrict` leaves behind.
simulate() {
  oclgrind --check-api --data-races --max-errors 5 --build-options -Drestrict= --log "$log" "$1" --gtest_filter="$2"
}

simulate "$1" 'Control.*'
grep -q 'data race' "$log"
simulate "$1" "$2"
cat "$log"
[[ ! -s $log ]]

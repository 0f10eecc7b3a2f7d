#!/usr/bin/env bash
# Usage: oclgrind.sh TEST_PROGRAM Quick|Full. Runs that part of the tests on Oclgrind, and fails if it finds anything.
set -euo pipefail
if ! command -v oclgrind >/dev/null; then
  echo "Skipped: oclgrind is not installed"
  exit 77
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
program=$1
simulate() {
  oclgrind --check-api --data-races --max-errors 5 --build-options "$2" --log "$log" "$program" --gtest_filter="$1"
}
is_clean() {
  simulate "$@"
  cat "$log"
  [[ ! -s $log ]]
}

simulate 'Control.*' -cl-opt-disable
grep -q 'data race' "$log"
# The optimiser would move a load out of its condition, and Oclgrind would report the unused value as a race.
is_clean "$2/SimulatedTransform.*:$2/SimulatedPipeline.*" -cl-opt-disable
# The others need the optimiser, and no `restrict`: Oclgrind lacks an intrinsic that inlining would leave behind.
is_clean "$2/*-*/SimulatedTransform.*:*/SimulatedPipeline.*" -Drestrict=

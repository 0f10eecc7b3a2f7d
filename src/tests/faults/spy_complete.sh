#!/usr/bin/env bash
# Usage: spy_complete.sh TEST_PROGRAM LIBRARY... Lists the libraries' OpenCL calls that the tests cannot see or fail.
set -euo pipefail
calls() { nm --format=just-symbols "$@" | grep -oE '^cl[A-Z]\w+' | sort -u; }

imported=$(calls --dynamic --undefined-only "${@:2}")
! comm -23 - <(calls --defined-only "$1") <<<"$imported" | grep -vE '^cl(Retain|Release)Device$'

"""Usage: gpyfft_suite.py LIBRARY. Runs gpyfft's tests on LIBRARY."""

import importlib.util
import os
import sys
import unittest

SKIPPED = 77


def loaded_libraries() -> set[str]:
    with open("/proc/self/maps", encoding="utf-8") as maps:
        paths = {line.split(maxsplit=5)[-1].strip() for line in maps}
    return {path for path in paths if "libclFFT.so" in path}


def main(library: str) -> int:
    for module in ("gpyfft", "parameterized"):
        if importlib.util.find_spec(module) is None:
            print(f"Skipped: python3-{module} is not installed")
            return SKIPPED

    suite = unittest.defaultTestLoader.discover("gpyfft.test")
    if loaded_libraries() != {os.path.realpath(library)}:
        print(f"gpyfft loads {loaded_libraries()}, not {library}")
        return 1

    result = unittest.TextTestRunner(verbosity=2).run(suite)
    return 0 if result.wasSuccessful() and result.testsRun > 0 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

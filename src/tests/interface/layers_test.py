"""The library's folders depend on one another in one direction only, and the operators know no driver."""
import re
import unittest
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "library"

# A folder may include those of a lower rank. libclFFT-mpi is a client, which shares the checks of the C interface.
RANKS = {"base": 0, "codegen": 1, "runtime": 1, "fft": 2, "ops": 2, "jobs": 2, "api": 3, "mpi": 4}
DRIVERS = re.compile(r'"runtime/(opencl/|cuda/|backend\.hpp|executable\.hpp)|<CL/|\bcl::|\bcl[A-Z]\w*\(|\bCL_[A-Z]'
                     r'|\bcl_(mem|context|command_queue|event|kernel|program|device_id|bool|float|double'
                     r'|u?(char|short|int|long))\d*\b')


def offences(path, text):
    folder = path.split("/")[0]
    for target in re.findall(r'^#include "(\w+)/', text, re.MULTILINE):
        if target != folder and RANKS[target] >= RANKS[folder]:
            yield f"{path} includes from {target}"
    portable = folder in ("base", "codegen", "fft", "ops") or path in ("runtime/operator.hpp", "runtime/program.hpp")
    if portable and (found := DRIVERS.search(re.sub(r"//.*", "", text))):
        yield f"{path} names {found.group()}"


class Layers(unittest.TestCase):
    def test_the_library_keeps_to_them(self):
        sources = sorted(LIBRARY.rglob("*.?pp"))
        self.assertGreater(len(sources), 100)
        found = [offence for source in sources
                 for offence in offences(source.relative_to(LIBRARY).as_posix(), source.read_text(encoding="utf-8"))]
        self.assertEqual(found, [])

    def test_each_kind_of_offence_is_seen(self):
        for path, text in [("ops/a.cpp", '#include "api/plan.hpp"'), ("ops/a.cpp", '#include "fft/problem.hpp"'),
                           ("fft/a.cpp", '#include "ops/view.hpp"'), ("base/a.hpp", '#include "runtime/store.hpp"'),
                           ("fft/a.cpp", '#include "runtime/opencl/chain.hpp"'), ("ops/a.cpp", "cl::Buffer b;"),
                           ("ops/a.cpp", "clFinish(queue);"), ("fft/a.cpp", "cl_uint2 pair;")]:
            self.assertEqual(len(list(offences(path, text))), 1, text)


if __name__ == "__main__":
    unittest.main()

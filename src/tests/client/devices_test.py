"""Every client on a machine without OpenCL, and on a device without double precision."""

import os
import unittest
from pathlib import Path

import numpy as np
from harness import PASS, ClientTest

PROGRAMS = Path(os.environ["CLFFT_PROGRAMS"])


class Lacking(ClientTest):
    def assert_all_refused(self, commands, cause):
        for command in commands:
            name, _, flags = command.partition(" ")
            self.program = f"clFFT-{name}"
            with self.subTest(name):
                if name == "dwarfs" and not (PROGRAMS / self.program).exists():
                    self.skipTest("OpenBLAS and LAPACKE were not found at build time")
                self.assert_refused(flags, cause)


class NoPlatform(Lacking):
    ADVICE = "o OpenCL platform was found. Install the OpenCL driver of your GPU, or PoCL"

    def setUp(self):
        super().setUp()
        self.set_environment(OCL_ICD_VENDORS=str(self.folder), OCL_ICD_FILENAMES="")

    def test_every_client_says_what_to_install(self):
        self.assert_all_refused(["client", "callback-client", "bench", "dwarfs gemm --size 4"], self.ADVICE)

    def test_help_needs_none(self):
        self.assertIn("Usage", self.run_client("--help").stdout)
        self.assertIn(self.ADVICE, self.run_client("--clinfo").stdout)


class NoDouble(Lacking):
    def setUp(self):
        super().setUp()
        self.set_environment(
            LD_PRELOAD=os.environ["CLFFT_NO_DOUBLE"],
            ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        )
        np.save(self.folder / "a", np.eye(2))
        np.save(self.folder / "x", np.ones(2))

    def assert_advice(self, advice, *commands):
        self.assert_all_refused(commands, f"has no double precision; {advice}, or choose another device from --clinfo")

    def test_a_flag_asked_for_it(self):
        operators = ("gemm", "stencil --box 1", "lud", "inverse", "spmv", "cfd")
        commands = ("client", "callback-client", *(f"dwarfs {operator} --size 2" for operator in operators))
        self.assert_advice("leave out --double", *(f"{command} --double" for command in commands))

    def test_a_file_asked_for_it(self):
        self.assert_advice("add --single", "client --input a.npy", "dwarfs lud a.npy", "dwarfs spmv a.npy x.npy")
        self.program = "clFFT-client"
        self.assertIn(PASS, self.run_client("--input a.npy --single").stdout)

    def test_the_benchmark(self):
        self.assert_advice("ask for f32", "bench c2c:f64:8", "bench --operators gemm:f64:8")
        # A group goes on without them, here as far as the next mistake.
        self.assert_all_refused(["bench --group pow2 --peers nobody"], "Leaving out the f64 shapes")


if __name__ == "__main__":
    unittest.main()

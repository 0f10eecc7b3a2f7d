"""What the tests of the long searches and solvers of clFFT-dwarfs share."""

import os
import subprocess
import time
import unittest
from pathlib import Path

from harness import ClientTest

PROGRAM = Path(os.environ["CLFFT_PROGRAMS"], "clFFT-dwarfs")


@unittest.skipUnless(PROGRAM.exists(), "OpenBLAS and LAPACKE were not found at build time")
class ResumingTest(ClientTest):
    program = PROGRAM.name

    def kill_after_a_save(self, flags):
        """The flags name the checkpoint "state"."""
        state = self.folder / "state"

        def saved():
            return state.read_bytes() if state.exists() else None

        before = saved()
        command = [PROGRAM, *flags.split(), "--checkpoint-every", "0"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and saved() == before:
                time.sleep(0.001)
            process.kill()
        self.assertLess(process.returncode, 0, "the run ended before it was killed")

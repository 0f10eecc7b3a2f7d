"""Usage: ufo_filters.py LIBRARY. Runs the filters of Debian's ufo-filters that call clFFT, against NumPy.

In Debian 12, retrieve-phase does not start and three-dimensional fft reads unset memory, with AMD's library too.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

SKIPPED = 77
LIBRARY = Path(sys.argv[1]).resolve()
FRAMES = np.random.default_rng(1).uniform(-1, 1, (4, 8, 16)).astype(np.float32)


class Filters(unittest.TestCase):
    def through(self, filters, frames=FRAMES):
        _, height, width = frames.shape
        pipeline = f"read path=in.raw raw-width={width} raw-height={height} raw-bitdepth=32 ! {filters} ! write"
        with tempfile.TemporaryDirectory() as folder:
            frames.tofile(Path(folder, "in.raw"))
            result = subprocess.run(
                ["ufo-launch", "--quieter", *pipeline.split(), "filename=out.raw"],
                cwd=folder,
                env={**os.environ, "UFO_DEVICE_TYPE": "cpu,gpu", "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "loader"},
                capture_output=True,
                text=True,
                check=False,
            )
            # It goes on after a failed call, which it only prints.
            self.assertEqual((result.returncode, result.stderr), (0, ""))
            log = "".join(path.read_text() for path in Path(folder).glob("loader.*"))
            loaded = {Path(path).resolve() for path in re.findall(r"calling init: (.*libclFFT.*)", log)}
            self.assertEqual(loaded, {LIBRARY})
            return np.fromfile(Path(folder, "out.raw"), np.float32)

    def assert_near(self, actual, expected):
        self.assertEqual(actual.size, expected.size)
        self.assertLess(np.linalg.norm(actual - expected.ravel()), 1e-6 * np.linalg.norm(expected))

    def test_forward(self):
        self.assert_near(self.through("fft dimensions=1").view(np.complex64), np.fft.fft(FRAMES))
        self.assert_near(self.through("fft dimensions=2").view(np.complex64), np.fft.fft2(FRAMES))

    # ifft divides by the number of points, and so does the default scale of the plan that it runs.
    def test_there_and_back_with_padding(self):
        frames = FRAMES[:, :7, :13]
        actual = self.through("fft dimensions=2 ! ifft dimensions=2 crop-width=13 crop-height=7", frames)
        self.assert_near(actual, frames / (8 * 16))

    def test_ramp_filter(self):
        # The Ram-Lak kernel, which the filter itself transforms.
        distance = np.abs(np.fft.fftfreq(16, 1 / 16))
        kernel = np.where(distance == 0, 0.25, -(distance % 2) / (np.pi * np.maximum(distance, 1)) ** 2)
        expected = np.fft.ifft(np.fft.fft(FRAMES) * np.fft.fft(kernel)).real / 16
        self.assert_near(self.through("fft ! filter filter=ramp-fromreal ! ifft"), expected)


if __name__ == "__main__":
    if shutil.which("ufo-launch") is None:
        print("Skipped: libufo-bin and ufo-filters are not installed")
        sys.exit(SKIPPED)
    unittest.main(argv=sys.argv[:1], verbosity=2)

"""clFFT-dwarfs srad against NumPy. Every new shape or region costs a compile, so the tests share a few."""

import unittest

import numpy as np
from answers import DATA, needs_data
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from resuming import ResumingTest

PIXELS = np.random.default_rng(1).integers(0, 201, (13, 21), dtype=np.uint8)
HEADER = b"P5\n21 13\n200\n"
FLAGS = "--iterations 5 --lambda 0.25 --region 2,6,1,9"


def diffused(j):
    for _ in range(5):
        region = j[2:7, 1:10]
        q0 = region.var() / region.mean()**2
        p = np.pad(j, 1, mode="edge")
        north, south, west, east = d = np.array([p[:-2, 1:-1], p[2:, 1:-1], p[1:-1, :-2], p[1:-1, 2:]]) - j
        g, laplacian = (d**2).sum(0) / j**2, d.sum(0) / j
        q = (g / 2 - laplacian**2 / 16) / (1 + laplacian / 4)**2
        c = np.clip(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0, 1)
        p = np.pad(c, 1, mode="edge")
        j = j + 0.25 / 4 * (c * (north + west) + p[2:, 1:-1] * south + p[1:-1, 2:] * east)
    return j


class Srad(ResumingTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in.pgm").write_bytes(HEADER + PIXELS.tobytes())

    def result(self, flags):
        self.run_client(f"srad {flags} -o out.npy")
        return np.load(self.folder / "out.npy")

    def test_follows_the_definition(self):
        expected = diffused(np.exp(PIXELS / 200))
        assert_allclose(self.result(f"in.pgm {FLAGS}"), expected, rtol=1e-6)
        assert_allclose(self.result(f"in.pgm {FLAGS} --double"), expected, rtol=1e-14)
        self.run_client(f"srad in.pgm {FLAGS} --double -o out.pgm")
        self.assertEqual((self.folder / "out.pgm").read_bytes(),
                         HEADER + np.round(200 * np.log(expected)).astype(np.uint8).tobytes())

    def test_scales_arrays(self):
        for array, flags, start in ((PIXELS, "", np.exp(PIXELS / 255)), (PIXELS / 200, "", np.exp(PIXELS / 200)),
                                    (PIXELS * 9.0, "--white 1800", np.exp(PIXELS / 200)),
                                    (PIXELS + 1.0, "--linear", PIXELS + 1.0)):
            np.save(self.folder / "in.npy", array)
            assert_allclose(self.result(f"in.npy {FLAGS} {flags}"), diffused(start), rtol=1e-6)

    def test_an_image_keeps_the_scale_of_its_input(self):
        Image.fromarray(PIXELS.astype(np.uint16) * 20).save(self.folder / "in.png")
        for name in "out.png", "out.pgm":
            self.run_client(f"srad in.png {FLAGS} --white 4000 --double -o {name}")
            with Image.open(self.folder / name) as image:
                assert_array_equal(image, np.round(4000 * np.log(diffused(np.exp(PIXELS / 200)))))

    def test_checks_and_times(self):
        report = self.report(f"srad in.pgm {FLAGS} --verify -p 1")
        self.assertTrue(report["passed"])
        self.assertEqual([kernel["name"] for kernel in report["timing"]["kernels"]], ["load", "measure", "diffuse"])

    def test_warns_of_a_flat_region(self):
        flat = PIXELS.copy()
        flat[2:7, 1:10] = 77
        np.save(self.folder / "in.npy", flat)
        self.assertIn("region is flat", self.report(f"srad in.npy {FLAGS} -o out.npy")["warnings"][0])
        assert_allclose(np.load(self.folder / "out.npy"), np.exp(flat / 255), rtol=1e-7)

    def test_refusals(self):
        for region in ("1,2,3", "1,2,3,x", "3,2,0,1", "0,1,0,1,5"):
            self.assert_refused(f"srad in.pgm --region {region}", "first and last row")
        self.assert_refused("srad in.pgm --region 0,13,0,1", "rows are 0 to 12")
        self.assert_refused("srad in.pgm --lambda 1.5", "at most 1")
        self.assert_refused("srad in.pgm --iterations 0", "at least 1")
        self.assert_refused("srad in.pgm --white 0", "above 0")
        (self.folder / "in.txt").write_text("0 255\n3 4\n")
        self.assert_refused("srad in.txt", "--white")
        self.assert_refused("srad in.txt --linear", "from 0 to 255")
        (self.folder / "in.txt").write_text("0 nan\n1 1\n")
        self.assert_refused("srad in.txt", "nan in row 0, column 1")

    def test_kills_do_not_change_the_result(self):
        flags = "--size 300 --iterations 1500 --lambda 0.01"
        expected = self.result(flags)
        for _ in range(2):
            self.kill_after_a_save(f"srad {flags} --checkpoint state")
        self.assert_refused("srad --size 300 --checkpoint state", "belongs to another input")
        self.assertGreaterEqual(self.report(f"srad {flags} --checkpoint state -o b.npy")["resumed_after_step"], 2)
        assert_array_equal(np.load(self.folder / "b.npy"), expected)
        self.assertFalse((self.folder / "state").exists())

    @needs_data
    def test_the_known_answer(self):
        self.run_client("srad --iterations 20 --lambda 0.5 --region 0,31,0,31 --verify -o out.npy",
                        DATA / "images/coins.pgm")
        assert_allclose(np.load(self.folder / "out.npy"), np.load(DATA / "images/coins.srad20.npy"), rtol=0, atol=1e-5)


if __name__ == "__main__":
    unittest.main()

"""clFFT-dwarfs against NumPy. Every new shape costs a compile, so the tests share a few."""

import os
import pty
import random
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from harness import ClientTest
from numpy.testing import assert_allclose, assert_array_equal

PROGRAM = Path(os.environ["CLFFT_PROGRAMS"], "clFFT-dwarfs")
ORDER = 5


def correlate(image, weights, mode):
    padded = np.pad(image, [(side // 2, side // 2) for side in weights.shape], mode=mode)
    return np.einsum("yxij,ij->yx", np.lib.stride_tricks.sliding_window_view(padded, weights.shape), weights)


@unittest.skipUnless(PROGRAM.exists(), "OpenBLAS and LAPACKE were not found at build time")
class DwarfsTest(ClientTest):
    program = PROGRAM.name

    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(1)

    def save(self, name, array):
        np.save(self.folder / name, array)
        return array

    def noise(self, name, *shape, dtype=np.float32):
        return self.save(name, self.random.uniform(-1, 1, shape).astype(dtype))

    def result(self, flags):
        """The output of a run that has passed its own check, and the run's report."""
        report = self.report(f"{flags} --verify -o out.npy")
        self.assertIs(report["passed"], True)
        return np.load(self.folder / "out.npy"), report


class Commands(DwarfsTest):
    def test_gemm_of_text_files_with_timing(self):
        (self.folder / "a.csv").write_text("\ufeff1,2,3\r\n4,5,6\r\n")
        (self.folder / "b.mtx").write_text("%%MatrixMarket matrix coordinate real general\n2 3 2\n1 1 2\n2 3 -1\n")
        output = self.run_client("gemm a.csv b.mtx --transpose-b --alpha 0.5 --verify -p 2 -o c.csv").stdout
        self.assertEqual((self.folder / "c.csv").read_text(), "1,-1.5\n4,-3\n")
        for line in ("PASS", "Host to device:", "  Kernel ", "Device to host:", "Reference:", "OpenBLAS"):
            self.assertIn(line, output)

    def test_gemm_shares_one_matrix_with_a_batch(self):
        a, b = self.noise("a", 2, 3, 4, 7, dtype=np.float64), self.noise("b", 7)
        product, report = self.result("gemm a.npy b.npy -p 1")
        self.assertEqual(product.dtype, np.float64)
        assert_allclose(product, a @ b, atol=1e-14)
        timing = report["timing"]
        self.assert_close(timing["gflops"], 2 * a.size / timing["seconds"] / 1e9)
        for seconds in ("host_to_device_seconds", "device_to_host_seconds", "reference_seconds"):
            self.assertGreater(timing[seconds], 0)
        self.assertGreater(sum(kernel["seconds"] for kernel in timing["kernels"]), 0)

    def test_transpose_keeps_the_type(self):
        a = self.save("a", np.asfortranarray(self.random.normal(size=(2, 3, 5)) * (1 + 2j)))
        result, _ = self.result("transpose a.npy")
        assert_array_equal(result, a.swapaxes(1, 2), strict=True)
        (self.folder / "a.pgm").write_bytes(b"P5 3 2 200\nabcdef")
        self.run_client("transpose a.pgm -o b.pgm")
        self.assertEqual((self.folder / "b.pgm").read_bytes(), b"P5\n2 3\n200\nadbecf")

    def test_stencils(self):
        image = self.save("image", self.random.integers(0, 256, (6, 11), np.uint8)).astype(float)
        weights = self.noise("w", 3, 5)
        result, _ = self.result("stencil image.npy --weights w.npy --edge wrap --steps 2 --double")
        assert_allclose(result, correlate(correlate(image, weights, "wrap"), weights, "wrap"), atol=1e-10)
        result, _ = self.result("stencil image.npy --box-sum 8 --edge zero")
        assert_array_equal(result, correlate(image, np.ones((17, 17)), "constant").astype(np.float32), strict=True)
        result, _ = self.result("stencil image.npy --box 1")
        assert_allclose(result, correlate(image, np.ones((3, 3)) / 9, "edge"), rtol=1e-6)

    def test_factors_determinant_and_solution(self):
        a, b = self.noise("a", ORDER, ORDER), self.noise("b", ORDER)
        factors, report = self.result("lud a.npy --pivots p.npy")
        permuted = a.copy()
        for row, other in enumerate(np.load(self.folder / "p.npy")):
            permuted[[row, other]] = permuted[[other, row]]
        assert_allclose((np.tril(factors, -1) + np.eye(ORDER)) @ np.triu(factors), permuted, atol=1e-6)
        determinant = report["determinants"][0]
        assert_allclose((determinant["sign"], determinant["log_abs"]), np.linalg.slogdet(a), atol=1e-5)
        self.assertTrue(1 - 1e-3 < report["reciprocal_condition"] * np.linalg.cond(a, 1) < 3)
        self.assertEqual(report["warnings"], [])
        assert_allclose(self.result("lud a.npy --solve b.npy")[0], np.linalg.solve(a, b), atol=1e-4)

    def test_batches_and_rectangles(self):
        a, b = self.noise("a", 3, 2, 2), self.noise("b", 3, 2)
        solution, report = self.result("lud a.npy --solve b.npy")
        assert_allclose(solution, np.linalg.solve(a, b[..., None])[..., 0], atol=1e-4)
        self.assertEqual([each["sign"] for each in report["determinants"]], list(np.linalg.slogdet(a)[0]))
        assert_allclose(self.result("inverse a.npy")[0], np.linalg.inv(a), rtol=1e-4)
        self.assertEqual(set(self.result("lud b.npy -p 1")[1]["checks"]), {"factors"})
        a[1] = 0
        self.save("a", a)
        self.assert_refused("inverse a.npy", "matrix 1 is singular")

    def test_a_failed_check_exits_1_and_writes_nothing(self):
        a = self.noise("a", ORDER, ORDER)
        a[0, 0] = 1e-6
        self.save("a", a)
        self.assertIs(self.report("lud a.npy --verify")["passed"], True)
        self.assertIs(self.report("lud a.npy --no-pivot --verify -o out.npy", status=1)["passed"], False)
        self.assertFalse((self.folder / "out.npy").exists())

    def test_inverse(self):
        a = self.noise("a", ORDER, ORDER)
        inverse, report = self.result("inverse a.npy -p 1")
        assert_allclose(inverse, np.linalg.inv(a), atol=1e-4)
        self.assert_close(report["reciprocal_condition"], 1 / np.linalg.cond(a, 1))
        assert_allclose(self.result("inverse a.npy --repeat 4")[0], a, atol=1e-4)

    def test_singular_and_nearly_singular_matrices(self):
        (self.folder / "out.npy").write_text("mine")
        for command in ("lud", "inverse --repeat 2 --checkpoint state"):
            self.save("a", np.diag([1, 2, 0, 4, 5]).astype(np.float32))
            self.assert_refused(f"{command} a.npy -o out.npy", "the matrix is singular: the pivot of column 2")
            self.save("a", np.diag([1, 2, 1e-9, 4, 5]).astype(np.float32))
            self.assertIn("reciprocal condition, 2e-10, is below epsilon", self.run_client(f"{command} a.npy").stderr)
        self.assertEqual((self.folder / "out.npy").read_text(), "mine")

    def test_generated_problems(self):
        for command in ("lud", "lud --no-pivot", "inverse", "transpose"):
            self.assertEqual(self.result(f"{command} --size {ORDER}")[0].shape, (ORDER, ORDER))

    def test_refusals(self):
        self.noise("wide", 2, 3)
        self.noise("square", 4, 4)
        self.save("odd", np.array([[1, np.nan], [1e300, 0]]))
        self.save("complex", np.ones((2, 2), complex))
        (self.folder / "bad.txt").write_text("1 2\n3 four\n")
        for flags, cause in [
            ("", "name a command"),
            ("multiply", "no command"),
            ("gemm wide.npy", "give the files A and B"),
            ("gemm wide.npy wide.npy", "the inner sizes are 3 and 2"),
            ("gemm complex.npy complex.npy", "it is complex"),
            ("transpose bad.txt", "bad.txt, line 2: \"four\""),
            ("transpose missing.txt", "cannot read missing.txt"),
            ("transpose wide.npy --size 3", "does not go with"),
            ("transpose wide.npy -o out.jpg", "extension"),
            ("transpose --size 0", "at least 1"),
            ("transpose --size 1000000000", "the device allows"),
            ("stencil wide.npy", "give one of"),
            ("stencil wide.npy --weights wide.npy", "odd sides"),
            ("stencil wide.npy --box 1 --edge mirror", "clamp, zero or wrap"),
            ("lud square.npy --solve wide.npy", "B needs 4 rows"),
            ("lud odd.npy", "nan in row 0, column 1"),
            ("lud odd.npy --single", "use --double"),
            ("inverse wide.npy", "needs a square"),
            ("inverse square.npy --checkpoint x.npy -o x.npy", "the same file"),
        ]:
            self.assert_refused(flags, cause)


class Checkpoints(DwarfsTest):
    # Two steps to an inversion, so that kills land both inside and between inversions.
    RUN = "inverse --size 260 --repeat 12 --verify -o out.npy"
    SAVING = f"{RUN} --checkpoint state --checkpoint-every 0"

    def start(self, flags, **streams):
        process = subprocess.Popen([PROGRAM, *flags.split()], cwd=self.folder, stdout=subprocess.DEVNULL, **streams)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def kill_after_a_save(self, delay=0):
        """Says whether the run was still going."""
        def header():
            try:
                with open(self.folder / "state", "rb") as file:
                    return file.readline()
            except FileNotFoundError:
                return None

        before = header()
        process = self.start(self.SAVING)
        while process.poll() is None and header() == before:
            time.sleep(0.0005)
        time.sleep(delay)
        process.kill()
        return process.wait() != 0 and header() is not None

    def test_kills_do_not_change_a_bit(self):
        whole = self.report(self.RUN)
        expected = (self.folder / "out.npy").read_bytes()
        (self.folder / "out.npy").unlink()
        delays = random.Random(1)
        self.assertTrue(self.kill_after_a_save())
        for _ in range(4):
            if not self.kill_after_a_save(delays.uniform(0, 0.01)):
                self.assertTrue(self.kill_after_a_save())
        resumed = self.report(self.SAVING)
        self.assertGreater(resumed["resumed_after_step"], 0)
        self.assertEqual((self.folder / "out.npy").read_bytes(), expected)
        for key in ("checks", "reciprocal_condition"):
            self.assertEqual(resumed[key], whole[key])
        self.assertEqual([path.name for path in self.folder.glob("*state*")], [])

    def test_a_foreign_or_damaged_checkpoint_is_left_alone(self):
        self.assertTrue(self.kill_after_a_save())
        state = self.folder / "state"
        saved = state.read_bytes()
        self.noise("a", 260, 260)
        for flags in (self.SAVING.replace("--size 260", "a.npy"), f"{self.SAVING} --double"):
            self.assert_refused(flags, "belongs to another input")
        self.assertEqual(state.read_bytes(), saved)
        state.write_bytes(saved[:-1])
        self.assert_refused(self.SAVING, "damaged")
        self.assertEqual(state.read_bytes(), saved[:-1])

    def test_a_terminal_shows_progress(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.start("inverse --size 260 --repeat 1000000", stderr=theirs)
        os.close(theirs)
        shown = b""
        while b"s left" not in shown:
            shown += os.read(ours, 4096)
        self.assertRegex(shown, rb"Inverting \[[# ]+\] +\d+%, \d+ s left")


if __name__ == "__main__":
    unittest.main()

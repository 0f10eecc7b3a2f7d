"""clFFT-client on the files that NumPy saves, against numpy.fft. Cases share shapes, so that they share kernels."""

import unittest

import numpy as np

from harness import PASS, ClientTest

FILES = "--input a.npy --output b.npy"


def noise(shape, dtype):
    real, imaginary = np.random.default_rng(1).uniform(0, 100, (2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


class Arrays(ClientTest):
    def save(self, array, version=None):
        with open(self.folder / "a.npy", "wb") as file:
            np.lib.format.write_array(file, array, version)

    def check(self, array, expected, dtype, flags="", version=None):
        with self.subTest(type=array.dtype.str, shape=array.shape, flags=flags, version=version):
            self.save(array, version)
            self.assertIn(PASS, self.run_client(f"{FILES} {flags}").stdout)
            result = np.load(self.folder / "b.npy")
            self.assertEqual((result.dtype, result.shape), (np.dtype(dtype), expected.shape))
            limit = 4e-7 if dtype == "c8" else 1e-15
            self.assertLess(np.linalg.norm(result - expected), limit * np.linalg.norm(expected))

    def test_complex_forward_and_inverse(self):
        array = noise((3, 5), "c8")
        self.check(array, np.fft.fftn(array), "c8")
        self.check(array, np.fft.ifftn(array), "c8", "--inv")
        self.check(array.real, np.fft.ifftn(array.real), "c8", "--inv")
        self.check(np.asfortranarray(array.astype(">c8")), np.fft.fftn(array), "c8", version=(2, 0))
        self.check(array.astype("c16"), np.fft.fftn(array), "c8", "--single", version=(3, 0))

    def test_values_beyond_single_precision_are_refused(self):
        for value, dtype in [(1e200, "c16"), (1e-200, "c16"), (3e38, "c8")]:
            with self.subTest(value=value):
                self.save(np.full((3, 5), value, dtype))
                self.assertIn("--double", self.run_client(f"{FILES} --single", status=1).stderr)
                self.assertFalse((self.folder / "b.npy").exists())

    def test_precision_follows_the_type(self):
        for stored, flags, dtype in [("f2", "", "c8"), ("f4", "", "c8"), ("f4", "--double", "c16"), (">f8", "", "c16"),
                                     (">i2", "", "c16"), ("u1", "--single", "c8"), ("?", "", "c16")]:
            array = noise((7,), stored)
            self.check(array, np.fft.rfftn(array), dtype, flags)

    def test_leading_axes_are_a_batch(self):
        array = noise((2, 3, 4, 6), "f4")
        self.check(array, np.fft.rfftn(array, axes=(2, 3)), "c8", "--axes 2")

    def test_eight_axes(self):
        array = noise((2, 2, 1, 3, 1, 1, 2, 1, 2), "c16")
        self.check(array, np.fft.ifftn(array, axes=range(1, 9)), "c16", "--axes 8 --inv")
        self.assert_refused(FILES, "at most 8")

    def test_a_nan_spreads_as_in_numpy_and_is_not_called_a_pass(self):
        array = noise((7,), "f4")
        array[3] = np.nan
        self.save(array)
        self.assertIsNone(self.report(FILES)["passed"])
        self.assertTrue(np.isnan(np.load(self.folder / "b.npy")).all())

    def test_the_output_may_replace_the_input(self):
        self.save(np.ones(7, "f4"))
        self.run_client("--input a.npy --output a.npy")
        np.testing.assert_allclose(np.load(self.folder / "a.npy"), [7, 0, 0, 0], atol=1e-6)

    def test_bad_input_leaves_the_old_output(self):
        (self.folder / "b.npy").write_text("old")
        self.assert_refused(FILES, "a.npy: No such file")
        for array, cause in [(np.array(["ab"]), '"<U2"'), (np.zeros(2, "f4,i4"), "structured"),
                             (np.array([None]), '"|O"'), (np.array(1.0), "scalar"), (np.zeros((3, 0)), "(3, 0)"),
                             (np.full(7, 3e38, "f4"), "b.npy was not written")]:
            self.save(array)
            self.assert_refused(FILES, cause)
        self.save(np.ones(7, "f4"))
        for flags, cause in [("--axes 0", "0 axes"), ("--axes 2", "it has 1"), ("-x 7", "--lenX"),
                             ("--single --double", "--single")]:
            self.assert_refused(f"{FILES} {flags}", cause)
        self.assert_refused("--input a.npy --output missing/b.npy", "cannot write missing/b.npy")
        (self.folder / "a.npy").write_bytes((self.folder / "a.npy").read_bytes()[:-1])
        self.assert_refused(FILES, "a.npy: the file is truncated")
        self.assertEqual((self.folder / "b.npy").read_text(), "old")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.npy", "b.npy"])


if __name__ == "__main__":
    unittest.main()

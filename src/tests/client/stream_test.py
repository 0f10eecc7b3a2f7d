"""clFFT-client on batches that it streams: through several devices, or because one cannot hold them."""

import resource
import unittest

import numpy as np

from harness import ClientTest

FILES = "--input a.npy --output b.npy"


class Streaming(ClientTest):
    def setUp(self):
        super().setUp()
        self.set_environment(POCL_DEVICES="pthread pthread")

    def test_arrays_in_either_order(self):
        array = np.random.default_rng(1).uniform(-1, 1, (5, 3, 8)).astype("f4")
        expected = np.fft.rfft(array)
        for order in "CF":
            with self.subTest(order):
                np.save(self.folder / "a", np.asarray(array, order=order))
                self.assertGreater(self.run_client(f"{FILES} --axes 1 --devices all").stdout.count("Device"), 1)
                result = np.load(self.folder / "b.npy")
                self.assertLess(np.linalg.norm(result - expected), 4e-7 * np.linalg.norm(expected))

    def test_random_data_is_timed_beside_its_transfers(self):
        self.assertIn("Transfers alone:", self.run_client("-x 8 -b 100 -p 1 --devices all").stdout)

    def test_bad_lists(self):
        self.assert_refused("--devices 0", "PLATFORM:DEVICE")
        self.assert_refused("--devices 0:99", "99")
        self.assert_refused("--devices all --cpu", "does not go with --devices")

    def test_an_array_that_does_not_fit_takes_less_memory_than_it_has_bytes(self):
        self.set_environment(POCL_MEMORY_LIMIT="1", POCL_DEVICES="pthread")
        if "pthread" not in self.run_client("--clinfo").stdout:
            self.skipTest("only PoCL's memory can be limited")
        rows = 1 << 24
        array = np.lib.format.open_memmap(self.folder / "a.npy", "w+", "c8", (rows, 8))  # a sparse file of 1 GiB
        marked = [0, rows // 3, rows - 1]
        array[marked] = [[1], [2], [3]]
        array.flush()
        self.assertIn("Streamed from the host", self.run_client(f"{FILES} --axes 1 --cpu").stdout)
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024, array.nbytes)
        sums = np.load(self.folder / "b.npy", mmap_mode="r")[:, 0]
        self.assertEqual((list(np.flatnonzero(sums)), list(sums[marked])), (marked, [8, 16, 24]))


if __name__ == "__main__":
    unittest.main()

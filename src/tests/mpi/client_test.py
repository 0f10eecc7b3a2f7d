"""clFFT-mpi-client under mpirun."""

import os
import unittest

from harness import PASS, ClientTest


class MpiClient(ClientTest):
    program = "clFFT-mpi-client"
    launcher = [os.environ["CLFFT_MPIRUN"], "-np", "2"]

    def test_rank_0_alone_gives_the_verdict_and_the_times(self):
        output = self.run_client("-x 12 -y 12 -o -p 2 --explain").stdout
        self.assertEqual(output.count(PASS), 1)
        self.assertIn("Device of rank 1:", output)
        self.assertIn("send 288 bytes to 1 ranks", output)
        for label in "clFFT without overlap", "FFTW-MPI":
            self.assertRegex(output, rf"{label}: computing \S+ ms, staging \S+ ms, exchange \S+ ms")

    def test_json(self):
        report = self.report("-x 12 -y 12 -o")
        self.assertEqual((report["ranks"], report["passed"], report["in_place"]), (2, True, False))
        self.assertTrue(0 < report["error"] < report["tolerance"])

    def test_axes_of_length_1(self):
        self.launcher = [self.launcher[0], "-np", "3"]
        for flags in "-x 1 -y 50", "-x 64 -y 1 -z 4 --transposed -p 1", "-x 50 -y 1 -p 1", "-x 8 -y 1 -z 6 --real":
            with self.subTest(flags):
                self.assertIs(self.report(flags)["passed"], True)

    def test_an_error_is_printed_once(self):
        errors = self.run_client("-x 12 -y 12 --pencils", status=1).stderr
        self.assertEqual(errors.count("pencils need 3 axes"), 1)


if __name__ == "__main__":
    unittest.main()

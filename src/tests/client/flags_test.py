"""clFFT-client on random data: its flags, output lines and exit codes."""

import unittest

from harness import PASS, ClientTest


class Flags(ClientTest):
    def test_default_run_names_the_device_and_passes(self):
        output = self.run_client("-v --printChosen -d").stdout
        self.assertIn("clFFT client API version:  2.12.2\nclFFT runtime version:     2.12.2\n", output)
        self.assertRegex(output, r"(?m)^Device: \S")
        self.assertIn("Compute units", output)
        self.assertIn("c2c:f32:1024, batch 1, forward, in place", output)
        self.assertIn(PASS, output)
        self.assertNotIn("gflops", output)
        self.assertTrue(list(self.folder.glob("clfft.kernel.*.cl")))

    def test_help_and_clinfo_run_nothing(self):
        for flags, line in [("-h", "--inLayout"), ("--clinfo", "Platform 0: "), ("-i", "  Device 0: ")]:
            output = self.run_client(flags).stdout
            self.assertIn(line, output)
            self.assertNotIn("Internal Client Test", output)

    def test_a_listed_device_can_be_chosen(self):
        name, flags = self.run_client("-i").stdout.split("  Device 0: ")[1].split(")\n")[0].rsplit(", ", 1)
        self.assertIn(f"Device: {name}", self.run_client(f"-x 8 {flags}").stdout)

    def test_timing_lines(self):
        output = self.run_client("-x 8 -b 100 -p 200 --explain").stdout
        milliseconds = self.number(output, "Execution wall time:", " ms")
        self.assertIn("\n\nExecution wall time:", output)
        self.assert_close(self.number(output, "Execution gflops:"), 100 * 5 * 8 * 3 / milliseconds / 1e6)
        self.assert_close(self.number(output, "Execution bandwidth:", " GB/s"), 100 * 8 * 16 / milliseconds / 1e6)
        self.assertEqual(output.count("gflops"), 1)
        self.assertRegex(output, r"FFTW wall time: [\d.e-]+ ms")
        self.assertIn("Time of pass 1:", output)
        self.assertIn(PASS, output)

    def test_json_is_all_of_standard_output(self):
        report = self.report("-v --printChosen -x 8 -b 3 -p 2 --inLayout 5 --outLayout 3 --double --explain")
        self.assertEqual([report[key] for key in ("format", "shape", "batch", "passed")], [1, "r2c:f64:8", 3, True])
        self.assertLess(report["error"], 1e-15)
        self.assert_close(report["gflops"], 3 * 2.5 * 8 * 3 / report["seconds"] / 1e9)
        self.assertGreater(report["fftw_seconds"], 0)
        self.assertEqual(len(report["pass_seconds"]), report["passes"])
        self.assertTrue(report["description"])

    def test_layouts_and_strides(self):
        for flags, shape, direction in [
            ("-x 8 -y 0 -z 0 -b 0 --inv --tune", "c2c:f32:8", "backward"),
            ("-x 6 -b 3 --isX 3 --iD 1 --inLayout 2 --outLayout 2", "c2c:f32:6", "forward"),
            ("-x 3 -z 2 -b 2 -o --isZ 7 --osX 2 --oD 40 --outLayout 2", "c2c:f32:3x1x2", "forward"),
            ("-x 5 -y 4 -b 2 --inLayout 3 --outLayout 5", "c2r:f32:5x4", "backward"),
            ("-x 6 -o --inLayout 5 --outLayout 4 --inv", "r2c:f32:6", "forward"),
        ]:
            with self.subTest(flags):
                report = self.report(flags)
                self.assertEqual([report["shape"], report["direction"], report["passed"]], [shape, direction, True])
                self.assertTrue(0 < report["error"] < 4e-7, report["error"])

    def test_a_wrong_result_fails(self):
        # The second transform's output overwrites most of the first's.
        self.assertIn(PASS.replace("PASS", "FAIL"), self.run_client("-x 8 -b 2 -o --oD 1", status=1).stdout)

    def test_bad_flags(self):
        for flags, cause in [
            ("--nonsense", "--nonsense"),
            ("-x twelve", "twelve"),
            ("--lenX=-8", "-8"),
            ("stray", "positional"),
            ("-g -c", "exclude"),
            ("--platform 99", "no platform 99"),
            ("--device 99", "device 99"),
            ("--inLayout 6", "--inLayout"),
            ("--inLayout 5 --outLayout 1", "CLFFT_NOTIMPLEMENTED"),
            ("--inLayout 5 --outLayout 4", "CLFFT_INVALID_PLAN"),
            ("-x 1048576 -b 1000000000", "CLFFT_INVALID_BUFFER_SIZE"),
            ("-x 4294967296 -y 4294967296", "CLFFT_INVALID_BUFFER_SIZE"),
            ("--output b.npy", "--input"),
        ]:
            self.assert_refused(flags, cause)


if __name__ == "__main__":
    unittest.main()

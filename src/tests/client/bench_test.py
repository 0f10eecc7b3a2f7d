"""clFFT-bench and its charts. No test here judges a speed."""

import json
import math
import os
import subprocess
import sys
import unittest

from harness import ClientTest

QUICK = "--mebibytes 1 --rounds 1"


class Bench(ClientTest):
    program = "clFFT-bench"

    def bench(self, flags, *more):
        output = self.run_client(f"{QUICK} --json out.json {flags}", *more).stdout
        return json.loads((self.folder / "out.json").read_text()), output

    def chart(self, *flags):
        return subprocess.run([sys.executable, os.environ["CLFFT_CHART"], "out.json", "chart.svg", *flags],
                              cwd=self.folder, capture_output=True, text=True, check=False)

    def test_peers_forms_and_summary(self):
        report, output = self.bench("c2c:f32:5 r2c:f64:6 --forms --explain --peers fftw --wisdom wisdom.json",
                                    "--clfft", os.environ["CLFFT_LIBRARY"])
        self.assertEqual([shape["batch"] for shape in report["shapes"]], [2**20 // 40, 2**20 // 48])
        results = [shape["results"] for shape in report["shapes"]]
        for result, backward, limit in zip(results, ["backward", "real-backward"], [4e-7, 1e-15]):
            self.assertEqual(set(result), {"clFFT", "copy", "FFTW", "other", backward, "in-place", "planar"})
            for label, entry in result.items():
                self.assertEqual(entry["status"], "ok", label)
                self.assertTrue(entry["error"] == 0 if label == "copy" else 0 < entry["error"] < limit, (label, entry))
            self.assertIn(result["clFFT"]["description"], output)
            self.assertEqual(len(result["clFFT"]["pass_seconds"]), result["clFFT"]["passes"])

        ratios = {peer: [result[peer]["seconds"] / result["clFFT"]["seconds"] for result in results]
                  for peer in ("FFTW", "other")}
        overall = report["summary"]["groups"][-1]
        self.assertAlmostEqual(overall["speed_against"]["FFTW"]["geometric_mean"], math.sqrt(math.prod(ratios["FFTW"])))
        self.assertAlmostEqual(overall["speed_against_best"]["worst"], min(ratios["FFTW"] + ratios["other"]))
        self.assertAlmostEqual(overall["speed_of_forms"]["backward"]["geometric_mean"],
                               results[0]["clFFT"]["seconds"] / results[0]["backward"]["seconds"])
        self.assertIn("Geometric means", output)
        self.assertIn("fftwf_codelet", (self.folder / "wisdom.json").read_text())

        self.assertEqual(self.chart().returncode, 0)
        self.assertIn("r2c:f64:6", (self.folder / "chart.svg").read_text())
        self.assertIn("no sweep", self.chart("--sweep").stderr)

    def test_a_faulty_peer_costs_only_its_own_results(self):
        report, output = self.bench("c2c:f32:2 c2c:f32:3 c2c:f32:4 c2c:f32:5 --peers none --timeout 15 --jobs 2",
                                    "--clfft", os.environ["CLFFT_FAULTY_PEER"])
        statuses = ["refused", "crashed", "hung", "wrong"]
        self.assertEqual([shape["results"]["other"]["status"] for shape in report["shapes"]], statuses)
        for status in statuses:
            self.assertIn(status, output)
        self.assertIsNone(report["summary"]["groups"][-1]["speed_against"]["other"])

    def test_vkfft(self):
        if not os.path.exists(os.path.join(os.environ["CLFFT_PROGRAMS"], "clFFT-bench-vkfft")):
            self.skipTest("VkFFT was not found at build time")
        report, _ = self.bench("r2c:f64:6 --peers VkFFT")
        self.assertEqual(report["shapes"][0]["results"]["VkFFT"]["status"], "ok")

    def test_sweep_is_seeded(self):
        report, _ = self.bench("--sweep 2 --peers none")
        self.assertEqual([shape["shape"] for shape in report["shapes"]], ["c2c:f32:12", "c2c:f32:762"])
        self.assertEqual(self.chart("--sweep").returncode, 0)
        self.assertIn("Length", (self.folder / "chart.svg").read_text())

    def test_features_and_device_limits(self):
        report, _ = self.bench("--features --device-limits --peers none")
        self.assertNotIn("shapes", report)
        self.assertEqual([feature["group"] for feature in report["features"]],
                         ["callbacks", "callbacks", "half storage", "convolution"])
        errors = [feature["results"][feature["group"]]["error"] for feature in report["features"]]
        self.assertTrue(1e-5 < errors.pop(2) < 1e-3 and max(errors) < 7.5e-7, errors)
        limits = report["device_limits"]
        self.assertEqual(set(limits["copy_bytes_per_second"]), {"1", "2", "4", "8", "16"})
        self.assertEqual(set(limits["broadcast_reads_per_second"]), {"global", "local"})
        self.assertEqual(limits["launch_seconds"]["transform_1024"]["passes"], 1)

    def test_operators(self):
        names = ["gemm:f32:9x7x5", "box:f64:16x24:30", "lud:f32:5", "inverse:f32:5"]
        report, output = self.bench("--explain --operators", ",".join(names))
        self.assertNotIn("shapes", report)
        self.assertEqual([operator["shape"] for operator in report["operators"]], names)
        peers = {library["name"] for library in report["libraries"]} - {"clFFT", "copy"}
        for operator in report["operators"]:
            results = operator["results"]
            ours = results.pop("clFFT")
            self.assertTrue(set(results) == {"copy"} if operator["group"] == "box" else set(results) <= peers)
            self.assertTrue(0 < ours["error"] < 1e-5, ours)
            self.assertEqual(len(ours["pass_seconds"]), len(ours["pass_names"]))
            self.assertIn(f" us in {ours['pass_names'][0]}", output)
            for label, result in results.items():
                self.assertEqual(result["status"], "ok", label)
                self.assertAlmostEqual(operator["speed_against"][label], result["seconds"] / ours["seconds"])
        if "OpenBLAS" in peers:
            self.assertRegex(output, r"OpenBLAS [\d.]+, \w+ kernels, \d+ threads")
            self.assertIn("OpenBLAS", report["operators"][2]["speed_against"])

    def test_solvers(self):
        report, _ = self.bench("--operators nqueens:8,cfd:f32:1 --peers loops")
        queens, flow = report["operators"]
        self.assertEqual((queens["shape"], set(queens["speed_against"])), ("nqueens:8", {"loops"}))
        self.assertEqual((flow["shape"], set(flow["speed_against"])), ("cfd:f32:1", {"copy", "loops"}))
        for result in (*queens["results"].values(), *flow["results"].values()):
            self.assertEqual(result["status"], "ok")
        self.assertTrue(0 < flow["results"]["clFFT"]["error"] < 1e-5)

    def test_bad_flags(self):
        (self.folder / "notes.txt").write_text("mine")
        for flags, cause in [
            ("1024", "kind:precision:lengths"),
            ("--group odd", "pow2"),
            ("--peers mkl", "mkl"),
            ("--operators fft", "the operators are"),
            ("--operators gemm:4096", "operator:precision:size"),
            ("--operators lud:f32:4x5", "no size of lud"),
            ("--operators box:f32:8:-1", "the radius"),
            ("--mebibytes 0", "at least 1"),
            ("--sweep 20000", "at most"),
            ("--peers none --clfft missing.so", "missing.so"),
            ("--peers fftw --wisdom notes.txt", "not a wisdom file"),
        ]:
            self.assert_refused(flags, cause)
        self.assertEqual((self.folder / "notes.txt").read_text(), "mine")


if __name__ == "__main__":
    unittest.main()

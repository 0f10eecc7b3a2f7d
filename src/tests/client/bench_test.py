"""clFFT-bench and its charts. No test here judges a speed."""

import json
import math
import os
import re
import signal
import subprocess
import sys
import unittest

from harness import ClientTest

QUICK = "--mebibytes 1 --rounds 1"
ARRANGED = ["c2c:f32:8x4@3,inplace", "c2c:f32:8@5,columns", "r2c:f64:6x4@3,inplace", "c2r:f32:5x3@2,inplace",
            "r2c:f32:6@7,columns", "c2c:f64:4x3@3,inplace,columns", "c2r:f32:6x5x4@1"]


class Bench(ClientTest):
    program = "clFFT-bench"

    def bench(self, flags, *more):
        output = self.run_client(f"{QUICK} --json out.json {flags}", *more).stdout
        return json.loads((self.folder / "out.json").read_text()), output

    def chart(self, *flags):
        return subprocess.run([sys.executable, os.environ["CLFFT_CHART"], "out.json", "chart.svg", *flags],
                              cwd=self.folder, capture_output=True, text=True, check=False)

    def require_worker(self, name):
        if not os.path.exists(os.path.join(os.environ["CLFFT_PROGRAMS"], f"clFFT-bench-{name}")):
            self.skipTest(f"{name} was not found at build time")

    def assert_all_right(self, report, library):
        """Hundreds of launches on their own output would overflow, if the input were not restored among them."""
        for shape in report["shapes"]:
            result = shape["results"][library]
            self.assertEqual(result["status"], "ok", (shape["shape"], library, result))
            self.assertLess(result["error"], 1e-15 if "f64" in shape["shape"] else 1e-6)
            if "inplace" in shape["shape"] or (shape["shape"].startswith("c2r") and library != "copy"):
                self.assertTrue(result["stayed_finite"], (shape["shape"], library))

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
        long_jobs = [result for result in results if min(result[peer]["seconds"] for peer in ratios) > 50e-6]
        self.assertEqual((overall["speed_against_best_over_50_us"] or {"shapes": 0})["shapes"], len(long_jobs))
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

    def test_batches_in_place_and_columns(self):
        report, output = self.bench(f"{' '.join(ARRANGED)} --peers fftw --explain",
                                    "--clfft", os.environ["CLFFT_LIBRARY"])
        self.assertEqual([shape["shape"] for shape in report["shapes"]], ARRANGED)
        self.assertEqual([shape["batch"] for shape in report["shapes"]], [3, 5, 3, 2, 7, 3, 1])
        for name in ("clFFT", "copy", "FFTW", "other"):
            self.assert_all_right(report, name)
        self.assertRegex(output, r"FFTW: fftw-3[\w.-]+, FFTW_MEASURE, \d+ threads; in single precision fftw-3")
        self.assertRegex(output, r"bake, ms: clFFT [\d.]+, FFTW [\d.]+, other [\d.]+")
        self.assertEqual(len({line.index("|") for line in output.splitlines() if re.match(r"\d/7 ", line)}), 1)
        for name, worst in report["summary"]["groups"][-1]["speed_against"].items():
            self.assertIn(f"{name}: {worst['worst']:.2f} ({worst['worst_shape']})", output)

    def test_shapes_are_read_as_people_type_them(self):
        report, _ = self.bench("--peers none", " C2C:F32:4 @ 2, Columns, inplace\r", "c2c:f32:4,columns")
        self.assertEqual([(shape["shape"], shape["batch"]) for shape in report["shapes"]],
                         [("c2c:f32:4@2,inplace,columns", 2), ("c2c:f32:4,columns", 2**20 // 32)])

    def test_forms_keep_the_arrangement(self):
        report, _ = self.bench("c2c:f32:4@3,inplace r2c:f32:4@3,columns --forms --peers none")
        self.assertEqual([set(shape["results"]) - {"clFFT", "copy"} for shape in report["shapes"]],
                         [{"backward", "planar"}, {"real-backward", "planar"}])

    def test_applications(self):
        """The first rows are enough: the whole group takes minutes of baking and planning."""
        command = [os.path.join(os.environ["CLFFT_PROGRAMS"], self.program), *QUICK.split(),
                   "--group", "applications", "--peers", "none"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
            row = next(line for line in process.stdout if line.startswith("1/"))
            os.killpg(process.pid, signal.SIGKILL)
        self.assertRegex(row, r"^1/31 r2c:f32:48x48x48@1 +[\d.]+ +[\d.]+ \|")

    def test_vkfft(self):
        self.require_worker("vkfft")
        report, output = self.bench("r2c:f64:6 c2c:f32:8x4@3,inplace c2c:f32:8@5,columns r2c:f32:6x4@3,inplace "
                                    "c2r:f32:6@2,inplace --peers VkFFT")
        self.assert_all_right(report, "VkFFT")
        self.assertRegex(output, r"VkFFT: \d+\.\d+\.\d+ on OpenCL")

    def test_vkfft_convolves(self):
        self.require_worker("vkfft")
        report, output = self.bench("--features --peers vkfft")
        result = report["features"][-1]["results"]["VkFFT, fused"]
        if "VkFFT: 1.3.4" in output and result["status"] in ("refused", "crashed"):
            self.skipTest("VkFFT 1.3.4 as released writes a kernel for this that does not compile")
        self.assertEqual(result["status"], "ok")
        self.assertTrue(0 < result["error"] < 2e-6, result)
        self.assertRegex(output, r"VkFFT, fused: [\d.]+ us, speed")

    def test_mkl(self):
        self.require_worker("mkl")
        report, output = self.bench(f"{' '.join(ARRANGED)} --peers fftw,mkl")
        self.assert_all_right(report, "MKL")
        threads = re.search(r"FFTW_MEASURE, (\d+) threads", output)[1]
        self.assertRegex(output, rf"MKL: 20\d\d\.\d+\.\d+, {threads} threads, the code for \w+")
        for shape in report["shapes"]:
            self.assertIn(shape["results"]["MKL"]["threads"], (1, int(threads)))

    def test_peers_on_cuda(self):
        self.require_worker("cufft")
        self.require_worker("vkfft-cuda")
        if "NVIDIA" not in self.bench("c2c:f32:2@1 --peers none")[0]["device"]:
            self.assert_refused("--peers vkfft-cuda", "VkFFT-CUDA does not start")
            self.skipTest("the device is not NVIDIA's")
        report, output = self.bench(f"{' '.join(ARRANGED)} --cuda --peers cufft,vkfft-cuda")
        for name in ("clFFT", "copy", "cuFFT"):
            self.assert_all_right(report, name)
        self.assertEqual([shape["results"]["VkFFT-CUDA"]["status"] for shape in report["shapes"]],
                         ["refused" if name == "r2c:f32:6@7,columns" else "ok" for name in ARRANGED])
        self.assertRegex(output, r"VkFFT-CUDA: [\d.]+ on CUDA [\d.]+")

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

    def test_pipelines(self):
        names = ["spectrogram:f32:15:4:9", "istft:f32:15:4:9", "welch-detrended:f64:16:8:300", "channeliser:f32:8:3:11",
                 "filter:f32:6:9001", "bank:f32:9:3:6"]
        report, _ = self.bench("--peers fftw --pipelines", ",".join(names))
        self.assertEqual([pipeline["shape"] for pipeline in report["operators"]], names)
        for pipeline in report["operators"]:
            self.assertEqual(set(pipeline["speed_against"]), {"copy", "FFTW"})
            self.assertTrue(0 < pipeline["results"]["clFFT"]["error"] < 1.2e-6, pipeline)
        self.assert_refused("--pipelines welch:f32:16:8:4:2", "LENGTH:HOP:FRAMES")
        self.assert_refused("--pipelines stft", "the pipelines are spectrogram")

    def test_solvers(self):
        report, _ = self.bench("--operators nqueens:8,cfd:f32:1 --peers loops")
        queens, flow = report["operators"]
        self.assertEqual((queens["shape"], set(queens["speed_against"])), ("nqueens:8", {"loops"}))
        self.assertEqual((flow["shape"], set(flow["speed_against"])), ("cfd:f32:1", {"copy", "loops"}))
        for result in (*queens["results"].values(), *flow["results"].values()):
            self.assertEqual(result["status"], "ok")
        self.assertTrue(0 < flow["results"]["clFFT"]["error"] < 1e-5)

    def test_checksums_diffusion_and_clusters(self):
        report, _ = self.bench("--operators crc:10000,srad:f32:9x10,kmeans:f32:50x3x4,kmeans:f64:50x20x40 "
                               "--peers loops,zlib")
        self.assertEqual({operator["shape"]: set(operator["speed_against"]) for operator in report["operators"]},
                         {"crc:10000:10000": {"copy", "zlib"}, "crc:8192:4096": {"copy", "zlib"},
                          "srad:f32:9x10": {"copy", "loops"}, "kmeans:f32:50x3x4": {"copy", "loops"},
                          "kmeans:f64:50x20x40": {"loops"}})
        for operator in report["operators"]:
            self.assertEqual({result["status"] for result in operator["results"].values()}, {"ok"}, operator["shape"])

    def test_bad_flags(self):
        (self.folder / "notes.txt").write_text("mine")
        for flags, cause in [
            ("1024", "kind:precision:lengths"),
            ("--group odd", "pow2"),
            ("c2c:f32:8@0", "a batch is from 1"),
            ("c2c:f32:8@", "a batch is from 1"),
            ("c2c:f32:8@2@3", "more than one batch"),
            ("c2c:f32:8@2,rows", "'rows' is neither inplace nor columns"),
            ("c2c:f32:8,inplace@2", "'inplace@2' is neither"),
            ("r2c:f32:8@2,inplace,columns", "real columns cannot be in place"),
            ("--peers kissfft", "kissfft"),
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

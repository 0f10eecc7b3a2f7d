"""clFFT-callback-client: its scenarios, output lines and users' snippets."""

import unittest

from harness import PASS, ClientTest

# As an editor on Windows saves it, with what could mislead a search for the function's name.
GAIN = """\ufeff// void decoy(void) {
#define UNUSED(x) \\
  void ignored(x) {}
typedef struct __attribute__((packed)) { float a; } Gain;
float2 scaled(float2 x, float gain) { return gain * x; }
__attribute__((always_inline)) float2 apply(__global void* in, uint offset, __global void* gains)
/* applies (a) gain */ {
  return scaled(((__global float2*)in)[offset], ((__global Gain*)gains)[offset].a);
}
__constant float unused[2] = {(1), 2};
// no newline""".replace("\n", "\r\n")

ACCUMULATE = """
void post(__global void* out, uint offset, __global void* sums, float2 bin) {
  ((__global float*)sums)[offset] += bin.x;
}
void discard(__global void* out, uint offset, __global void* sums, float2 bin) {}
"""


class Callbacks(ClientTest):
    program = "clFFT-callback-client"

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def test_zero_padding_has_the_first_version_s_lines(self):
        output = self.run_client("-x 16 -b 3 -p 1").stdout
        times = []
        for label in ["Separate Pre-process Kernel", "with clFFT Pre-callback"]:
            times.append(self.number(output, f"Execution wall time ({label}):", " ms"))
            self.assert_close(self.number(output, f"Execution gflops ({label}):"), 3 * 5 * 16 * 4 / times[-1] / 1e6)
        self.assert_close(self.number(output, "Speed-up from callbacks:"), times[0] / times[1])
        self.assertEqual(output.count(PASS), 2)

    def test_magnitudes_have_the_last_version_s_lines(self):
        output = self.run_client("--scenario magnitude -b 2").stdout
        self.assertIn("Running FFT for length 1024 and batch size 2\n", output)
        for label in ["Separate Pre and Post process kernels", "with clFFT Callback"]:
            self.assertGreater(self.number(output, f"Execution wall time ({label}):", " ms"), 0)
            self.assertIn(f"Internal Client Test ({label}) *****PASS*****", output)

    def test_other_types_ranks_and_scenarios(self):
        for flags, shape, limit in [("-t 2 -x 7 -y 3 --double", "r2c:f64:7x3", 1e-15),
                                    ("-t 3 -x 4 -y 5 -z 2", "c2r:f32:4x5x2", 4e-7),
                                    ("--scenario power -x 16", "c2c:f32:16", 8e-7)]:
            with self.subTest(flags):
                report = self.report(f"{flags} -b 3")
                self.assertEqual(report["shape"], shape)
                for run in report["separate"], report["fused"]:
                    self.assertTrue(run["passed"] and 0 < run["error"] < limit, run)
                self.assert_close(report["speed_up"], report["separate"]["seconds"] / report["fused"]["seconds"])

    def test_a_user_s_snippets(self):
        self.write("gain.cl", GAIN)
        self.write("sum.cl", ACCUMULATE)
        output = self.run_client("-x 16 -b 3 --pre gain.cl --post sum.cl").stdout
        self.assertIn("Pre-callback: apply\nPost-callback: post\n", output)
        self.assertEqual(output.count("*****PASS*****"), 2)
        self.assert_refused("-x 16 -b 3 --post sum.cl --post-name discard", "nothing to check")

    def test_a_snippet_may_read_its_input_as_halves(self):
        self.write("half.cl", "float2 pre(__global void* p, uint i, __global void* u) {\n"
                              "  return vload_half2(i, (__global half*)p);\n}\n")
        self.assertTrue(self.report("-x 64 -b 16 --pre half.cl")["fused"]["passed"])

    def test_a_snippet_that_differs_when_fused_fails(self):
        self.write("a.cl", "float2 f(__global void* in, uint i, __global void* u) { return get_global_id(0) + 1; }")
        report = self.report("-x 16 -b 3 --pre a.cl", status=1)
        self.assertEqual([report["separate"]["passed"], report["fused"]["passed"]], [True, False])

    def test_bad_input(self):
        self.write("typo.cl", "\nfloat2 pre(__global void* in, uint i, __global void* u) {\n  return misspelt;\n}\n")
        self.write("empty.cl", "// nothing\n")
        (self.folder / "wide.cl").write_text(ACCUMULATE, encoding="utf-16")
        for flags, cause in [
            ("-x 16 --pre typo.cl", "misspelt"),
            ("--pre empty.cl", "no function is defined in empty.cl"),
            ("--post wide.cl", "UTF-8"),
            ("--post missing.cl", "missing.cl"),
            ("--pre-name f", "needs --pre"),
            ("--pre typo.cl --scenario pad", "--scenario"),
            ("-t 4", "no type 4"),
            ("--scenario blur", "blur"),
            ("--scenario magnitude -t 1", "-t 2"),
            ("--scenario power -t 3", "forward"),
            ("-x 1048576 -b 1000000000", "CLFFT_INVALID_BUFFER_SIZE"),
        ]:
            self.assert_refused(flags, cause)

    def test_an_endless_file_is_refused(self):
        self.assert_refused("--pre /dev/zero", "larger than the limit of 1 MiB")


if __name__ == "__main__":
    unittest.main()

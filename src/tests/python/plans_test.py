"""Plans, callbacks, the cache, and the change from the quick kernels to a shape's own."""

import dataclasses
import unittest
from unittest import mock

import clfft
import numpy as np
import scipy.fft
from clfft import _cache, _numpy
from support import Case, noise

TAPER = """
#define FRAME 16 // not a function(){}
float scaled(short sample) { return sample / 4.0f; }
float tapered(__global void* in, uint offset, __global void* window) {
  return scaled(((__global short*)in)[offset]) * ((__global float*)window)[offset % FRAME];
}
/* void nor_this() {} */
"""
POWER = """
void power(__global void* out, uint offset, __global void* gain, __global void* calls, float2 bin) {
  ((__global float*)out)[offset] = dot(bin, bin) * *(__global float*)gain;
  atomic_inc((__global int*)calls);
}
"""


class Plans(Case):
    def test_one_runs_on_any_layout_of_its_shape(self):
        plan = clfft.Plan(clfft.irfft2, (3, 4, 5), np.complex64, s=(4, 9), norm="ortho", effort="quick")
        x = noise((3, 4, 5), "c8")
        expected = scipy.fft.irfft2(x, (4, 9), norm="ortho")
        self.assertEqual((plan.out_shape, plan.out_dtype), (expected.shape, expected.dtype))
        self.assertIn("pass 1", plan.description())
        self.assert_close(plan(x), expected)
        self.assert_close(plan(np.asfortranarray(x), np.empty((3, 4, 9), "f4")), expected)
        with scipy.fft.set_backend(clfft, only=True):
            self.assert_close(scipy.fft.irfft2(x, (4, 9), norm="ortho", plan=plan), expected)
            self.assertRaisesRegex(ValueError, "another transform", scipy.fft.irfft2, x, plan=plan)
        self.assertRaisesRegex(ValueError, r"shape \(3, 4, 5\)", plan, x[1:])

    def test_callbacks_see_their_userdata_at_each_run(self):
        window, gain, calls = np.hanning(16).astype("f4"), np.ones(1, "f4"), np.zeros(1, "i4")
        pre, post = clfft.Callback(TAPER, window), clfft.Callback(POWER, [gain, calls])
        plan = clfft.Plan("rfft", (5, 16), np.float32, pre=pre, post=post)
        samples, out = noise((5, 16), "i2"), np.empty((5, 9), "f4")
        for run in (1, 2):
            gain[0] = run
            self.assert_close(plan(samples, out), run * abs(scipy.fft.rfft(samples / np.float32(4) * window)) ** 2)
            self.assertEqual(calls[0], run * out.size)

    def test_userdata_that_is_given_twice_is_one_array(self):
        pre = "float mark(__global void* in, uint i, __global void* u) { return ((__global float*)u)[i] = 1; }"
        post = "void drop(__global void* out, uint i, __global void* u, float2 bin) {}"
        marks = np.zeros(16, "f4")

        def plan_with(second):
            return clfft.Plan("rfft", 16, "f4", pre=clfft.Callback(pre, marks), post=clfft.Callback(post, second))

        plan = plan_with(marks.reshape(4, 4))
        plan(noise(16, "f4"))
        self.assertEqual(marks.sum(), 16)
        self.assertRaisesRegex(ValueError, "out overlaps userdata", plan, noise(16, "f4"), marks[4:])
        self.assertRaisesRegex(ValueError, "overlap in part", plan_with, marks[4:])

    def test_a_compile_error_has_the_log(self):
        broken = "float2 load(__global void* in, uint offset, __global void* data) {\n  return missing_name;\n}"
        with self.assertRaisesRegex(clfft.CompileError, r"(?s):2:.*missing_name") as caught:
            clfft.Plan(clfft.fft, 8, np.complex64, pre=broken)
        self.assertEqual(caught.exception.status, "CLFFT_BUILD_PROGRAM_FAILURE")

    def test_refusals(self):
        for kind, words, function, arguments in [
            (ValueError, "not one of the transforms", np.sum, {}),
            (TypeError, "but not axes", clfft.fft, {"axes": 0}),
            (ValueError, "take no callbacks", clfft.ihfft, {"pre": TAPER}),
            (TypeError, "gives complex64", clfft.fft, {"pre": TAPER}),
            (ValueError, "no function", clfft.rfft, {"pre": "// nothing"}),
            (ValueError, "contiguous", clfft.rfft, {"pre": clfft.Callback(TAPER, noise(8)[::2])}),
            (clfft.ArgumentError, "9", clfft.rfft, {"pre": clfft.Callback(TAPER, [noise(1)] * 9)}),
        ]:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                clfft.Plan(function, 16, np.float32, **arguments)


class Cache(Case):
    def setUp(self):
        clfft.clear_cache()

    def test_it_is_bounded_in_number_and_in_bytes(self):
        with mock.patch.object(clfft.defaults, "most_plans", 3):
            for length in (5, 6, 7, 5, 8):
                clfft.rfft(noise(length, "f4"))
            self.assertEqual(sorted(recipe.axes[0][0] for _, recipe, _ in _cache._runners), [5, 7, 8])
        with mock.patch.object(clfft.defaults, "most_bytes", 1 << 20):
            for length in range(4001, 4012):
                clfft.rfft(noise(length, "f4"))
                self.assertLessEqual(clfft.cache_info().bytes, 1 << 20)
            self.assertIn(clfft.cache_info().plans, range(2, 11))

    def test_a_shape_gets_its_own_kernels_after_a_bakes_time_unless_pinned(self):
        x = noise(24, "c8")
        ticks = iter(np.arange(1000) * 0.3)  # a run takes one
        with mock.patch.object(_cache, "time", mock.Mock(perf_counter=lambda: next(ticks))):
            for effort, quick_runs in (("auto", 4 if _numpy.host(None).is_cpu else 2), ("quick", 6), ("estimate", 0)):
                clfft.clear_cache()
                for run in range(6):
                    self.assert_close(clfft.fft(x, effort=effort), scipy.fft.fft(x))
                    (runner,) = _cache._runners.values()
                    description = runner.baked(_numpy.host(None)).plan.description()
                    self.assertEqual("quick" in description, run < quick_runs, (effort, run))


class Devices(Case):
    def test_each_can_be_chosen(self):
        x = noise(12, "f4")
        for number, device in enumerate(clfft.devices()):
            self.assertTrue(device.name and device.platform and device.memory_bytes)
            for choice in (number, device):
                self.assert_close(clfft.rfft(x, device=choice), scipy.fft.rfft(x))

    def test_arrays_are_copied_to_one_that_is_no_cpu(self):
        apart = _numpy.Host(dataclasses.replace(clfft.devices()[0], is_cpu=False))
        x, room = noise((4, 12), "f4")[:, ::2], np.full((8, 4), 7, "c8")
        enqueue = apart.enqueue

        def beside_another_thread(*arguments):
            room[1::2] = 8
            enqueue(*arguments)

        apart.enqueue = beside_another_thread
        with mock.patch("clfft._arrays.host", return_value=apart):
            self.assert_close(clfft.rfft(x, out=room[::2]), scipy.fft.rfft(x))
        self.assertTrue((room[1::2] == 8).all())


if __name__ == "__main__":
    unittest.main()

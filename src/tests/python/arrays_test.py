"""The arrays of PyOpenCL, PyTorch and CuPy. What this machine lacks is reported as skipped."""

import functools
import itertools
import unittest
import warnings
from unittest import mock

import clfft
import numpy as np
import operators_test
import scipy.fft
import signal_test
from support import Case, noise, optional, wide_column
from transforms_test import NAMES, REAL_INPUT, is_trigonometric, random_arguments

cl, torch, cupy = optional("pyopencl"), optional("torch"), optional("cupy")
HAS_CUDA = torch is not None and torch.cuda.is_available()

DOUBLED = """
float2 load(__global void* in, uint offset, __global void* gain) {
  return ((__global float2*)in)[offset] * *(__global float*)gain;
}
"""


class AnyArrays:
    """A subclass says how to put an array on its device, and how to get it back."""

    def test_every_transform_on_a_view(self):
        generator = np.random.default_rng(1)
        for name, dtype in itertools.product(NAMES, ["f4", "i2", "c8"]):
            if dtype == "c8" and name.startswith(REAL_INPUT):
                continue
            x, arguments = noise((6, 9, 10), dtype), random_arguments(generator, name, 3)
            with self.subTest(name, dtype=dtype, **arguments):
                there = self.put(x)
                result = getattr(clfft, name)(there[1:, ::2], **arguments)
                self.assertIs(type(result), type(there))
                self.assert_close(self.get(result), getattr(scipy.fft, name)(x[1:, ::2], **arguments))
                np.testing.assert_array_equal(self.get(there), x)

    def test_a_repeated_call_sees_each_array_as_it_is(self):
        views = [np.s_[:6, :6], np.s_[::2, :6], np.s_[:6, ::2], np.s_[1:7, 1:7], np.s_[:5, :6], np.s_[:]]
        for seed, dtype, view, name in itertools.product(range(3), ["f4", "c8", "f8"], views, ["fft", "irfft2"]):
            x = noise((12, 12), dtype, seed)
            for arguments in {}, {"norm": "ortho"}:
                result = getattr(clfft, name)(self.put(x)[view], **arguments)
                self.assert_close(self.get(result), getattr(scipy.fft, name)(x[view], **arguments))

    def test_a_repeated_call_outlives_the_cache(self):
        for seed in range(4):
            x = noise(1 << 17, "c8", seed)  # it needs scratch
            self.assert_close(self.get(clfft.fft(self.put(x))), scipy.fft.fft(x))
            if seed == 1:
                clfft.clear_cache()

    def test_out(self):
        x = noise((4, 6), "c8")
        there, room = self.put(x), self.put(np.zeros((8, 6), "c8"))
        clfft.fft(there, out=room[1::2])
        self.assert_close(self.get(room)[1::2], scipy.fft.fft(x))
        self.assertFalse(self.get(room)[::2].any())
        self.assertIs(clfft.fft(there, out=there), there)
        self.assert_close(self.get(there), scipy.fft.fft(x))
        self.assertRaisesRegex(TypeError, "out must be", clfft.fft, there, out=x)
        self.assertEqual(tuple(clfft.rfft(self.put(np.zeros((0, 4), "f4"))).shape), (0, 3))

    def test_a_plan_with_userdata(self):
        x = noise(8, "c8")
        gain = self.put(np.full(1, 2, "f4"))
        plan = clfft.Plan(clfft.fft, 8, np.complex64, like=gain, pre=clfft.Callback(DOUBLED, gain))
        self.assert_close(self.get(plan(self.put(x))), 2 * scipy.fft.fft(x))


@functools.cache
def opencl_queue():
    optional("pyopencl.array")
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    device = min(devices, key=lambda device: device.type & cl.device_type.CPU)
    properties = device.queue_properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    return cl.CommandQueue(cl.Context([device]), properties=properties)


@unittest.skipUnless(cl, "PyOpenCL is not installed")
class OnOpenCL(Case):
    """Its queue is out of order where it can be, so that only events order the work."""

    @staticmethod
    def put(x):
        queue = opencl_queue()
        return cl.array.to_device(queue, np.ascontiguousarray(x))

    @staticmethod
    def get(x):
        return x.get()


@unittest.skipUnless(torch, "PyTorch is not installed")
class OnTorch(Case):
    where = "cpu"

    def put(self, x):
        return torch.tensor(np.ascontiguousarray(x), device=self.where)

    def get(self, x):
        self.assertEqual(x.device.type, self.where)
        return x.detach().cpu().numpy()


@unittest.skipUnless(HAS_CUDA, "PyTorch has no GPU")
class OnTorchCuda(OnTorch):
    where = "cuda"


@unittest.skipUnless(cupy and cupy.is_available(), "CuPy is not installed, or has no GPU")
class OnCuPy(Case):
    @staticmethod
    def put(x):
        return cupy.asarray(x)

    @staticmethod
    def get(x):
        return x.get()


class PyOpenCL(OnOpenCL, AnyArrays):
    def test_a_reversed_view_and_the_queue(self):
        x = noise(10, "f4")
        result = clfft.rfft(self.put(x)[::-1])
        self.assertEqual(result.queue, opencl_queue())
        self.assert_close(result.get(), scipy.fft.rfft(x[::-1]))
        self.assertRaisesRegex(ValueError, "no queue", clfft.rfft, self.put(x).with_queue(None))
        self.assertRaisesRegex(ValueError, "stays where it is", clfft.rfft, self.put(x), device=0)

    def test_what_was_made_for_the_host_says_so(self):
        there = self.put(noise(2))
        self.assertRaisesRegex(TypeError, "like=", clfft.Plan("rfft", 2, float, effort="quick"), there)
        self.assertRaisesRegex(TypeError, "like=", clfft.ops.SparseMatrix(([1.0], [0], [0, 1]), 2).multiply, there)

    def test_it_waits_for_the_arrays_events(self):
        x, gate = noise(16, "c8"), cl.UserEvent(opencl_queue().context)
        there, values = self.put(x * 0), self.put(x)
        clfft.fft(there).finish()
        there.add_event(cl.enqueue_copy(there.queue, there.data, values.data, wait_for=[gate]))
        result = clfft.fft(there)
        gate.set_status(cl.command_execution_status.COMPLETE)
        self.assert_close(result.get(), scipy.fft.fft(x))


class Tensors(AnyArrays):
    def test_lazy_conjugates_and_other_types(self):
        x = noise(12, "c8")
        self.assert_close(self.get(clfft.fft(self.put(x).conj())), scipy.fft.fft(x.conj()))
        self.assert_close(self.get(clfft.rfft(self.put(x).conj().imag)), scipy.fft.rfft(-x.imag))
        coarse = self.put(x.real).bfloat16()
        self.assert_close(self.get(clfft.rfft(coarse)), scipy.fft.rfft(self.get(coarse.float())))

    def test_gradients_of_the_first_and_second_order(self):
        generator = np.random.default_rng(2)
        for name, dtype in itertools.product(NAMES * 2, ["f8", "c16"]):
            if dtype == "c16" and name.startswith(REAL_INPUT):
                continue
            x, arguments = self.put(noise((3, 4, 5), dtype)).requires_grad_(), random_arguments(generator, name, 3)
            if is_trigonometric(name):
                arguments["orthogonalize"] = bool(generator.integers(2))
            function = functools.partial(getattr(clfft, name), **arguments)
            with self.subTest(name, dtype=dtype, **arguments):
                self.check_gradients(function, x)

    def test_gradients_of_convolutions_and_spectra(self):
        signal = clfft.signal
        for dtype, mode in itertools.product(("f8", "c16"), ("full", "same", "valid")):
            shapes = [((2, 1, 7), (1, 3, 3), 2), ((3, 2), (4, 5), None), ((4, 1), (1, 3), None)]
            for first, second, axes in shapes:
                pair = [self.put(x).requires_grad_() for x in (noise(first), noise(second, dtype, 1))]
                for function in (functools.partial(signal.fftconvolve, axes=axes), signal.correlate):
                    with self.subTest(function, dtype=dtype, mode=mode, first=first):
                        self.check_gradients(functools.partial(function, mode=mode), *pair)
        x = self.put(noise((2, 30))).requires_grad_()
        self.check_gradients(lambda x: signal.stft(x, nperseg=8, boundary="odd")[2], x)
        self.check_gradients(lambda x: signal.welch(x, nperseg=7)[1], x)
        self.check_gradients(lambda x: signal.channelize(x, 4, 3, 2), x)
        self.check_gradients(lambda z: signal.istft(z, noverlap=5)[1], self.put(noise((5, 6), "c16")).requires_grad_())

    def check_gradients(self, function, *inputs):
        self.assert_close(self.get(function(*inputs)), self.get(function(*(x.detach() for x in inputs))))
        self.assertTrue(torch.autograd.gradcheck(function, inputs, fast_mode=True, check_forward_ad=True))
        self.assertTrue(torch.autograd.gradgradcheck(function, inputs, fast_mode=True, check_fwd_over_rev=True))

    def test_a_gradient_is_never_lost_in_silence(self):
        x = self.put(noise((4, 4), "c16")).requires_grad_()
        self.assertRaisesRegex(ValueError, "gradient", clfft.fft, x, out=torch.empty_like(x))
        self.assertRaisesRegex(ValueError, "gradient", clfft.ops.transpose, x)
        self.assertRaisesRegex(ValueError, "gradient", clfft.ops.molecule_size, x.real)
        with torch.autograd.forward_ad.dual_level():
            dual = torch.autograd.forward_ad.make_dual(x.detach(), x.detach())
            self.assertRaisesRegex(ValueError, "gradient", clfft.ops.transpose, dual)
        gain, signal = self.put(np.full(1, 2, "f4")).requires_grad_(), noise(8, "c8")
        plan = clfft.Plan(clfft.fft, 8, np.complex64, like=gain, pre=clfft.Callback(DOUBLED, gain))
        self.assertRaisesRegex(ValueError, "gradient", plan, self.put(signal))
        with torch.no_grad():
            self.assert_close(self.get(plan(self.put(signal))), 2 * scipy.fft.fft(signal))
        factor = torch.ones_like(x)
        product = (x * factor).abs().sum()
        clfft.fft(factor, out=factor)
        self.assertRaisesRegex(RuntimeError, "modified by an inplace operation", product.backward)


class Torch(OnTorch, Tensors):
    def test_a_plan_takes_both_kinds_of_host_array(self):
        x = noise(8, "c8")
        for of_plan, of_call in itertools.permutations((np.asarray, self.put)):
            gain = of_plan(np.full(1, 2, "f4"))
            plan = clfft.Plan(clfft.fft, 8, np.complex64, like=gain, pre=clfft.Callback(DOUBLED, gain))
            self.assert_close(np.asarray(plan(of_call(x))), 2 * scipy.fft.fft(x))

    def test_a_view_that_spans_more_than_a_buffer(self):
        column = torch.from_numpy(wide_column())
        self.assert_close(self.get(clfft.rfft(column)), scipy.fft.rfft(column.numpy()))

    def test_a_compiled_function_calls_it_between_graphs(self):
        plan = clfft.Plan("dct", 16, float, effort="quick")

        def gradient(x):
            x = x.detach().requires_grad_()
            loss = plan(2 * x).sum() + clfft.signal.fftconvolve(clfft.dst(x), x).sum()
            (loss * float(clfft.dct([1.0, 2.0])[0])).backward()
            return x.grad

        x = self.put(noise(16))
        self.assert_close(self.get(torch.compile(gradient, backend="eager")(x)), self.get(gradient(x)))

    def test_a_repeated_call_sees_what_strides_do_not_tell(self):
        x = noise(8, "c16")
        there = self.put(x)
        clfft.fft(there)
        self.assert_close(self.get(clfft.fft(there.conj())), scipy.fft.fft(x.conj()))
        self.assert_close(self.get(clfft.fft(torch._neg_view(there))), scipy.fft.fft(-x))
        self.assertRaisesRegex(TypeError, "layout", clfft.fft, there.to_sparse())
        self.assertTrue(clfft.fft(there.requires_grad_()).requires_grad)

    def test_tracing_and_vmap_are_refused(self):
        x = self.put(noise((2, 4)))
        clfft.dct(x)
        with self.assertRaisesRegex(NotImplementedError, "jit.trace"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            torch.jit.trace(lambda x: clfft.dct(x), x)
        self.assertRaisesRegex(NotImplementedError, "vmap", torch.vmap(clfft.dct), x)
        self.assertRaisesRegex(NotImplementedError, "torch.func", torch.func.grad(lambda x: clfft.dct(x).sum()), x)


class TorchCuda(OnTorchCuda, Tensors):
    def test_work_follows_the_current_stream(self):
        x = noise(1 << 16, "c8")
        there, values, stream = self.put(x * 0), self.put(x), torch.cuda.Stream()
        clfft.fft(there)
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(10**9)
            there.copy_(values)
            result = clfft.fft(there)
            self.assertFalse(stream.query())
            self.assert_close(self.get(result), scipy.fft.fft(x))

    def test_a_repeated_call_takes_the_short_way(self):
        there = self.put(noise(8, "c8"))
        clfft.fft(there)
        with mock.patch("clfft._functions.locate", side_effect=AssertionError("the long way")):
            self.assertEqual(clfft.fft(there.clone()).shape, there.shape)

    def test_scratch_is_pytorchs(self):
        there = self.put(noise(1 << 20, "c8"))
        out = torch.empty_like(there)
        clfft.clear_cache()
        torch.cuda.reset_peak_memory_stats()
        clfft.fft(there, out=out)
        self.assertGreaterEqual(torch.cuda.max_memory_allocated() - torch.cuda.memory_allocated(), there.nbytes)
        self.assertLess(clfft.cache_info().bytes, there.nbytes / 10)

    def test_a_graph_outlives_the_cache(self):
        x = noise(1 << 16, "f4")
        there, graph = self.put(x * 0), torch.cuda.CUDAGraph()
        clfft.rfft(there)
        clfft.rfft(there)
        with torch.cuda.graph(graph):
            result = clfft.rfft(there)
        clfft.clear_cache()
        there.copy_(self.put(x))
        graph.replay()
        self.assert_close(self.get(result), scipy.fft.rfft(x))


class CuPy(OnCuPy, AnyArrays):
    @unittest.skipUnless(HAS_CUDA, "PyTorch has no GPU")
    def test_a_repeated_call_keeps_the_package_of_its_array(self):
        x = self.put(noise(8, "c8"))
        for there in (x, torch.from_dlpack(x)) * 2:
            self.assertIs(type(clfft.fft(there)), type(there))

    def test_work_follows_the_current_stream(self):
        x = noise(1 << 16, "c8")
        there, values = self.put(x * 0), self.put(x)
        pause = cupy.RawKernel(
            'extern "C" __global__ void pause() { for (auto t = clock64(); clock64() - t < 1000000000;); }', "pause"
        )
        clfft.fft(there[::-1])
        cupy.cuda.Device().synchronize()
        with cupy.cuda.Stream(non_blocking=True) as stream:
            pause((1,), (1,), ())
            there[:] = values
            result = clfft.fft(there[::-1])
            self.assertFalse(stream.done)
            self.assert_close(result.get(), scipy.fft.fft(x[::-1]))


class SignalsOnOpenCL(OnOpenCL, signal_test.Signals):
    has_arithmetic = False


class SignalsOnTorch(OnTorch, signal_test.Signals):
    pass


class SignalsOnTorchCuda(OnTorchCuda, signal_test.Signals):
    pass


class SignalsOnCuPy(OnCuPy, signal_test.Signals):
    pass


class OperatorsOnOpenCL(OnOpenCL, operators_test.Operators):
    pass


class OperatorsOnTorch(OnTorch, operators_test.Operators):
    pass


class OperatorsOnTorchCuda(OnTorchCuda, operators_test.Operators):
    pass


class OperatorsOnCuPy(OnCuPy, operators_test.Operators):
    pass


if __name__ == "__main__":
    unittest.main()

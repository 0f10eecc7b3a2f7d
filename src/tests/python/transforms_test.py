"""The functions of scipy.fft on NumPy's arrays, against SciPy's."""

import inspect
import itertools
import pickle
import tracemalloc
import unittest
from unittest import mock

import clfft
import numpy as np
import scipy.fft
from support import Case, noise, wide_column

NAMES = [name for name in clfft.__all__ if hasattr(scipy.fft, name)]
REAL_INPUT = ("rfft", "ihfft")
NORMS = (None, "backward", "ortho", "forward")
# Older versions of SciPy weigh the wrong edge of DST-II and DST-III.
SINE_TYPES = (1, 2, 3, 4) if np.isclose(np.linalg.norm(scipy.fft.dst([1, 2], norm="ortho")), 5**0.5) else (1, 4)


def is_trigonometric(name):
    return "dct" in name or "dst" in name


def random_view(generator, dtype):
    """Steps, reversals, a permutation, and sometimes a broadcast axis."""
    shape = generator.integers(2, 13, generator.integers(2, 5))
    steps = generator.choice([1, 1, 1, 2, 3, -1], len(shape))
    x = noise(shape * abs(steps), dtype)[tuple(slice(None, None, step) for step in steps)]
    if generator.random() < 0.2:
        x = np.broadcast_to(x[:1], x.shape)
    return x.transpose(generator.permutation(x.ndim))


def random_arguments(generator, name, rank):
    arguments = {"norm": NORMS[generator.integers(4)]}
    count = 2 if name.endswith("2") else int(generator.integers(1, rank + 1)) if name.endswith("n") else 1
    axes = [int(axis) - rank * int(generator.integers(2)) for axis in generator.permutation(rank)[:count]]
    lengths = generator.integers(2, 20, count).tolist() if generator.random() < 0.5 else None
    if name[-1] in "2n":
        arguments |= {"s": lengths, "axes": axes}
    else:
        arguments |= {"n": lengths and lengths[0], "axis": axes[0]}
    if is_trigonometric(name):
        arguments["type"] = int(generator.choice(SINE_TYPES if "dst" in name else (1, 2, 3, 4)))
    return arguments


class Results(Case):
    def test_every_transform_of_scipy_is_here_with_its_signature(self):
        transforms = {name for name in scipy.fft.__all__ if name.rstrip("2n").endswith(("fft", "dct", "dst"))}
        self.assertEqual(set(NAMES), transforms)
        for name in NAMES:
            function = getattr(clfft, name)
            ours, theirs = (inspect.signature(f).parameters.values() for f in (function, getattr(scipy.fft, name)))
            self.assertEqual([(p.name, p.default) for p in ours][:-3], [(p.name, p.default) for p in theirs], name)
            self.assertIs(pickle.loads(pickle.dumps(function)), function)
            self.assertIn(f"scipy.fft.{name}.", function.__doc__)

    def test_random_views_and_arguments(self):
        generator = np.random.default_rng(18)
        for name, dtype in itertools.product(NAMES * 3, ["f2", "f4", "f8", ">f8", "i2", "c8", "c16"]):
            if dtype[0] == "c" and name.startswith(REAL_INPUT):
                continue
            x = random_view(generator, dtype)
            before, arguments = x.copy(), random_arguments(generator, name, x.ndim)
            if is_trigonometric(name) and dtype[0] != "c":  # on complex data, SciPy overlooks it
                arguments["orthogonalize"] = (None, True, False)[generator.integers(3)]
            with self.subTest(name, dtype=dtype, shape=x.shape, strides=x.strides, **arguments):
                self.assert_close(getattr(clfft, name)(x, **arguments), getattr(scipy.fft, name)(x, **arguments))
                np.testing.assert_array_equal(x, before)

    def test_orthogonalized_matrices_are_orthogonal(self):
        for name, kind in itertools.product(("dct", "idct", "dst", "idst"), (1, 2, 3, 4)):
            matrix, plain = (getattr(clfft, name)(np.eye(6), kind, norm=norm) for norm in ("ortho", None))
            self.assert_close(matrix @ matrix.T, np.eye(6))
            self.assert_close(plain, getattr(scipy.fft, name)(np.eye(6), kind))

    def test_odd_inputs(self):
        unaligned = np.frombuffer(bytes(1) + noise(10, "c16").tobytes(), "c16", offset=1)
        field = np.zeros(9, [("flag", "u1"), ("value", "f8")])
        field["value"] = noise(9)
        for x in ([1, 2, 3], [True, False], unaligned, field["value"], np.zeros((0, 4)), noise(21)[1:].view("c16")):
            self.assert_close(clfft.fft(x), scipy.fft.fft(x))
        self.assert_close(clfft.fft([], 4), np.zeros(4, complex))
        self.assert_close(clfft.irfftn(np.ones((3, 1))), scipy.fft.irfftn(np.ones((3, 1))))
        self.assert_close(clfft.fftn(noise((4, 5)), s=(-1, 3)), scipy.fft.fftn(noise((4, 5)), s=(-1, 3)))
        self.assertIs(clfft.fftn(unaligned, axes=()), unaligned)

    def test_more_axes_than_a_plan_has(self):
        x = noise((2, 3) * 5)
        for name in ("fftn", "rfftn", "irfftn", "hfftn", "ihfftn", "dctn"):
            self.assert_close(getattr(clfft, name)(x, norm="ortho"), getattr(scipy.fft, name)(x, norm="ortho"))
        self.assert_close(clfft.rfft(x.T, axis=4), scipy.fft.rfft(x.T, axis=4))

    def test_a_view_is_not_copied(self):
        x, out = noise((300, 600), "c16")[::2, 1::3].T, np.empty((400, 150), "c16")[::2]
        clfft.fft(x, out=out)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        clfft.fft(x, out=out)
        self.assertLess(tracemalloc.get_traced_memory()[1], x.nbytes / 10)

    def test_a_view_that_spans_more_than_a_buffer(self):
        column = wide_column()
        expected = scipy.fft.dct(column)
        self.assert_close(clfft.dct(column, out=column), expected)

    def test_out(self):
        x = noise((6, 10), "c16")
        expected = scipy.fft.fft2(x)
        room = np.full((12, 11), 7, "c16")
        for out in (room[::2, 1:], np.empty((10, 6), "c16").T, np.empty_like(x)[::-1]):
            self.assertIs(clfft.fft2(x, out=out), out)
            self.assert_close(out, expected)
        self.assertTrue((room[1::2] == 7).all() and (room[:, 0] == 7).all())
        room[:6, :10] = x
        self.assert_close(clfft.fft2(room[:6, :10], out=room[1:7, 1:]), expected)
        self.assertIs(clfft.fft2(x, out=x), x)
        self.assert_close(x, expected)
        real = noise(12)
        expected = scipy.fft.dct(real, 1, norm="ortho")
        self.assert_close(clfft.dct(real, 1, norm="ortho", out=real), expected)


class Errors(Case):
    def test_they_are_of_scipys_types(self):
        x = noise((4, 6))
        for name, array, arguments in [
            ("fft", x, {"n": 0}),
            ("fft", x, {"n": 2.5}),
            ("fft", x, {"axis": 2}),
            ("fft", 3.0, {}),
            ("fft", [], {}),
            ("fft", ["a"], {}),
            ("fft", x, {"norm": "both"}),
            ("fft", x, {"workers": 0}),
            ("fft", x, {"workers": -(10**6)}),
            ("fft", x, {"plan": "another's"}),
            ("rfft", x * 1j, {}),
            ("ihfftn", x * 1j, {}),
            ("irfft", x[:, :1], {}),
            ("rfftn", x, {"axes": ()}),
            ("fft2", x[0], {}),
            ("fftn", x, {"axes": (0, -2)}),
            ("fftn", x, {"s": (2, 2, 2)}),
            ("fftn", x, {"s": (2,), "axes": (0, 1)}),
            ("fftn", x, {"s": (2.0, 2.0)}),
            ("dct", x, {"type": 5}),
            ("dct", x[:, :1], {"type": 1}),
            ("dstn", x, {"s": (0, 1)}),
        ]:
            with self.subTest(name, **arguments):
                with self.assertRaises(Exception) as theirs:
                    getattr(scipy.fft, name)(array, **arguments)
                with self.assertRaises(type(theirs.exception)):
                    getattr(clfft, name)(array, **arguments)

    def test_ours_name_the_cause(self):
        x, frozen = noise(4, "c16"), np.frombuffer(bytes(64), "c16")
        for kind, words, arguments in [
            (ValueError, r"shape \(5,\)", {"out": np.empty(5, "c16")}),
            (TypeError, "complex64", {"out": np.empty(4, "c8")}),
            (TypeError, "NumPy array", {"out": [0] * 4}),
            (ValueError, "read-only", {"out": frozen}),
            (ValueError, "broadcast", {"out": np.lib.stride_tricks.as_strided(x.copy(), strides=(0,))}),
            (ValueError, "effort", {"effort": "patient"}),
            (clfft.DeviceError, "no device 99", {"device": 99}),
            (TypeError, "device must be", {"device": "gpu"}),
            (MemoryError, "", {"n": 1 << 45}),
        ]:
            with self.subTest(**arguments), self.assertRaisesRegex(kind, words):
                clfft.fft(x, **arguments)


class Backend(Case):
    def test_scipy_calls_it_and_falls_back(self):
        x = noise(35)
        expected = scipy.fft.dst(x, 3)
        clfft.clear_cache()
        with scipy.fft.set_backend(clfft, only=True):
            self.assert_close(scipy.fft.dst(x, 3), expected)
            self.assertEqual(clfft.cache_info().plans, 1)
            self.assertRaises(NotImplementedError, scipy.fft.fft, x.astype(np.longdouble))
            self.assertRaises(NotImplementedError, scipy.fft.fht, x, 0.1, 0)
        with scipy.fft.set_backend(clfft):
            self.assertEqual(scipy.fft.fft(x.astype(np.longdouble)).dtype, np.clongdouble)
        self.assertRaisesRegex(TypeError, "long double", clfft.fft, x.astype(np.longdouble))
        with scipy.fft.set_backend(clfft), mock.patch("clfft._core.Memory", side_effect=clfft.OutOfMemoryError):
            self.assert_close(scipy.fft.dst(x, 3), expected)


if __name__ == "__main__":
    unittest.main()

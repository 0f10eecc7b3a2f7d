"""clfft.signal against scipy.signal."""

import inspect
import itertools
import unittest
import warnings

import numpy as np
import scipy.signal
from clfft import signal
from support import Case, noise


def pick(generator, *choices):
    return choices[generator.integers(len(choices))]


class Signals(Case):
    """arrays_test.py runs these again on the arrays of other packages."""

    put = get = staticmethod(np.asarray)
    has_arithmetic = True

    def compare(self, name, x, slack=3, **arguments):
        with self.subTest(name, dtype=x.dtype, shape=x.shape, **arguments), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            *our_axes, ours = getattr(signal, name)(self.put(x), **arguments)
            *their_axes, theirs = getattr(scipy.signal, name)(x, **arguments)
            self.assert_close(self.get(ours), theirs, slack)
            for own, other in zip(our_axes, their_axes if name != "istft" or x.ndim == 2 else our_axes, strict=True):
                np.testing.assert_allclose(own, other, atol=1e-12)

    def test_convolutions(self):
        pairs = [
            ((50,), (7,), None),
            ((6,), (11,), None),
            ((9, 12), (4, 3), None),
            ((3, 20, 2), (3, 5, 1), 1),
            ((1, 4, 15), (3, 1, 4), [-1]),
            ((5, 1), (1, 4), None),
            ((), (), None),
        ]
        types = itertools.cycle([("f4", "f4"), ("c16", "f8"), ("f8", "c16"), ("i4", "i4"), ("c8", "c8")])
        for (first, second, axes), mode in itertools.product(pairs, ("full", "same", "valid")):
            a, b = (noise(shape, dtype, len(dtype)) for shape, dtype in zip((first, second), next(types), strict=True))
            with self.subTest(first=first, second=second, mode=mode, dtype=a.dtype):
                ours = self.get(signal.fftconvolve(self.put(a).reshape(first), b, mode, axes))
                self.assert_close(ours, np.asarray(scipy.signal.fftconvolve(a, b, mode, axes), ours.dtype), 3)
                if axes is None and first != (5, 1):
                    ours = self.get(signal.correlate(self.put(a).reshape(first), b, mode))
                    self.assert_close(ours, np.asarray(scipy.signal.correlate(a, b, mode)), 3)

    def test_random_spectra(self):
        generator = np.random.default_rng(16)
        for name in ("stft", "spectrogram", "welch") * 20:
            size, axis = int(generator.integers(4, 40)), pick(generator, 0, 1, -1)
            x = noise(np.roll((150, 2, 3), axis), pick(generator, "f4", "f8", "i2", "c8", "c16"))
            arguments = {
                "fs": 8.5,
                "window": pick(generator, "hann", ("tukey", 0.3), "hamming", 1 + generator.random(size)),
                "nperseg": size,
                "noverlap": pick(generator, None, 0, size - 1, size // 3),
                "nfft": pick(generator, None, size + 5),
                "detrend": pick(generator, False, "constant", "linear" if self.has_arithmetic else False),
                "return_onesided": pick(generator, True, True, False),
                "scaling": pick(generator, "spectrum", "psd" if name == "stft" else "density"),
                "axis": axis,
            }
            if name == "stft":
                arguments["boundary"] = pick(generator, None, "zeros", "even", "odd", "constant")
                arguments["padded"] = pick(generator, True, False)
            elif name == "spectrogram":
                arguments["mode"] = pick(generator, "psd", "psd", "complex", "magnitude")
            elif self.has_arithmetic:
                arguments["average"] = pick(generator, "mean", "median")
            self.compare(name, x, **arguments)

    def test_defaults_angles_and_a_custom_detrend(self):
        x = noise((2, 1000))
        for name in ("stft", "spectrogram", "welch"):
            self.compare(name, x)
        if not self.has_arithmetic:
            self.assertRaisesRegex(NotImplementedError, "PyOpenCL", signal.stft, self.put(x), detrend="linear")
            return
        spoiled = x.copy()
        spoiled[1, 500] = np.nan
        medians = self.get(signal.welch(self.put(spoiled), nperseg=32, average="median")[1])
        self.assertTrue(np.isfinite(medians[0]).all() and np.isnan(medians[1]).all())
        for mode in ("angle", "phase"):
            self.compare("spectrogram", noise(300, "c16"), 100, nperseg=32, detrend=False, mode=mode)
        self.compare("stft", x.T, axis=0, detrend=lambda frames: frames - frames[:1])

    def test_inverses(self):
        z = noise((9, 12), "c8")
        self.compare("istft", z)
        self.compare("istft", z, nperseg=17, noverlap=12, fs=3, scaling="psd")
        self.compare("istft", z, nperseg=10, nfft=20, window="hamming", boundary=False)
        self.compare("istft", z, nperseg=9, nfft=12, noverlap=6, window="hamming")
        self.compare("istft", noise((12, 2, 9), "c16"), time_axis=0, freq_axis=2, input_onesided=False)
        self.compare("istft", noise((2, 9, 3, 12), "c16"), freq_axis=1, time_axis=3)
        with self.assertWarnsRegex(UserWarning, "NOLA"):
            signal.istft(self.put(z), boundary=False)
        self.compare("istft", z, 30, boundary=False)
        if self.has_arithmetic:
            self.compare("istft", z, 30, noverlap=0)

    def test_the_ends_under_a_tall_window(self):
        window, x = 1000 * scipy.signal.get_window(("gaussian", 3), 32), noise(160)
        z = scipy.signal.stft(x, window=window, nperseg=32, boundary=None)[2]
        if self.has_arithmetic:
            np.testing.assert_allclose(self.get(signal.istft(self.put(z), 1, window, boundary=False)[1]), x, atol=1e-7)
        else:
            self.assertWarnsRegex(UserWarning, "NOLA", signal.istft, self.put(z), 1, window, boundary=False)

    def test_the_channeliser_follows_its_definition(self):
        parts, h = noise((2, 101, 2), "i2").astype("i1"), noise(24)
        x = parts[..., 0] + 1j * parts[..., 1]
        frames = np.lib.stride_tricks.sliding_window_view(x, 24, -1)[:, ::6]
        expected = np.einsum("sfn,n,nk->skf", frames, h, np.exp(-2j * np.pi * (np.outer(range(24), range(8)) % 8) / 8))
        self.assert_close(self.get(signal.channelize(self.put(x), 8, h, 6)), expected)
        self.assert_close(self.get(signal.channelize(self.put(parts), 8, h, 6, iq=True)), expected.astype("c8"))
        tone = abs(self.get(signal.channelize(self.put(np.cos(2 * np.pi * 3 / 16 * np.arange(512))), 16)))
        np.testing.assert_allclose(tone, np.outer(np.arange(9) == 3, np.full(25, 0.5)), atol=1e-3)


class Arguments(Case):
    def test_signatures_are_scipys(self):
        for name in set(signal.__all__) - {"channelize"}:
            ours, theirs = (inspect.signature(getattr(module, name)).parameters for module in (signal, scipy.signal))
            self.assertEqual(list(ours)[:-2], list(theirs))
            for key, parameter in theirs.items():  # older versions do not spell out that a window is periodic
                self.assertEqual(*(repr(p.default).replace("_periodic", "") for p in (ours[key], parameter)))

    def test_a_shapes_own_kernels(self):
        x, h = noise((3, 2000), "f4"), noise((3, 9), "f4")
        ours = signal.fftconvolve(x, h, "same", 1, effort="estimate")
        self.assert_close(ours, scipy.signal.fftconvolve(x, h, "same", 1), 3)
        self.assert_close(signal.welch(x, nperseg=32, effort="estimate")[1], scipy.signal.welch(x, nperseg=32)[1], 3)
        self.assert_close(signal.istft(signal.stft(x, nperseg=32)[2], effort="estimate")[1], x, 3)

    def test_warnings_and_errors(self):
        x = noise(100)
        with self.assertWarnsRegex(UserWarning, "nperseg = 256") as caught:
            signal.welch(x)
        self.assertEqual(caught.filename, __file__)
        self.assertWarnsRegex(UserWarning, "complex", signal.stft, x * 1j, nperseg=8)
        self.assertEqual([part.size for part in signal.stft([])], [0, 0, 0])
        self.assertEqual(signal.fftconvolve([], [1]).size, 0)
        for name, arrays, arguments in [
            ("fftconvolve", (x, x[:, None]), {}),
            ("fftconvolve", (x, x), {"mode": "wrap"}),
            ("fftconvolve", (x, x), {"axes": []}),
            ("fftconvolve", (np.ones((2, 3)), np.ones((3, 2))), {"mode": "valid"}),
            ("fftconvolve", (np.ones((2, 3)), np.ones((3, 2))), {"axes": 1}),
            ("correlate", (x, x), {"method": "guess"}),
            ("stft", (x,), {"nperseg": 0}),
            ("stft", (x,), {"nperseg": 8, "noverlap": 8}),
            ("stft", (x,), {"nperseg": 8, "nfft": 7}),
            ("stft", (x,), {"nperseg": 8, "boundary": "wrap"}),
            ("stft", (x,), {"nperseg": 8, "detrend": "cubic"}),
            ("stft", (x,), {"nperseg": 8, "window": np.ones(9)}),
            ("stft", (x,), {"nperseg": 8, "window": "unheard of"}),
            ("spectrogram", (x,), {"window": np.ones(101)}),
            ("spectrogram", (x,), {"mode": "loudness"}),
            ("welch", (x,), {"nperseg": 8, "scaling": "psd"}),
            ("istft", (x,), {}),
            ("istft", (np.ones((5, 3)),), {"time_axis": 0, "freq_axis": 0}),
            ("istft", (np.ones((5, 3)),), {"window": np.ones(7)}),
        ]:
            for module in (signal, scipy.signal):
                with self.subTest(name, module=module.__name__, **arguments):
                    self.assertRaises(ValueError, getattr(module, name), *arrays, **arguments)
        self.assertRaisesRegex(ValueError, "multiple of 8", signal.channelize, x, 8, np.ones(12))


if __name__ == "__main__":
    unittest.main()

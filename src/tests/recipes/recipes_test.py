"""The recipes of the manual against SciPy, in double precision."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from scipy import fft, signal

CONVOLUTION_BOUND = 3 * 4e-7


def noise(*shape, dtype="f4"):
    real, imaginary = np.random.default_rng(shape).uniform(-1, 1, (2, *shape))
    return (real + 1j * imaginary if np.dtype(dtype).kind == "c" else real).astype(dtype)


def room(shape, dtype="f4"):
    return np.full(shape, np.nan, dtype)


def wide(array):
    return array.astype(np.result_type(array, np.float64))


class Recipes(unittest.TestCase):
    def call(self, name, *arguments):
        """Each array is changed as the recipe changes it."""
        with tempfile.TemporaryDirectory() as folder:
            files = {i: Path(folder, str(i)) for i, each in enumerate(arguments) if isinstance(each, np.ndarray)}
            for i, file in files.items():
                arguments[i].tofile(file)
            words = [str(files.get(i, each)) for i, each in enumerate(arguments)]
            subprocess.run([os.environ["CLFFT_RECIPES"], name, *words], check=True)
            for i, file in files.items():
                arguments[i][...] = np.fromfile(file, arguments[i].dtype).reshape(arguments[i].shape)

    def assert_near(self, actual, expected, bound=CONVOLUTION_BOUND):
        self.assertEqual(actual.shape, expected.shape)
        self.assertLess(np.linalg.norm(actual - expected), bound * np.linalg.norm(expected))

    def test_spectrogram(self):
        audio, levels = np.int16(32767 * noise(5050)), room((51, 201))
        audio[2000:3000] = 0
        self.call("spectrogram", audio, levels, audio.size)
        spectra = signal.stft(audio / 32768, nperseg=400, noverlap=300, boundary="even", padded=False)[2].T
        self.assert_near(10 ** (wide(levels) / 20), np.maximum(abs(spectra), 1e-7))
        np.testing.assert_allclose(levels[25], -140, 1e-6)

    def test_denoise(self):
        noisy, clean = noise(5120), room(5120)
        self.call("denoise", noisy, room((41, 257), "c8"), clean, noisy.size)
        spectra = signal.stft(wide(noisy), nperseg=512, noverlap=384)[2]
        power = abs(256 * spectra) ** 2
        self.assert_near(clean, signal.istft(spectra * power / (power + 50), nperseg=512, noverlap=384)[1])

    def test_welch(self):
        samples, density = noise(50000) + 1, room(2049)
        self.call("welch", samples, density, samples.size, 48000)
        self.assert_near(density, signal.welch(wide(samples), 48000, nperseg=4096)[1])

    def test_channeliser(self):
        radio, channels = np.int8(127 * noise(20 * 1024, 2)), room((13, 1024), "c8")
        prototype = signal.firwin(8192, 1 / 1024)
        self.call("channelise", radio, channels, len(radio), prototype)
        frames = np.lib.stride_tricks.sliding_window_view(radio @ [1, 1j], 8192)[::1024]
        self.assert_near(channels, fft.fft(frames * prototype)[:, ::8])

    def test_long_signal(self):
        samples, taps, result = noise(200001), noise(101), room(200001)
        self.call("fir", samples, taps, result, samples.size, taps.size)
        self.assert_near(result, signal.fftconvolve(wide(samples), wide(taps), "same"))

    def test_changing_filter(self):
        signals, filters, results = noise(3, 100), noise(3, 8), room((3, 100))
        self.call("adapt", signals, filters, results, 100, 8, 3)
        self.assert_near(results, signal.fftconvolve(wide(signals), wide(filters), "same", axes=1))

    def test_matched_filters(self):
        samples, templates, scores = noise(250, dtype="c8"), noise(5, 31, dtype="c8"), room((5, 220), "c8")
        self.call("match", samples, templates, scores, 250, 31, 5)
        self.assert_near(scores, np.array([signal.correlate(wide(samples), each, "valid") for each in wide(templates)]))

    def test_pairs(self):
        (left, right), lags = noise(2, 4, 60), room((4, 119))
        self.call("correlate_pairs", left, right, lags, 60, 4)
        self.assert_near(lags, np.array([signal.correlate(*pair) for pair in zip(wide(left), wide(right))]))

    def test_centred_spectrum(self):
        field, amplitudes = noise(15, 12, dtype="c8"), room((15, 12))
        self.call("far_field", field, amplitudes, 12, 15)
        self.assert_near(amplitudes, abs(fft.fftshift(fft.fft2(wide(field)))))

    def test_phase_correlation(self):
        image, peak = noise(24, 32), room((24, 32))
        moved = np.roll(image, (5, -3), (0, 1)) + noise(2, 24, 32)[0] / 16
        self.call("phase_correlation", image, moved, room((24, 17), "c8"), peak, 32, 24)
        self.assertEqual(np.unravel_index(peak.argmax(), peak.shape), (5, 29))
        cross = fft.rfft2(wide(moved)) * fft.rfft2(wide(image)).conj()
        self.assert_near(peak, fft.irfft2(cross / abs(cross)))

    def test_richardson_lucy(self):
        iterations, sharp, spread = 10, 1 + 9 * (noise(24, 28) > 0.9), noise(5, 5) + 1
        spread /= spread.sum()
        observed, estimate = np.float32(signal.fftconvolve(sharp, spread, "same")), np.ones((24, 28), "f4")
        expected = wide(estimate)
        for _ in range(iterations):
            ratio = observed / signal.fftconvolve(expected, wide(spread), "same")
            expected *= signal.correlate(ratio, wide(spread), "same")
        self.call("richardson_lucy", observed, spread, room((24, 28)), estimate, 28, 24, 5, iterations)
        self.assert_near(estimate, expected, iterations * CONVOLUTION_BOUND)
        self.assertLess(np.linalg.norm(estimate - sharp), np.linalg.norm(observed - sharp))

    def test_moving_from_fftw(self):
        image, spectrum = noise(3, 5, dtype="f8"), room((3, 3), "c16")
        self.call("spectrum_of", image, 3, 5, spectrum)
        self.assert_near(spectrum, fft.rfft2(image), 1e-15)


if __name__ == "__main__":
    unittest.main()

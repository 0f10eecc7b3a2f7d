"""Convolution and short-time spectra as in scipy.signal, and a polyphase channeliser.

Results live where the signal does. The frequencies and the times that come with them are NumPy's arrays.
"""

from ._convolution import correlate, fftconvolve
from ._inverse import istft
from ._spectra import channelize, spectrogram, stft, welch

__all__ = ["channelize", "correlate", "fftconvolve", "istft", "spectrogram", "stft", "welch"]

"""The transforms of scipy.fft on any OpenCL device, for the arrays of NumPy, PyTorch, CuPy and PyOpenCL.

    import clfft
    spectrum = clfft.rfft2(image)

The result lives where the input does. `scipy.fft.set_backend(clfft)` makes SciPy's own functions use this package.
"""

try:
    from . import _core
except ImportError as error:
    if "OpenCL" not in str(error):
        raise
    raise ImportError(
        "clfft needs an OpenCL driver and its loader. Install the driver of your GPU, or PoCL to use the CPU: "
        "'apt install ocl-icd-libopencl1 pocl-opencl-icd' on Debian and Ubuntu, or 'conda install -c conda-forge pocl'"
    ) from error

from . import _backend, _devices, ops, signal
from ._cache import CacheInfo, cache_info, clear_cache
from ._devices import Device, defaults, devices
from ._errors import ArgumentError, CompileError, DeviceError, Error, OutOfMemoryError
from ._functions import (
    dct,
    dctn,
    dst,
    dstn,
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    idct,
    idctn,
    idst,
    idstn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from ._plan import Callback, Plan

__all__ = [
    "ArgumentError",
    "CacheInfo",
    "Callback",
    "CompileError",
    "Device",
    "DeviceError",
    "Error",
    "OutOfMemoryError",
    "Plan",
    "cache_info",
    "clear_cache",
    "dct",
    "dctn",
    "defaults",
    "devices",
    "dst",
    "dstn",
    "fft",
    "fft2",
    "fftn",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "idst",
    "idstn",
    "ifft",
    "ifft2",
    "ifftn",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "ops",
    "rfft",
    "rfft2",
    "rfftn",
    "signal",
]
__version__ = _core.version
__ua_domain__ = "numpy.scipy.fft"
__ua_function__ = _backend.call

_devices.set_up()

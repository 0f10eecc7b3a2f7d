"""The OpenCL devices, the settings, and whether this process may use a driver."""

from __future__ import annotations

import os
import sys
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from . import _core
from ._errors import DeviceError

Effort = Literal["auto", "quick", "estimate", "measure"]

NO_DRIVER = (
    "no OpenCL device was found. Install the OpenCL driver of your GPU, or PoCL to use the CPU: "
    "'apt install pocl-opencl-icd' on Debian and Ubuntu, or 'conda install -c conda-forge pocl'"
)


@dataclass(frozen=True)
class Device:
    """An OpenCL device on which NumPy's arrays can be transformed. `devices()` lists them."""

    name: str
    platform: str
    is_cpu: bool
    has_double: bool
    memory_bytes: int
    largest_buffer_bytes: int
    address: int = field(repr=False)


@dataclass(slots=True)
class Defaults:
    """The settings of the whole process. Change them through `clfft.defaults`.

    Attributes:
        device: Where arrays of the host are transformed: one of `devices()`, or its index. None takes the first CPU,
            or else the first device.
        effort: For the calls that name none, SciPy's back end included.
        most_plans: The cache holds no more plans than this.
        most_bytes: Nor more device memory, except that it always keeps the last plan.
    """

    device: Device | int | None = None
    effort: Effort = "auto"
    most_plans: int = 256
    most_bytes: int = 1 << 30


defaults = Defaults()


class Process:
    """A driver's threads do not survive a fork, so a child that called it would wait for ever."""

    uses_driver = False
    is_forked = False

    @classmethod
    def use_driver(cls) -> None:
        if cls.is_forked:
            raise DeviceError(
                "this process was forked from one that had started the OpenCL driver, which does not survive that. "
                "Start processes with the method 'spawn', as multiprocessing.get_context('spawn') does"
            )
        if not cls.uses_driver:  # to write to a class is slow
            cls.uses_driver = True

    @classmethod
    def note_fork(cls) -> None:
        if cls.uses_driver or "pyopencl" in sys.modules:
            cls.is_forked = True
            _core.disown()


_lock = threading.Lock()
_found: list[Device] = []


def devices() -> list[Device]:
    """The OpenCL devices of this machine. The list is empty if no driver is installed."""
    Process.use_driver()
    with _lock:
        if not _found:
            _found.extend(Device(*facts) for facts in _core.devices())
    return list(_found)


def chosen_device(choice: Device | int | None) -> Device:
    if isinstance(choice, Device):
        if choice not in devices():
            raise DeviceError(f"{choice.name} is not one of this process's clfft.devices(); pass its index instead")
        return choice
    found = devices()
    if not found:
        raise DeviceError(NO_DRIVER)
    if choice is None:
        return next((device for device in found if device.is_cpu), found[0])
    if not isinstance(choice, int):
        raise TypeError(f"device must be one of clfft.devices() or its index, and is {choice!r}")
    if not 0 <= choice < len(found):
        raise DeviceError(f"there is no device {choice}: clfft.devices() lists {len(found)}, numbered from 0")
    return found[choice]


def _cache_folder() -> str:
    """The user's, by the system's convention. Empty if the user has no home."""
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("XDG_CACHE_HOME", "~/Library/Caches"),
    }.get(sys.platform, ("XDG_CACHE_HOME", "~/.cache"))
    folder = Path(os.path.expanduser(os.environ.get(variable) or usual))
    return str(folder / "clfft") if folder.is_absolute() else ""


def set_up() -> None:
    """The library reads its variables now. Programs that this process starts are not to inherit our default."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=Process.note_fork)
    if "CLFFT_CACHE_PATH" in os.environ:
        _core.set_up()
        return
    os.environ["CLFFT_CACHE_PATH"] = _cache_folder()
    try:
        _core.set_up()
    finally:
        del os.environ["CLFFT_CACHE_PATH"]

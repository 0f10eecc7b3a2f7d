"""The library's failures, as exceptions."""


class Error(RuntimeError):
    """A failure of the library or of the driver. `status` is its name in C, such as "CLFFT_INVALID_PLAN"."""

    status = ""


class ArgumentError(Error, ValueError):
    """The library refused a request."""


class CompileError(Error):
    """A callback does not compile. The message has the compiler's log."""


class DeviceError(Error):
    """There is no device, or it cannot do what was asked, or this process cannot use it."""


class OutOfMemoryError(Error, MemoryError):
    """The device or the host has too little memory."""


_WORDS_OF_STATUSES = {
    "BUILD_PROGRAM": CompileError,
    "ALLOCATION": OutOfMemoryError,
    "OUT_OF": OutOfMemoryError,
    "INVALID": ArgumentError,
    "DEVICE": DeviceError,
    "COMPILER": DeviceError,
}


def error_of(status: str, message: bytes) -> Error:
    kind = next((kind for word, kind in _WORDS_OF_STATUSES.items() if word in status), Error)
    error = kind(message.decode(errors="replace"))
    error.status = status
    return error

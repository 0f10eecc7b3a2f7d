"""A plugin for pytest that runs SciPy's own tests with clfft as the only back end:

pytest -p scipy_suite --pyargs scipy.fft.tests
"""

import multiprocessing.pool
import re

import clfft
import pytest
import scipy.fft

# These must fail, and only because the back end has declined.
DECLINED = {
    r"longdouble|float128|complex256": "long double",
    r"test_fftlog\.py|\bi?fht\b": "the Hankel transform",
    r"test_multiprocess\[|test_mixed_threads_processes": "a forked process",
}
REFUSALS = (NotImplementedError, multiprocessing.pool.MaybeEncodingError)  # a child cannot pickle the first


def pytest_configure():
    clfft.defaults.effort = "quick"
    clfft.devices()  # so that a fork always comes after the driver's start
    scipy.fft.set_global_backend(clfft, only=True)


def pytest_collection_modifyitems(items):
    multiprocessing.set_start_method("fork", force=True)  # a child that was spawned would use SciPy's own back end
    for item in items:
        function = item.callspec.params.get("func") if hasattr(item, "callspec") else None
        for pattern, reason in DECLINED.items():
            if re.search(pattern, f"{item.nodeid} {function}"):
                item.add_marker(pytest.mark.xfail(reason=reason, raises=REFUSALS, strict=True))

"""How the tests and the lessons are run."""

import os

import pytest

# The arrays are small, and each core already has a worker. Kernels inherit this.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# The lessons are committed with stills alone, and nbval compares what they show now with those.
os.environ["EMLIB_VIEWS"] = "still"
os.environ["TQDM_DISABLE"] = "1"  # whether a progress bar appears depends on the machine's speed

# What starts a browser, a kernel or a process, paints pictures, or makes many fits.
SLOW = (
    "notebooks/",
    *(f"tests/{name}/" for name in ("browser", "cli", "figures", "fitting", "release", "views")),
    "tests/notebooks/test_own_data_lesson.py",
    "tests/test_docs.py",
    "tests/test_wheel.py",
)


def pytest_xdist_auto_num_workers(config):
    """Files that are named run in this process, where `-s` and a debugger work."""
    return 0 if config.args_source == config.ArgsSource.ARGS else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(SLOW):
            item.add_marker("slow")

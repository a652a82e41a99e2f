import json
import os
import sys
from dataclasses import dataclass
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

import pmikit
from pmikit.cli.main import run
from pmikit.runtime import containers, tuning

settings.register_profile(
    "quick",
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


def pytest_configure():
    """Spare the processes that the tests start, xdist's workers among them, needless work."""
    # Idle BLAS threads sleep at once. Otherwise they spin on the cores of the other workers.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Many containers set this, and then each process would compile SciPy and numba afresh.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False


@pytest.fixture(scope="session", autouse=True)
def _no_waiting_for_the_disk():
    """Only a power cut would show the difference. A closed file is still an error."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", os.fstat)
        yield


@pytest.fixture(scope="session", autouse=True)
def _limits_are_read_once():
    """Every job reads the container's limits, which is much of the time that a tiny one takes."""

    def once(read):
        remembered = cache(lambda mount: read())
        return lambda: remembered(containers.MOUNT)  # a test may bring a container of its own

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(containers, "free_memory", once(containers.free_memory))
        patch.setattr(containers, "cores", once(containers.cores))
        yield


@pytest.fixture(params=["twin", "kernel"])
def either_path(request, monkeypatch):
    """Run a test on the readable twins, and again on the tuned kernels."""
    monkeypatch.setattr(tuning, "SMALL_JOB", 0 if request.param == "kernel" else float("inf"))


@pytest.fixture
def symlink():
    """Make a symbolic link, or skip the test. Windows lets few users make one, and Wine none."""

    def make(target, name):
        try:
            os.symlink(target, name)
        except OSError:
            if sys.platform != "win32":
                raise
        if not os.path.islink(name):
            pytest.skip("this system makes no symbolic links")

    return make


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        """The one message of a user's mistake."""
        errors = [line for line in self.err.splitlines() if line.startswith("error: ")]
        assert (self.status, len(errors), self.out) == (2, 1, ""), self
        return errors[0]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run `pmikit` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def topics_model():
    """The two-topic corpus: window 5, alpha 0.75, four dimensions."""
    return pmikit.build(pmikit.examples.two_topics(), recipe="textbook", alpha=0.75, dim=4)


@pytest.fixture(scope="session")
def english():
    """A corpus of real English that every Python installation has."""
    return pmikit.examples.python_docs()

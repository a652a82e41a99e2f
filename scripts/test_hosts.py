"""Build a model on a cluster of five hosts, and cut their links in mid-build.

    uv run --extra dask scripts/test_hosts.py [--text FILE] [CHECK ...]

It needs Linux, iproute2, nftables and util-linux, and either root or user namespaces. The hosts
are network namespaces. Their bridge and its rules are in one more, which has no link to this
machine's network. All of them, and every process, end with the script. Dask keeps its defaults.
"""

from __future__ import annotations

import argparse
import filecmp
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import psutil

WORKERS = ("worker1", "worker2", "worker3")
ADDRESSES = {host: f"10.0.0.{n}" for n, host in enumerate(("scheduler", "client", *WORKERS), 1)}
SCHEDULER = f"tcp://{ADDRESSES['scheduler']}:8786"
WORKER_PORT = 9000
WORKER_FLAGS = f"--nthreads 1 --memory-limit 4GiB --worker-port {WORKER_PORT}".split()
VICTIM = WORKERS[0]

STEP_SECONDS = 300  # for one build; the first also compiles the kernels
RUN_SECONDS = 1800  # for everything
ERROR_SECONDS = 60  # from the loss of the scheduler to the end of the command
BRIEF_SECONDS = 15  # a cut that Dask's own connections outlast

# The bridge loses a cut host's frames, so neither end is told anything.
RULES = f"""
table bridge faults {{
    set cut {{ type ifname; }}
    set firewalled {{ type ifname; }}
    chain forward {{
        type filter hook forward priority 0;
        iifname @cut drop
        oifname @cut drop
        oifname @firewalled tcp dport {WORKER_PORT} drop
    }}
}}
"""

# A build has reached a moment once a new file has matched each of these patterns in turn.
SHARD = f"scratch/*/tmp*/*-{VICTIM}-*"
MOMENTS = {
    "reading": [f"scratch/*/*-{VICTIM}-*"],
    "saving-the-corpus": ["corpus"],
    "counting": [SHARD],
    "fitting": [SHARD, *["scratch/*/*-client-*"] * 2],
}


class CheckError(Exception):
    """pmikit, or the cluster, did not do what it should."""


def expect(holds: object, fault: str) -> None:
    """Fail the check unless something holds."""
    if not holds:
        raise CheckError(fault)


def wait_until(holds: Callable[[], object], what: str) -> None:
    """Wait for something, but not for ever."""
    deadline = time.monotonic() + STEP_SECONDS
    while not holds():
        expect(time.monotonic() < deadline, f"waited {STEP_SECONDS} s for {what}")
        time.sleep(0.01)


def run(*command: object, given: str = "") -> None:
    """Run a short command, which must succeed."""
    subprocess.run(list(map(str, command)), input=given, text=True, check=True, timeout=60)


class Network:
    """Hosts on one bridge. Each has its own name and temporary folder, and they share the disk."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._holders: dict[str, int] = {}
        run("ip", "link", "add", "switch", "up", "type", "bridge")
        run("nft", "-f", "-", given=RULES)
        for host in ADDRESSES:
            self._add(host)

    def _add(self, host: str) -> None:
        hold = f"hostname {host} && echo && exec sleep {RUN_SECONDS}"
        holder = subprocess.Popen(
            ["unshare", "--net", "--uts", "sh", "-c", hold], stdout=subprocess.PIPE
        )
        expect(holder.stdout and holder.stdout.readline(), f"cannot make the host {host}")
        self._holders[host] = holder.pid
        run("ip", "link", "add", host, "type", "veth", "peer", "eth0", "netns", holder.pid)
        run("ip", "link", "set", host, "master", "switch", "up")
        setup = ["link set lo up", f"address add {ADDRESSES[host]}/24 dev eth0"]
        setup += [f"link set eth0 address {self._mac(host)} up"]
        # With fixed neighbours, a cut cannot show itself as "no route to host" either.
        setup += [
            f"neighbour add {address} lladdr {self._mac(other)} dev eth0"
            for other, address in ADDRESSES.items()
            if other != host
        ]
        run(*self._on(host), "ip", "-batch", "-", given="\n".join(setup))
        (self._folder / host).mkdir()

    @staticmethod
    def _mac(host: str) -> str:
        return f"02:00:00:00:00:{list(ADDRESSES).index(host) + 1:02x}"

    def _on(self, host: str) -> list[str]:
        return ["nsenter", "--target", str(self._holders[host]), "--net", "--uts"]

    def start(self, host: str, *arguments: object) -> subprocess.Popen[bytes]:
        """Start Python on a host, with a new log, and none of the user's settings for Dask."""
        own = str(self._folder / host)
        variables = {name: value for name, value in os.environ.items() if "DASK_" not in name}
        with Path(own, "log").open("w") as log:
            return subprocess.Popen(
                [*self._on(host), sys.executable, *map(str, arguments)],
                env={**variables, "TMPDIR": own, "DASK_CONFIG": own, "DASK_ROOT_CONFIG": own},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )

    def log(self, host: str) -> str:
        """Return what a host's last program has written to standard error."""
        path = self._folder / host / "log"
        return path.read_text() if path.exists() else ""

    def cut(self, host: str) -> None:
        """Drop every packet to and from a host."""
        run("nft", f"add element bridge faults cut {{ {host} }}")

    def firewall(self, host: str) -> None:
        """Drop only what is sent to a worker's own port, so that its heartbeats still arrive."""
        run("nft", f"add element bridge faults firewalled {{ {host} }}")

    def mend(self) -> None:
        """Let every packet through again."""
        run("nft", "flush set bridge faults cut; flush set bridge faults firewalled")


class Site:
    """A Dask cluster on the network, and the folder in which its client builds."""

    def __init__(self, folder: Path, text: Path) -> None:
        self.network, self.text = Network(folder), text
        self.alone, self.model = folder / "alone", folder / "shared" / "model"
        self.old = folder / "old"
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self.model.parent.mkdir()
        (folder / "old.txt").write_text("the old model\n" * 9)
        for source, model, *flags in (
            (folder / "old.txt", self.old, "--no-vectors"),
            (text, self.alone),
        ):
            self._pmikit("build", source, "-o", model, *flags)
            expect(self.status() == 0, "the build on one machine failed")

    def _pmikit(self, *arguments: object) -> None:
        self.running["client"] = self.network.start("client", "-m", "pmikit", *arguments)

    def _dask(self, host: str, *arguments: object) -> None:
        if host not in self.running:
            command = ["-m", "dask", *arguments, "--host", ADDRESSES[host]]
            self.running[host] = self.network.start(host, *command)

    def signal(self, host: str, number: int) -> None:
        """Send a signal to all that runs on a host."""
        with suppress(ProcessLookupError):
            os.killpg(self.running[host].pid, number)

    def stop(self, *hosts: str) -> None:
        """End what runs on some hosts."""
        for host in self.running.keys() & hosts:
            self.signal(host, signal.SIGKILL)
            self.running.pop(host).wait()

    def build(self, until: str | None = None) -> None:
        """Start to build over the old model, with a whole cluster, and wait for a moment."""
        self.network.mend()
        self._dask("scheduler", "scheduler")
        for host in WORKERS:
            self._dask(host, "worker", SCHEDULER, *WORKER_FLAGS)
        for host in WORKERS:
            wait_until(partial(self._has_joined, host), f"{host} to join")
        shutil.rmtree(self.model.parent)
        shutil.copytree(self.old, self.model)
        self._pmikit("build", self.text, "-o", self.model, "--overwrite", "--scheduler", SCHEDULER)
        for pattern in MOMENTS[until] if until else ():
            wait_until(partial(self._has_new, pattern, self._files(pattern)), f"{until} to start")

    def _has_joined(self, host: str) -> bool:
        expect(self.running[host].poll() is None, f"{host} has stopped")
        return "Registered to" in self.network.log(host)

    def _files(self, pattern: str) -> set[Path]:
        with suppress(FileNotFoundError):  # a folder went while it was listed
            return set(self.model.parent.glob(f".model.building-*/{pattern}"))
        return set()

    def _has_new(self, pattern: str, known: set[Path]) -> bool:
        expect(self.running["client"].poll() is None, "the build ended before the cut")
        return bool(self._files(pattern) - known)

    def status(self) -> int:
        """Wait for the client's command, and return its exit status."""
        wait_until(lambda: self.running["client"].poll() is not None, "the build to end")
        return self.running["client"].returncode

    def expect_model(self, wanted: Path) -> None:
        """Check every byte of the model, and that nothing else is on the shared disk."""
        names = sorted({*os.listdir(wanted), *os.listdir(self.model)})
        _, changed, missing = filecmp.cmpfiles(wanted, self.model, names, shallow=False)
        filecmp.clear_cache()
        expect(not changed + missing, f"these differ from {wanted.name}'s: {changed + missing}")
        left = set(os.listdir(self.model.parent)) - {self.model.name}
        expect(not left, f"left on the shared disk: {left}")

    def expect_success(self) -> None:
        """Check that the build ends with one machine's model."""
        expect(self.status() == 0, "the build failed")
        expect("Traceback" not in self.network.log("client"), "the build printed a traceback")
        self.expect_model(self.alone)

    def expect_error(self, cause: str) -> None:
        """Check that the build ends with one error, and leaves the old model."""
        expect(self.status() == 2, "the build did not stop with an error")
        said = [line for line in self.network.log("client").splitlines() if line[:5] != "note:"]
        expect(len(said) == 1, f"the build printed {len(said)} lines")
        expect(said[0].startswith(f"error: {cause}"), "the error names another cause")
        self.expect_model(self.old)


def whole(site: Site) -> str:
    """Nothing goes wrong."""
    site.build()
    site.expect_success()
    return "the same bytes as one machine"


def worker_cut(moment: str, site: Site) -> str:
    """A worker loses the network, and keeps the disk."""
    site.build(until=moment)
    site.network.cut(VICTIM)
    start = time.monotonic()
    site.expect_success()
    seconds = time.monotonic() - start
    expect(seconds > BRIEF_SECONDS, "the build did not need the worker after the cut")
    site.stop(VICTIM)
    return f"the same bytes, {seconds:.0f} s after the cut"


def worker_late(site: Site) -> str:
    """A worker is cut off and stalls in a task, which goes on after the model is saved."""
    site.build(until="counting")
    site.signal(VICTIM, signal.SIGSTOP)
    site.network.cut(VICTIM)
    site.expect_success()
    site.network.mend()
    site.signal(VICTIM, signal.SIGCONT)
    wait_until(lambda: site.running[VICTIM].poll() is not None, "the lost worker to end itself")
    site.stop(VICTIM)
    site.expect_model(site.alone)
    return "the same bytes, also after the worker woke"


def worker_firewalled(site: Site) -> str:
    """A worker goes on taking tasks, but their results cannot be fetched."""
    site.build(until="counting")
    site.network.firewall(VICTIM)
    start = time.monotonic()
    site.expect_error(f"the worker at tcp://{ADDRESSES[VICTIM]}:{WORKER_PORT} is running, but")
    seconds = time.monotonic() - start
    site.stop(*ADDRESSES)
    return f"one error, after {seconds:.0f} s; the old model is whole"


def scheduler_blip(site: Site) -> str:
    """The scheduler loses the network for a short time."""
    site.build(until="counting")
    site.network.cut("scheduler")
    time.sleep(BRIEF_SECONDS)
    site.network.mend()
    site.expect_success()
    return f"the same bytes, after a cut of {BRIEF_SECONDS} s"


def scheduler_cut(moment: str, site: Site) -> str:
    """The scheduler loses the network for good."""
    site.build(until=moment)
    site.network.cut("scheduler")
    start = time.monotonic()
    site.expect_error("the Dask scheduler has stopped answering")
    seconds = time.monotonic() - start
    expect(BRIEF_SECONDS < seconds < ERROR_SECONDS, f"the build stopped after {seconds:.0f} s")
    site.stop(*ADDRESSES)
    return f"one error, {seconds:.0f} s after the cut; the old model is whole"


CHECKS: dict[str, Callable[[Site], str]] = {
    "whole": whole,
    **{f"worker-cut-{moment}": partial(worker_cut, moment) for moment in MOMENTS},
    "worker-late": worker_late,
    "worker-firewalled": worker_firewalled,
    "scheduler-blip": scheduler_blip,
    **{f"scheduler-cut-{moment}": partial(scheduler_cut, moment) for moment in MOMENTS},
}


def write_text(path: Path) -> Path:
    """Write 600,000 words on 50 topics: enough for the kernels, several shards and the refit."""
    random = np.random.default_rng(0)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    words = np.array(["".join(random.choice(syllables, 3)) for _ in range(6000)])
    shares = 1 / np.arange(10, len(words) + 10)
    ranks = random.choice(len(words), (30_000, 20), p=shares / shares.sum())
    topics = random.integers(50, size=(len(ranks), 1)) * (random.random(ranks.shape) < 0.5)
    lines = words[(ranks + 120 * topics) % len(words)]
    path.write_text("".join(" ".join(line) + "\n" for line in lines))
    return path


def run_checks(folder: Path, text: Path | None, names: list[str]) -> int:
    """Make the hosts, in a network that must be new, and return the number of failed checks."""
    links = subprocess.check_output(["ip", "link", "show", "up"])
    if links or os.getpid() != 1:
        sys.exit("--inside would change this machine's own network. Leave it out.")
    site, failed = Site(folder, text or write_text(folder / "text.txt")), 0
    for name in names:
        try:
            print(f"ok      {name}: {CHECKS[name](site)}", flush=True)
        except CheckError as error:
            failed += 1
            print(f"FAILED  {name}: {error}", flush=True)
            for host in ("client", "scheduler", VICTIM):
                lines = site.network.log(host).splitlines()[-40 if host == "client" else -5 :]
                print(*(f"    {host}: {line}" for line in lines), sep="\n", flush=True)
            site.stop(*ADDRESSES)
    print(f"{len(names) - failed} passed, {failed} failed")
    return failed


def _terminate(number: int, frame: Any) -> NoReturn:
    sys.exit(128 + number)


def run_apart() -> int:
    """Run this script again as the first process of new namespaces, which all end with it."""
    tools = ("ip", "nft", "unshare", "nsenter", "setpriv", "hostname")
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        sys.exit(f"not on PATH: {', '.join(missing)}. Install iproute2, nftables and util-linux.")
    apart = ["setpriv", "--pdeathsig", "KILL", "unshare", "--net", "--pid", "--mount-proc"]
    apart += ["--kill-child", *(["--map-root-user"] if os.geteuid() else [])]
    with tempfile.TemporaryDirectory(prefix="pmikit-hosts-") as folder:
        command = [*apart, sys.executable, *sys.argv, "--inside", folder]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as inside:
            try:
                return inside.wait(RUN_SECONDS)
            except subprocess.TimeoutExpired:
                sys.exit(f"stopped after {RUN_SECONDS} s.")
            finally:
                # `unshare` returns once its child has ended, and with that all that is inside.
                if inside.poll() is None:
                    with suppress(psutil.NoSuchProcess, subprocess.TimeoutExpired):
                        for first in psutil.Process(inside.pid).children():
                            first.terminate()
                        inside.wait(5)
                    inside.kill()


def main() -> int:
    """Run the checks that are named, or all."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checks", nargs="*", metavar="CHECK", help=f"from {', '.join(CHECKS)}")
    parser.add_argument("--text", type=Path, help="a text of 500,000 words or more (default: made)")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.checks) - set(CHECKS):
        parser.error(f"there is no check {unknown.pop()}")
    if options.text and not options.text.exists():
        parser.error(f"there is no file {options.text}")
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _terminate)
    if not options.inside:
        return run_apart()
    text = options.text and options.text.resolve()
    return min(run_checks(options.inside, text, options.checks or list(CHECKS)), 1)


if __name__ == "__main__":
    sys.exit(main())

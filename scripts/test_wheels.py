"""Check that pmikit, alone and with all its users' extras, installs anywhere with no compiler.

    python scripts/test_wheels.py [SYSTEM or PYTHON ...]

It needs uv and a package index, and installs nothing. pip takes a library's newest release even if
that has no wheel. So it is not enough that wheels can be found: they must be the releases that pip
would take. Where they are not, give the library an upper bound with a marker in pyproject.toml.
"""

import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
SYSTEMS = {
    "windows": "x86_64-pc-windows-msvc",
    "mac-arm": "aarch64-apple-darwin",
    "mac-intel": "x86_64-apple-darwin",
    "linux-arm": "aarch64-manylinux_2_28",
    "linux": "x86_64-manylinux_2_28",
}
PYTHONS = "3.11", "3.12", "3.13", "3.14"
OLDEST_MACOS = "13.0"
FOR_DEVELOPERS = {"test", "docs", "lint", "benchmarks"}
UNSUPPORTED = {("mac-intel", "3.14")}  # numba left Intel Macs before it came to Python 3.14


def resolve(system, python, extras, *flags):
    command = ["uv", "pip", "compile", "--quiet", "--no-header", "--no-annotate", "-", *flags]
    command += ["--python-platform", SYSTEMS[system], "--python-version", python]
    command += ["--python", sys.executable]  # or uv would fetch the Python that it resolves for
    # Given the project itself, uv would build it for each check.
    lines = [*PROJECT["dependencies"], *(line for extra in extras for line in EXTRAS[extra])]
    wanted = "\n".join(line for line in lines if not line.startswith("pmikit["))
    environment = {**os.environ, "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    done = subprocess.run(
        command, input=wanted, env=environment, capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def fault(system, python, extras):
    """Say why an installation would need a compiler; "" if it would not."""
    try:
        wheels = resolve(system, python, extras, "--only-binary", ":all:")
        newest = resolve(system, python, extras)
    except subprocess.CalledProcessError as error:
        return " ".join(error.stderr.split())
    if newest == wheels:
        return ""
    taken, found = (" ".join(sorted(some)) for some in (newest - wheels, wheels - newest))
    return f"pip would take {taken}, but the wheels are of {found}"


def check(target):
    if target in UNSUPPORTED:
        return ""
    # An extra may hold a library back to a release with wheels, so pmikit is also checked alone.
    return fault(*target, []) or fault(*target, sorted(set(EXTRAS) - FOR_DEVELOPERS))


def main(chosen):
    if unknown := set(chosen) - {*SYSTEMS, *PYTHONS}:
        return f"{min(unknown)} is not one of {', '.join([*SYSTEMS, *PYTHONS])}."
    systems = [one for one in SYSTEMS if one in chosen] or SYSTEMS
    pythons = [one for one in PYTHONS if one in chosen] or PYTHONS
    targets, failed = list(product(systems, pythons)), False
    with ThreadPoolExecutor(4) as pool:
        for (system, python), why in zip(targets, pool.map(check, targets), strict=True):
            usual = "not supported" if (system, python) in UNSUPPORTED else "all are wheels"
            print(f"{system}, Python {python}: {why or usual}", flush=True)
            failed |= bool(why)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

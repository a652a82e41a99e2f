#!/usr/bin/env bash
# Test on other systems, from x86 Linux: the suite under Wine, and the kernels under QEMU for Arm.
# Then move models between the systems, unless pytest is given arguments.
#   scripts/test_platforms.sh [windows] [arm] [-- PYTEST ARGUMENTS]
# It needs uv, micromamba, and these packages of Debian's:
#   windows: wine wine64 binutils-mingw-w64-x86-64
#   arm:     qemu-user-static libc6-arm64-cross libstdc++6-arm64-cross
# Set PLATFORMS_FOLDER to keep the environments and the compiled kernels for the next run.
set -euo pipefail
cd "$(dirname "$0")/.."

version=3.12
systems=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do systems+=("$1") && shift; done
[ $# -gt 0 ] && shift
[ ${#systems[@]} -gt 0 ] || systems=(windows arm)

need() {
  for program in "$@"; do
    command -v "$program" >/dev/null || { echo "error: $program is not installed. See the top of $0." >&2 && exit 2; }
  done
}

need uv micromamba
for system in "${systems[@]}"; do
  case $system in
    windows) need wine wineserver x86_64-w64-mingw32-ld ;;
    arm) need qemu-aarch64-static ;;
    *) echo "error: there is no system '$system'. Name windows or arm." >&2 && exit 2 ;;
  esac
done

work=$(realpath -m "${PLATFORMS_FOLDER:-$(mktemp -d)}")
mkdir -p "$work"
export WINEPREFIX=$work/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine's own C library lacks complex numbers, so Python's copy is used.
export WINEDLLOVERRIDES="ucrtbase=n,b;winedbg.exe=d" # and a crash waits for no debugger
unset TMPDIR PYTHONPATH PYTHONDONTWRITEBYTECODE OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
unset CI # where it is set, a missing browser is a failure

finish() {
  [ ! -d "$WINEPREFIX" ] || { wineserver -k && wineserver -w; } || true
  [ -n "${PLATFORMS_FOLDER:-}" ] || rm -rf "$work"
}
trap finish EXIT

python_for() { # conda's name for the platform, and a folder
  [ -d "$2/conda-meta" ] || micromamba create -q -y -p "$2" --platform "$1" -c conda-forge "python=$version"
}

libraries_for() { # uv's name for the platform, a folder, and what to install there beside pmikit
  local into=(uv pip install -q --python-platform "$1" --python-version "$version" --target "$2")
  "${into[@]}" --only-binary :all: -r pyproject.toml "${@:3}"
  "${into[@]}" --no-deps --reinstall . # for its metadata: PYTHONPATH names the source
}

set_up_wine() {
  wine winecfg -v win10 </dev/null >/dev/null 2>&1
  # Libraries that are written in Rust need this function. Wine 8 has it only under an older name.
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  if [ ! -e "$library" ]; then
    printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
    x86_64-w64-mingw32-ld -shared -e 0 -o "$library" "$work/random.def"
  fi
  wineserver -w
}

prepare_windows() {
  python_for win-64 "$work/windows"
  rm -f "$work/windows/DLLs/_wmi.pyd" # it calls a function that Wine lacks
  libraries_for x86_64-pc-windows-msvc "$work/windows/Lib/site-packages" --extra test
  # Without this function, which Wine also lacks, shutil copies files by itself.
  echo 'import _winapi; vars(_winapi).pop("CopyFile2", None)' >"$work/windows/Lib/site-packages/wine.pth"
  # Dask waits for two equal readings of Windows's coarse clock, which Wine's fine one never gives.
  sed -i 's/^if WINDOWS and sys.version_info < (3, 13):/if False:/' "$work/windows/Lib/site-packages/distributed/metrics.py"
  set_up_wine
}

prepare_arm() {
  python_for linux-aarch64 "$work/arm"
  # In a folder with any other name, Hypothesis would parse every library, which takes many minutes.
  libraries_for aarch64-manylinux_2_28 "$work/arm-libraries/site-packages" \
    pytest pytest-xdist hypothesis pandas nltk
}

on_windows() {
  # Python starts under Wine only if all three streams are pipes.
  true | PYTHONPATH="Z:$PWD/src" WINEPATH="Z:$work/windows;Z:$work/windows/Library/bin" \
    NUMBA_CACHE_DIR="Z:$work/windows-kernels" wine "$work/windows/python.exe" "$@" 2>&1 | cat
}

on_arm() {
  PYTHONPATH="src:$work/arm-libraries/site-packages" NUMBA_CACHE_DIR="$work/arm-kernels" \
    qemu-aarch64-static -cpu cortex-a72 -L /usr/aarch64-linux-gnu "$work/arm/bin/python$version" "$@"
}

on_host() { uv run -q --no-project --python "$version" --with-editable . python "$@"; }

test_windows() { on_windows -m pytest -q -rfEs "$@"; }

test_arm() { on_arm scripts/test_kernels.py -q "$@"; }

status=0
for system in "${systems[@]}"; do
  echo "Python $version for $system"
  "prepare_$system"
  "test_$system" "$@" || status=1
done

if [ $# = 0 ]; then
  echo "Each system asks the models that the others built"
  rm -rf "$work/models"
  for system in host "${systems[@]}" host "${systems[@]:0:${#systems[@]}-1}"; do
    "on_$system" scripts/test_portability.py "$work/models" || status=1
  done
fi
exit $status

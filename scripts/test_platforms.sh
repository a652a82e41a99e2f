#!/usr/bin/env bash
# Test on other systems, from x86 Linux: the suite under Wine, and the kernels under QEMU for Arm.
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
unset PYTHONPATH PYTHONDONTWRITEBYTECODE OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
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

windows() {
  local home=$work/windows
  python_for win-64 "$home"
  rm -f "$home/DLLs/_wmi.pyd" # it calls a function that Wine lacks
  libraries_for x86_64-pc-windows-msvc "$home/Lib/site-packages" --extra test
  # Wine's own C library lacks complex numbers, so Python's copy is used.
  export WINEDLLOVERRIDES="ucrtbase=n,b" WINEPATH="Z:$home;Z:$home/Library/bin"
  set_up_wine
  # Python starts under Wine only if all three streams are pipes.
  true | PYTHONPATH="Z:$PWD/src" wine "$home/python.exe" -m pytest -q -rfEs "$@" 2>&1 | cat
}

for system in "${systems[@]}"; do
  echo "Python $version for $system"
  set +e
  (set -e && "$system" "$@")
  [ $? = 0 ] || status=1
  set -e
done
exit "${status:-0}"

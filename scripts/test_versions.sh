#!/usr/bin/env bash
# Run the tests at both ends of what pyproject.toml allows. It needs uv, which finds each Python.
#   scripts/test_versions.sh [oldest] [newest] [-- PYTEST ARGUMENTS]
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A python=([oldest]="${OLDEST_PYTHON:-3.11}" [newest]="${NEWEST_PYTHON:-3.14}")
declare -A resolution=([oldest]=lowest-direct [newest]=highest)

ends=()
while [ $# -gt 0 ] && [ "$1" != -- ]; do ends+=("$1") && shift; done
[ $# -gt 0 ] && shift
[ ${#ends[@]} -gt 0 ] || ends=(oldest newest)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0
for end in "${ends[@]}"; do
  echo "Python ${python[$end]}, with the ${resolution[$end]} versions of the libraries"
  uv venv -q --python "${python[$end]}" "$work/$end"
  uv pip install -q --python "$work/$end" --resolution "${resolution[$end]}" -e ".[test]"
  "$work/$end/bin/python" -m pytest -q "$@" || status=1
done
exit $status

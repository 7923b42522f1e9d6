#!/usr/bin/env bash
# with-wheel.sh ARGUMENTS...: builds the wheel, installs it in a fresh environment outside the
# checkout, and runs that environment's Python there. NumPy, pytest and mypy come by PYTHONPATH, so
# `python -I` sees the wheel alone.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"

wheel=$("$root/tools/wheel.sh")
need_python_tools
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$python_tools/python" -m venv --without-pip environment
"$python_tools/python" -m pip --python environment/bin/python install --quiet --no-index "$wheel"
PYTHONPATH=$("$python_tools/python" -c 'import site; print(*site.getsitepackages(), sep=":")')
# The environment's own packages come first, in case the tools have another vivace.
PYTHONPATH=$(environment/bin/python -c 'import site; print(site.getsitepackages()[0])'):$PYTHONPATH
export PYTHONPATH
environment/bin/python "$@"

#!/usr/bin/env bash
# Installs the Python package in each way that docs/python.md shows, each time into a new virtual environment outside
# the checkout, and compares its bits with the release build's. The git URL gives the last commit, so commit first.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "$0")")/../../scripts/setup.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

# setup.py builds two folders below its sources. With paths taken from there, ccache compiles once for every copy.
cat >launcher <<'END'
#!/bin/sh
CCACHE_BASEDIR=$(realpath ../..) CCACHE_NOHASHDIR=1 exec ccache "$@"
END
chmod +x launcher
export CMAKE_CXX_COMPILER_LAUNCHER=$scratch/launcher CMAKE_GENERATOR=Ninja

region=(overworld --seed 7 --origin "-100,50" --size 128)
"$build_dir/drumlin" export "${region[@]}" -o heights.npy 2>/dev/null
"$build_dir/drumlin" export "${region[@]}" --y -64,64 --format blocks -o blocks.npy 2>/dev/null

cat >check.py <<'END'
import importlib.metadata
import sys

import numpy as np

import drumlin

assert drumlin.__file__.startswith(sys.prefix), drumlin.__file__
assert drumlin.__version__ == importlib.metadata.version("drumlin")
world = drumlin.World("overworld", seed=7)
assert world.grid("height", origin=(-100, 50), size=128).tobytes() == np.load("heights.npy").tobytes()
assert world.blocks(origin=(-100, -64, 50), size=128).tobytes() == np.load("blocks.npy").tobytes()
END

quietly() { "$@" >log 2>&1 || { cat log && false; }; }

# install_and_check ENVIRONMENT SOURCE. NumPy, pip and the tools that build come from the system.
install_and_check() {
    /usr/bin/python3 -m venv --system-site-packages --without-pip "$1"
    quietly "$1/bin/python" -m pip install --no-build-isolation --no-index --no-cache-dir "$2"
    "$1/bin/python" check.py
}

state_of_checkout() {
    git -C "$root" status --porcelain --ignored
    ls -A "$root/build"
    find "$build_dir" -type f -printf '%p %T@\n' | sort | cksum
}
before=$(state_of_checkout)

echo "pip install of the checkout"
install_and_check from-checkout "$root"

echo "a wheel, built from a source distribution"
quietly /usr/bin/python3 -m build --no-isolation --outdir dist "$root"
install_and_check from-wheel dist/*.whl

echo "pip install git+file://"
install_and_check from-git "git+file://$root"

echo "the installed types"
from-wheel/bin/python -m mypy --config-file "$root/pyproject.toml" --strict --no-error-summary check.py
# pybind11 gives its classes a metaclass of its own, which is no part of their use.
printf '%s\n' 'drumlin\._native\.[A-Z]\w+(\.__init__)?' >allowed
from-wheel/bin/python -m mypy.stubtest --mypy-config-file "$root/pyproject.toml" --allowlist allowed drumlin._native

echo "nothing is left in the checkout"
diff <(echo "$before") <(state_of_checkout)

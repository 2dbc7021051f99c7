#!/usr/bin/env bash
# Prints every table of the manual for the given devices of one kind, such as "cuda:0 opencl:0". Build first.
set -euo pipefail
cd "$(dirname "$0")/../.."
[ $# -gt 0 ] || set -- auto
: "${RETICLE_TEST_DATA:?must name the folder of public images}"
python=${PYTHON:-/usr/bin/python3}

build/bin/reticle-bench --device "$@"
build/bin/reticle-bench --device "$@" --sweep
build/bin/reticle-window-bench "$1"
build/bin/reticle-bench-files "$python"
"$python" tests/benchmarks/recipe_peer.py build/bin/reticle-recipe-bench "$1" "$RETICLE_TEST_DATA/real/truth/dsb2018_nuclei.tif"
"$python" tests/benchmarks/batch/batch_peers.py build/bin/reticle --device "$1"
"$python" tests/benchmarks/batch/batch_memory.py build/bin/reticle "$1"

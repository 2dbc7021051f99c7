#!/usr/bin/env bash
# Installs what is missing, builds everything with warnings as errors, and runs the tests. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"

installer/dependencies.sh application tests
cmake --preset default -DRETICLE_WARNINGS_AS_ERRORS=ON
cmake --build --preset default
ctest --preset default --parallel "$(nproc)" "$@"

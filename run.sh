#!/usr/bin/env bash
# Installs what is missing, builds, and starts reticle with the given arguments.
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")

# Standard output and the working folder stay the program's own.
(
    cd "$root"
    installer/dependencies.sh application
    [ -f build/build.ninja ] || cmake --preset default
    cmake --build --preset application
) >&2 </dev/null
exec "$root/build/bin/reticle" "$@"

#!/usr/bin/env bash
# Installs the Debian packages that are missing for the given purposes: application, tests, peers, lint.
set -euo pipefail

declare -A packages=(
    [application]="g++ cmake ninja-build qt6-base-dev qt6-charts-dev qt6-svg-dev libqt6opengl6-dev qt6-qpa-plugins
        libgl-dev fonts-dejavu-core ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd libtiff-dev
        libdeflate-dev libjpeg-dev libopencv-imgcodecs-dev libcli11-dev"
    [tests]="libopencv-imgproc-dev python3-tifffile python3-pil python3-skimage python3-opencv time"
    # Tests skip without these. They are large, and Slurm's bring system services.
    [peers]="imagej default-jdk xvfb xauth slurmctld slurmd slurm-client munge"
    [lint]="git clang-format-19 clang-tidy-19 python3-venv"
)

if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian: see installer/dependencies.sh for the packages to install yourself." >&2
    exit 0
fi

missing=()
for purpose in "$@"; do
    for package in ${packages[$purpose]}; do
        status=$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null || true)
        [[ $status == installed* ]] || missing+=("$package")
    done
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing: ${missing[*]}" >&2
as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo)
"${as_root[@]}" apt-get update -qq >&2
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2

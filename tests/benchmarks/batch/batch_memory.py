"""Measures peak resident memory: of a 4 GB stack through a 3D median, and of batches of many small files.

Usage: batch_memory.py RETICLE [DEVICE]. It needs 9 GB in the temporary folder.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage

SLICES, SIDE = 512, 2048


def report(title: str, command: list[str | Path]) -> None:
    # A child of this process would count the memory that it was forked with.
    timed = subprocess.run(["time", "-f", "%e %M", *command], check=True, stderr=subprocess.PIPE, text=True)
    seconds, kibibytes = timed.stderr.split()[-2:]
    print(f"{title:28} {float(seconds):7.1f} s {int(kibibytes) / 1024:6.0f} MiB", flush=True)


def measure_stack(run: list[str | Path], folder: Path) -> None:
    noise = np.random.default_rng(1).integers(0, 4096, (SIDE + SLICES, SIDE), "u2")
    stack, result = folder / "stack.tif", folder / "median.tif"
    planes = (noise[z : z + SIDE] for z in range(SLICES))
    tifffile.imwrite(stack, planes, shape=(SLICES, SIDE, SIDE), dtype="u2", bigtiff=True)
    report(
        "4 GB stack, 3D median",
        [*run, stack, "-s", "median radius=1 radius_z=1", "--memory-limit", "512M", "-o", result],
    )

    corner = (slice(None), slice(0, 17), slice(0, 17))
    expected = ndimage.median_filter(np.array(tifffile.memmap(stack, mode="r")[corner]), 3, mode="nearest")
    if not np.array_equal(tifffile.memmap(result, mode="r")[corner][:, :16, :16], expected[:, :16, :16]):
        sys.exit("the median differs from SciPy's")


def measure_small_files(run: list[str | Path], folder: Path) -> None:
    random = np.random.default_rng(1)
    steps = ["-s", "gaussian sigma=2", "-s", "threshold", "-s", "label", "-s", "measure"]
    images = folder / "images"
    images.mkdir()
    written = 0
    # The first round may have kernels to compile.
    for count in (100, 1000, 10_000):
        for index in range(written, count):
            tifffile.imwrite(images / f"{index}.tif", random.integers(0, 4096, (128, 128), "u2"))
        written = count
        out = folder / str(count)
        report(f"{count} files of 128 x 128", [*run, images, *steps, "-o", out, "--table", out / "table.csv"])


def main(reticle: str, device: str = "auto") -> None:
    for measure in (measure_small_files, measure_stack):
        with tempfile.TemporaryDirectory() as folder:
            measure([reticle, "run", "--device", device], Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])

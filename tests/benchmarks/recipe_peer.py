"""Times the count-nuclei recipe against the same steps in SciPy and scikit-image.

Usage: recipe_peer.py RETICLE IMAGE [DEVICE]. The image is tiled to 4096×4096. Reticle's time is that of the whole
command, with its start and its files; the peer's is only that of the steps, and it is told the size of the nuclei.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage
from skimage import filters, measure, morphology, segmentation

SIDE = 4096
PROPERTIES = [
    *["label", "area", "centroid", "bbox", "intensity_mean", "intensity_min", "intensity_max", "perimeter"],
    *["feret_diameter_max", "axis_major_length", "axis_minor_length", "orientation", "solidity"],
]


def count_nuclei(image, size):
    floats = image.astype("float32")
    fine, coarse = (ndimage.gaussian_filter(floats, sigma, mode="nearest") for sigma in (size / 14, 0.6 * size))
    blobs = np.maximum(fine - coarse, 0)
    mask = ndimage.binary_fill_holes(blobs > filters.threshold_li(blobs, tolerance=blobs.max() / 2**15))
    distances = ndimage.distance_transform_edt(mask)
    summits = morphology.local_maxima(morphology.reconstruction(distances - 0.8, distances))
    labels = segmentation.watershed(-distances, measure.label(summits), mask=mask, connectivity=2)
    labels[(np.bincount(labels.ravel()) < 0.15 * size * size)[labels]] = 0
    return len(measure.regionprops_table(labels, image, PROPERTIES)["label"])


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def main(reticle, path, device="auto"):
    tile = tifffile.imread(path)
    image = np.pad(tile, [(0, max(SIDE - side, 0)) for side in tile.shape], "symmetric")[:SIDE, :SIDE]
    with tempfile.TemporaryDirectory() as name:
        source, table, summary = (Path(name) / file for file in ("in.tif", "table.csv", "summary.csv"))
        tifffile.imwrite(source, image)
        command = [reticle, "run", source, "-p", "count-nuclei", "--table", table, "--summary", summary]
        command += ["--device", device, "--overwrite"]
        # The first run may compile kernels.
        ours = min(timed(lambda: subprocess.run(command, check=True))[0] for _ in range(4))
        count = len(table.read_text().splitlines()) - 1
        row = next(csv.DictReader(summary.read_text(encoding="utf-8-sig").splitlines()))
    size = float(row["enhance_blobs.size"])
    theirs, their_count = timed(lambda: count_nuclei(image, size))
    print(f"Reticle       {ours:7.2f} s  {count} nuclei")
    print(f"scikit-image  {theirs:7.2f} s  {their_count} nuclei")
    print(f"Ratio         {theirs / ours:7.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Times the count-nuclei recipe against the same steps in SciPy and scikit-image.

Usage: recipe_peer.py RETICLE_RECIPE_BENCH DEVICE IMAGE. Both work on the image mirrored to 4096 pixels a side, in
memory. The peer is told the size of the nuclei, which Reticle has to find.
"""

import re
import subprocess
import sys
import time

import numpy as np
import tifffile
from scipy import ndimage
from skimage import filters, measure, morphology, segmentation

SIDE = 4096
PROPERTIES = [
    *["label", "area", "centroid", "bbox", "intensity_mean", "intensity_min", "intensity_max", "perimeter"],
    *["feret_diameter_max", "axis_major_length", "axis_minor_length", "orientation", "solidity"],
]


def count_nuclei(image: np.ndarray, size: float) -> int:
    floats = image.astype("float32")
    fine, coarse = (ndimage.gaussian_filter(floats, sigma, mode="nearest") for sigma in (size / 14, 0.7 * size))
    blobs = np.maximum(fine - coarse, 0)
    mask = ndimage.binary_fill_holes(blobs > filters.threshold_li(blobs, tolerance=blobs.max() / 2**15))
    distances = ndimage.distance_transform_edt(mask)
    summits = morphology.local_maxima(morphology.reconstruction(distances - 0.8, distances))
    labels = segmentation.watershed(-distances, measure.label(summits), mask=mask, connectivity=2)
    labels[(np.bincount(labels.ravel()) < 0.15 * size * size)[labels]] = 0
    return len(measure.regionprops_table(labels, image, PROPERTIES)["label"])


def main(bench: str, device: str, path: str) -> None:
    report = subprocess.check_output([bench, device, path], text=True)
    ours = float(re.findall(r"total +([\d.]+)", report)[0])
    size = float(re.findall(r"size=([\d.]+)", report)[0])

    tile = tifffile.imread(path)
    image = np.pad(tile, [(0, max(SIDE - side, 0)) for side in tile.shape], "symmetric")[:SIDE, :SIDE]
    start = time.perf_counter()
    count = count_nuclei(image, size)
    theirs = 1000 * (time.perf_counter() - start)
    print(f"{report}scikit-image    {theirs:9.2f} ms  {count} nuclei, {theirs / ours:.1f} times as long")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Compares the command line's labels, distances and measurements with SciPy's, scikit-image's and ImageJ's.

Usage: measurement_peers.py RETICLE [unittest options]. Exits with 77, a skip, where scikit-image is missing.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import tifffile
    from scipy import ndimage
    from skimage import measure
except ImportError as missing:
    print(f"Skipped: {missing}. Install python3-skimage.")
    sys.exit(77)

RETICLE = sys.argv.pop(1)
IMAGEJ = Path("/usr/share/java/ij.jar")


def blotches(shape: tuple[int, ...], sigma: float) -> np.ndarray:
    """Smoothed noise. Its bright parts are ragged objects, with holes and diagonal contacts."""
    noise = np.random.default_rng(3).random(shape)
    smooth = ndimage.gaussian_filter(noise, sigma) + 0.04 * noise
    return np.round((smooth - smooth.mean()) / smooth.std() * 1000 + 20000).astype("uint16")


class Peers(unittest.TestCase):
    threshold = ("-s", "threshold method=manual min=20400")

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def save(self, image: np.ndarray) -> Path:
        tifffile.imwrite(self.folder / "in.tif", image, photometric="minisblack")
        return self.folder / "in.tif"

    def run_reticle(self, *arguments: object) -> None:
        subprocess.run([RETICLE, "run", *map(str, arguments), "--overwrite"], check=True)

    def image_of(self, *arguments: object) -> np.ndarray:
        self.run_reticle(*arguments, "-o", self.folder / "out.tif")
        return tifffile.imread(self.folder / "out.tif")

    def table_of(self, *arguments: object) -> dict[str, np.ndarray]:
        self.run_reticle(*arguments, "--table", self.folder / "out.csv")
        with (self.folder / "out.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        return {name: np.array([float(row[name]) for row in rows]) for name in rows[0] if name != "unit"}

    def assert_columns(self, table: dict[str, np.ndarray], regions: list, getters: dict) -> None:
        for name, getter in getters.items():
            expected = [getter(region) for region in regions]
            np.testing.assert_allclose(table[name], expected, rtol=1e-9, atol=1e-5, err_msg=name)

    def test_images_equal_scipy(self) -> None:
        for shape in [(300, 411), (24, 70, 90)]:
            image = blotches(shape, 2)
            mask = image >= 20400
            expected = {
                "label": ndimage.label(mask, np.ones([3] * mask.ndim))[0],
                "label connectivity=4": ndimage.label(mask)[0],
                "distance": ndimage.distance_transform_edt(mask).astype("float32"),
                "fill_holes": ndimage.binary_fill_holes(mask) * 255,
            }
            for step, wanted in expected.items():
                found = self.image_of(self.save(image), *self.threshold, "-s", f"{step} volume=true")
                np.testing.assert_array_equal(found, wanted, err_msg=step)

    def test_measurements_agree_with_scikit_image(self) -> None:
        image = blotches((300, 411), 2)
        table = self.table_of(self.save(image), *self.threshold, "-s", "measure")
        regions = measure.regionprops(measure.label(image >= 20400), image)
        self.assertGreater(len(regions), 500)
        getters = {
            "label": lambda region: region.label,
            "area": lambda region: region.area,
            "x": lambda region: region.centroid[1],
            "y": lambda region: region.centroid[0],
            "mean": lambda region: region.intensity_mean,
            "std": lambda region: region.image_intensity[region.image].std(),
            "min": lambda region: region.intensity_min,
            "max": lambda region: region.intensity_max,
            "sum": lambda region: region.image_intensity.sum(),
            "major": lambda region: region.axis_major_length,
            "minor": lambda region: region.axis_minor_length,
            "solidity": lambda region: region.solidity,
            "box_x": lambda region: region.bbox[1],
            "box_height": lambda region: region.bbox[2] - region.bbox[0],
        }
        self.assert_columns(table, regions, getters)
        # scikit-image's orientation runs from the y axis, and its sign at exactly 45° differs between versions.
        turns = np.radians(90 - table["angle"]) - [region.orientation for region in regions]
        has_direction = (table["major"] > table["minor"] + 1e-6) & (abs(abs(table["angle"]) - 45) > 1e-6)
        np.testing.assert_allclose(np.sin(turns[has_direction]), 0, atol=1e-6)

    def test_volumes_agree_with_scikit_image(self) -> None:
        image = blotches((24, 70, 90), 1.5)
        steps = ["-s", "label volume=true connectivity=6", "-s", "measure"]
        table = self.table_of(self.save(image), *self.threshold, *steps)
        regions = measure.regionprops(measure.label(image >= 20400, connectivity=1), image)
        getters = {
            "volume": lambda region: region.area,
            "z": lambda region: region.centroid[0],
            "mean": lambda region: region.intensity_mean,
            "major": lambda region: np.sqrt(20 * np.linalg.eigvalsh(np.cov(region.coords.T, bias=True))[-1]),
        }
        self.assert_columns(table, regions, getters)

    @unittest.skipUnless(IMAGEJ.exists() and shutil.which("javac"), "install imagej and default-jdk-headless")
    def test_outlines_agree_with_imagej(self) -> None:
        mask = ndimage.binary_fill_holes(blotches((300, 411), 2) >= 20400)
        path = self.save(mask.astype("uint8") * 255)
        for width, height in [(1, 1), (0.5, 0.8)]:
            script = Path(__file__).with_name("Particles.java")
            command = ["java", "-Djava.awt.headless=true", "-cp", IMAGEJ, script, path, width, height]
            lines = subprocess.check_output(list(map(str, command)), text=True).splitlines()
            table = self.table_of(path, "--pixel-size", f"{width}um,{height}um,1um", "-s", "measure")
            for name, expected in zip(["area", "perimeter", "circularity", "feret"], np.loadtxt(lines).T, strict=True):
                np.testing.assert_allclose(table[name], expected, rtol=1e-9, err_msg=name)

    @unittest.skipUnless(os.environ.get("RETICLE_TEST_DATA"), "RETICLE_TEST_DATA is not set")
    def test_counts_in_one_channel_and_measures_another(self) -> None:
        path = Path(os.environ["RETICLE_TEST_DATA"]) / "real/bbbc022_3ch_16bit_imagej.tif"
        arguments = [path, "-p", "count-nuclei", "--channel", 1]
        labels = self.image_of(*arguments)
        self.assertIn(labels.max(), range(22, 30))
        expected = ndimage.mean(tifffile.imread(path)[1], labels, np.arange(1, labels.max() + 1))
        np.testing.assert_allclose(self.table_of(*arguments)["mean_c2"], expected)


unittest.main()

"""Compares Reticle's files with those of independent readers and writers: tifffile, Pillow and ImageJ.

Usage: peers.py RETICLE [unittest options]. Exits with 77, a skip, where tifffile or Pillow is missing.
"""

# mypy: allow-untyped-defs, allow-untyped-calls

import json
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
    from PIL import Image, ImageOps
except ImportError as missing:
    print(f"Skipped: {missing}. Install python3-tifffile and python3-pil.")
    sys.exit(77)

RETICLE = sys.argv.pop(1)
DATA = Path(os.environ.get("RETICLE_TEST_DATA", ""))
IMAGEJ = Path("/usr/share/java/ij.jar")
TYPES = ["uint8", "uint16", "int16", "uint32", "int32", "int64", "float32", "float64"]
DESCRIBE_IN_IMAGEJ = """getDimensions(width, height, channels, slices, frames);
getVoxelSize(x, y, z, unit);
setSlice(nSlices);
print(width, height, channels, slices, frames, getValue(5, 3), d2s(x, 9), y, z, Stack.getFrameInterval(), unit);
close();
"""
needs_data = unittest.skipUnless(os.environ.get("RETICLE_TEST_DATA"), "RETICLE_TEST_DATA is not set")


def reticle(*arguments):
    done = subprocess.run([RETICLE, *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def info(path):
    return json.loads(reticle("info", path, "--json"))


def noise(shape, dtype):
    return (np.random.default_rng(1).random(shape) * (250 if dtype == "uint8" else 30000)).astype(dtype)


def as_tzcyx(array, axes):
    """Pages of no named axis are slices, and samples are channels."""
    axes = axes.translate(str.maketrans("IQS", "ZZC"))
    for letter in set("TZC") - set(axes):
        array, axes = array[None], letter + axes
    return array.transpose([axes.index(letter) for letter in "TZCYX"])


def read_tiff(path):
    with tifffile.TiffFile(path) as tiff:
        return as_tzcyx(tiff.series[0].asarray(), tiff.series[0].axes)


def read_picture(path, like):
    """Pillow's pixels, with as many channels as `like`."""
    picture = ImageOps.exif_transpose(Image.open(path))
    if picture.mode not in ("I", "I;16", "I;16B", "F", "CMYK"):
        picture = picture.convert(["L", "LA", "RGB", "RGBA"][like.shape[2] - 1])
    return as_tzcyx(np.atleast_3d(np.asarray(picture)), "YXC")


def read_packed_tiff(path):
    """For uncompressed strips of a depth that tifffile does not unpack."""
    with tifffile.TiffFile(path) as tiff:
        page = tiff.pages[0]
        data = path.read_bytes()
        stored = b"".join(data[at : at + size] for at, size in zip(page.dataoffsets, page.databytecounts, strict=True))
        planes, _, height, width, samples = page.shaped
        bits = page.bitspersample
    rows = np.frombuffer(stored, np.uint8).reshape(planes * height, -1)
    digits = np.unpackbits(rows, axis=1)[:, : width * samples * bits].reshape(planes, height, width, samples, bits)
    values = digits @ (1 << np.arange(bits)[::-1])
    return values.transpose(0, 3, 1, 2).reshape(1, 1, -1, height, width)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "source.tif"
        self.result = self.folder / "result.tif"

    def converted(self, path, *options):
        reticle("run", path, "-o", self.result, "--overwrite", *options)
        return read_tiff(self.result)

    def assert_same(self, actual, expected):
        self.assertEqual(actual.shape, expected.shape)
        np.testing.assert_array_equal(actual, expected)


@needs_data
class PublicFiles(InFolder):
    def check_each(self, patterns, check):
        paths = [path for pattern in patterns for path in sorted(DATA.glob(pattern))]
        self.assertTrue(paths)
        for path in paths:
            with self.subTest(path.name):
                check(path, self.converted(path))

    def test_tiffs(self):
        def check(path, ours):
            with tifffile.TiffFile(path) as tiff:
                page = tiff.pages[0]
            if page.compression == tifffile.COMPRESSION.JPEG:
                return self.assertLessEqual(np.abs(ours - read_picture(path, ours).astype(int)).max(), 1)
            if page.compression == tifffile.COMPRESSION.NONE and page.bitspersample not in (8, 16, 32, 64):
                return self.assert_same(ours, read_packed_tiff(path))
            has_codec = page.compression in tifffile.TIFF.DECOMPRESSORS
            return self.assert_same(ours, read_tiff(path) if has_codec else read_picture(path, ours))

        self.check_each(["real/**/*.tif", "formats/*/*.tif"], check)

    def test_pictures(self):
        def check(path, ours):
            expected = read_picture(path, ours)
            if ours.dtype == np.uint16 and expected.dtype == np.uint8:
                # Pillow keeps the high byte of 16-bit colour, and misses a transparent colour there.
                channels = 3 if path.name.startswith("tb") else 4
                ours, expected = ours[:, :, :channels] >> 8, expected[:, :, :channels]
            self.assertEqual(ours.shape, expected.shape)
            self.assertLessEqual(np.abs(ours - expected.astype(int)).max(), 1 if path.suffix == ".jpg" else 0)

        self.check_each(["real/*.png", "real/*.jpg", "formats/*/*.jpg", "formats/pngsuite/[!x]*.png"], check)


class TheirFiles(InFolder):
    def check(self, array, axes, **options):
        tifffile.imwrite(self.source, array, **options)
        self.assert_same(self.converted(self.source), as_tzcyx(array, axes))

    def test_storage(self):
        for dtype in [*TYPES, "int8", "uint64", "float16"]:
            for options in [
                {"byteorder": ">", "rowsperstrip": 7},
                {"tile": (16, 32), "compression": "zlib", "bigtiff": True},
            ]:
                with self.subTest(dtype, **options):
                    self.check(noise((2, 37, 45, 3), dtype), "ZYXS", photometric="rgb", **options)
                    self.check(noise((3, 37, 45), dtype), "SYX", photometric="rgb", planarconfig="separate", **options)

    def test_predictor(self):
        for dtype in ["uint8", "uint16", "int32"]:
            with self.subTest(dtype):
                self.check(
                    noise((37, 45, 3), dtype),
                    "YXS",
                    photometric="rgb",
                    byteorder=">",
                    compression="zlib",
                    predictor=True,
                )

    def test_named_axes(self):
        for axes in ["TZCYX", "CTZYX", "ZCTYX"]:
            for ome in [True, False]:
                with self.subTest(axes, ome=ome):
                    self.check(
                        noise((2, 3, 4, 5, 6), "uint16"),
                        axes,
                        ome=ome,
                        photometric="minisblack",
                        metadata={"axes": axes},
                    )

    def test_one_directory(self):
        self.check(noise((5, 2, 8, 9), "uint16"), "ZCYX", imagej=True, truncate=True, metadata={"axes": "ZCYX"})
        self.check(noise((5, 8, 9), "uint16"), "ZYX", truncate=True)

    def test_ome_calibration(self):
        sizes = {"PhysicalSizeX": 0.2, "PhysicalSizeY": 0.3, "PhysicalSizeZ": 500, "PhysicalSizeZUnit": "nm"}
        times = {"TimeIncrement": 250, "TimeIncrementUnit": "ms"}
        tifffile.imwrite(
            self.source, noise((2, 5, 6, 7), "uint8"), ome=True, metadata={"axes": "TZYX", **sizes, **times}
        )
        found = info(self.source)
        self.assertEqual((found["pixel_size"], found["unit"], found["frame_interval"]), ([0.2, 0.3, 0.5], "um", 0.25))

    def test_ome_positions_become_frames(self):
        positions = noise((3, 2, 8, 9), "uint16")
        with tifffile.TiffWriter(self.source, ome=True) as tiff:
            for position in positions:
                tiff.write(position, metadata={"axes": "CYX"})
        self.assert_same(self.converted(self.source), as_tzcyx(positions, "TCYX"))

    def test_pillow_formats(self):
        pixels = noise((21, 34, 3), "uint8")
        for name, options in [
            ("a.bmp", {}),
            ("a.webp", {"lossless": True}),
            ("a.ppm", {}),
            ("a.tif", {"compression": "tiff_lzw"}),
            ("b.tif", {"compression": "packbits"}),
        ]:
            with self.subTest(name):
                Image.fromarray(pixels).save(self.folder / name, **options)
                self.assert_same(self.converted(self.folder / name), as_tzcyx(pixels, "YXC"))

    def test_ycbcr(self):
        picture = Image.fromarray(noise((21, 34, 3), "uint8")).convert("YCbCr")
        picture.save(self.source)
        expected = as_tzcyx(np.asarray(picture.convert("RGB")), "YXC").astype(int)
        self.assertLessEqual(np.abs(self.converted(self.source) - expected).max(), 2)


class OurFiles(InFolder):
    def write_hyperstack(self, dtype, *options):
        array = noise((2, 4, 3, 9, 11), dtype)
        tifffile.imwrite(self.folder / "plain.tif", array, photometric="minisblack", metadata={"axes": "TZCYX"})
        step = "calibrate pixel_size=0.094134um pixel_size_y=0.2um pixel_size_z=0.4um frame_interval=2.5"
        return array, self.converted(self.folder / "plain.tif", "-s", step, *options)

    def test_tifffile_reads_pixels_axes_and_calibration(self):
        for dtype in TYPES:
            for options in [[], ["--compress"]]:
                with self.subTest(dtype, options=options):
                    array, ours = self.write_hyperstack(dtype, *options)
                    self.assertEqual(ours.dtype, array.dtype)
                    self.assert_same(ours, array)
                    with tifffile.TiffFile(self.result) as tiff:
                        found = tiff.imagej_metadata
                        pixels, length = tiff.pages[0].tags["XResolution"].value
                    self.assertEqual((found["unit"], found["spacing"], found["finterval"]), ("um", 0.4, 2.5))
                    self.assertAlmostEqual(length / pixels, 0.094134, places=12)

    def test_pillow_reads_pictures(self):
        for name, shape, dtype in [
            ("a.png", (9, 11, 4), "uint8"),
            ("b.png", (9, 11, 1), "uint16"),
            ("c.bmp", (9, 11, 3), "uint8"),
            ("d.webp", (9, 11, 3), "uint8"),
        ]:
            with self.subTest(name):
                array = noise(shape, dtype)
                tifffile.imwrite(self.source, array.squeeze())
                reticle("run", self.source, "-o", self.folder / name)
                expected = as_tzcyx(array, "YXC")
                self.assert_same(read_picture(self.folder / name, expected), expected)

    @unittest.skipUnless(IMAGEJ.exists() and shutil.which("xvfb-run"), "imagej or xvfb is not installed")
    def test_imagej_reads_pixels_axes_and_calibration(self):
        expected = {}

        def keep(array, voxel):
            frames, slices, channels, height, width = array.shape
            path = self.result.rename(self.folder / f"{len(expected)}.tif")
            expected[path] = [width, height, channels, slices, frames, array[-1, -1, -1, 3, 5], *voxel]

        for options in [[], ["--compress"]]:
            for dtype in ["uint8", "uint16", "int16", "float32"]:
                keep(self.write_hyperstack(dtype, *options)[0], [0.094134, 0.2, 0.4, 2.5])
            for shape, dtype in [((9, 11, 3), "uint16"), ((2, 9, 11, 3), "uint16"), ((9, 11, 3), "float32")]:
                tifffile.imwrite(self.source, noise(shape, dtype), photometric="rgb")
                keep(self.converted(self.source, "--pixel-size", "2um", *options), [2, 2, 2, 0])

        macro = self.folder / "describe.ijm"
        macro.write_text("".join(f'open("{path}");\n{DESCRIBE_IN_IMAGEJ}' for path in expected))
        command = [
            "xvfb-run",
            "-a",
            "java",
            "-Dfile.encoding=UTF-8",
            f"-Duser.home={self.folder}",
            "-jar",
            IMAGEJ,
            "-batch",
            macro,
        ]
        lines = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout.splitlines()
        self.assertEqual(len(lines), len(expected), lines)
        for line, numbers in zip(lines, expected.values(), strict=True):
            *found, unit = line.split()
            np.testing.assert_allclose(list(map(float, found)), numbers, rtol=1e-5, err_msg=line)
            self.assertEqual(unit, "µm")


if __name__ == "__main__":
    unittest.main()

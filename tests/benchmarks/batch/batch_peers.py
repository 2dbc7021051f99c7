"""Times a batch (gaussian, threshold, label, measure) beside an OpenCV script, an ImageJ macro and only reading.

Each time is that of a whole process, on 2048 x 2048 u16 TIFFs that are in the page cache.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import tifffile
from scipy import ndimage

HERE = Path(__file__).parent
SIDE = 2048
STEPS = ["gaussian sigma=2", "threshold method=otsu", "label connectivity=8", "measure columns=area,centroid,box"]


def write_fields(folder: Path, count: int) -> None:
    """About 1,800 nuclei under camera noise, shifted for each file."""
    random = np.random.default_rng(1)
    centres = random.random((SIDE, SIDE)) < 2000 / SIDE**2
    light = 300 + 2000 * ndimage.gaussian_filter((ndimage.distance_transform_edt(~centres) < 7).astype("f4"), 1)
    field = random.poisson(light).astype("u2")
    folder.mkdir()
    for index in range(count):
        tifffile.imwrite(folder / f"{index:04}.tif", np.roll(field, 37 * index, axis=(0, 1)))
    os.sync()


def seconds_of(command: list[str | Path], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def seconds_to_read(folder: Path) -> float:
    def read(path: Path) -> None:
        with path.open("rb", buffering=0) as file:
            piece = bytearray(1 << 20)
            while file.readinto(piece):
                pass

    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(read, folder.iterdir()))
    return time.perf_counter() - start


def objects_in(table: Path) -> tuple[int, float]:
    """Their count and their total area."""
    with table.open() as file:
        areas = [float(row.get("area") or row["Area"]) for row in csv.DictReader(file)]
    return len(areas), sum(areas)


def compare(options: argparse.Namespace, folder: Path) -> None:
    images = folder / "images"
    write_fields(images, options.files)
    steps = [word for step in STEPS for word in ("-s", step)]
    run = [options.reticle, "run", "--device", options.device, "--overwrite", *steps, "--table", folder / "reticle.csv"]
    start_up = seconds_of([*run, images / "0000.tif"], 3)
    ours = seconds_of([*run, images], 3)
    count, area = objects_in(folder / "reticle.csv")
    print(f"{options.files} files, {os.cpu_count()} cores, {options.device}")
    print(f"reticle       {ours:7.2f} s  {count} objects; {start_up:.2f} s for one file")
    print(f"only reading  {seconds_to_read(images):7.2f} s")

    peers: dict[str, list[str | Path]] = {
        "opencv": [sys.executable, HERE / "opencv_batch.py", images, folder / "opencv.csv"],
        "imagej": ["xvfb-run", "-a", "java", "-jar", "/usr/share/java/ij.jar", "-batch", HERE / "batch.ijm", folder],
    }
    for name in options.peers:
        theirs = seconds_of(peers[name], 3 if name == "opencv" else 1)
        their_count, their_area = objects_in(folder / f"{name}.csv")
        print(f"{name:13} {theirs:7.2f} s  {their_count} objects; {theirs / ours:.1f} times as long")
        # ImageJ finds its threshold among 256 bins, and fills in what an object surrounds.
        if not np.allclose([count, area], [their_count, their_area], rtol=0.001 if name == "opencv" else 0.02):
            sys.exit(f"{name} disagrees: its objects cover {their_area} pixels, and ours {area}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reticle", help="the program")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--files", type=int, default=200)
    parser.add_argument("--peers", nargs="*", choices=["opencv", "imagej"], default=["opencv", "imagej"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(options, Path(folder))


if __name__ == "__main__":
    main()

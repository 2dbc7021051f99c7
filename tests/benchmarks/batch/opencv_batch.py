"""The batch benchmark's steps as an OpenCV script that uses every core.

Usage: opencv_batch.py FOLDER TABLE.csv
"""

import sys
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np


def measure(path: Path) -> str:
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    smooth = cv2.GaussianBlur(image, (17, 17), 2, borderType=cv2.BORDER_REPLICATE)
    level, _ = cv2.threshold(smooth, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    mask = (smooth > int(level)).view(np.uint8)
    _, _, stats, centroids = cv2.connectedComponentsWithStats(mask, connectivity=8)
    return "".join(
        f"{path.name},{label},{area},{x},{y},{left},{top},{width},{height}\n"
        for label, ((left, top, width, height, area), (x, y)) in enumerate(
            zip(stats[1:].tolist(), centroids[1:].tolist(), strict=True), 1
        )
    )


def main(folder: str, table: str) -> None:
    # A file for each core is quicker than all cores on each file.
    with Pool(initializer=cv2.setNumThreads, initargs=(1,)) as pool, open(table, "w") as output:
        output.write("file,label,area,x,y,box_x,box_y,box_width,box_height\n")
        output.writelines(pool.imap(measure, sorted(Path(folder).glob("*.tif"))))


if __name__ == "__main__":
    main(*sys.argv[1:])

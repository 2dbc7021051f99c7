"""Prints tifffile's median seconds to read OUTPUT, and to write it with the pixels of SOURCE.

Usage: time_tifffile.py SOURCE.tif OUTPUT.tif none|zlib REPEATS
"""

import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import tifffile

source, output = Path(sys.argv[1]), Path(sys.argv[2])
compression = None if sys.argv[3] == "none" else sys.argv[3]
workers = len(os.sched_getaffinity(0))
pixels = tifffile.imread(source)
photometric = "rgb" if pixels.shape[-1] == 3 else "minisblack"

reads, writes = [], []
for _ in range(int(sys.argv[4])):
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    tifffile.imwrite(output, pixels, photometric=photometric, compression=compression, maxworkers=workers)
    written = time.perf_counter()
    again = tifffile.imread(output, maxworkers=workers)
    reads.append(time.perf_counter() - written)
    writes.append(written - start)
    assert np.array_equal(again, pixels)
    del again
print(statistics.median(reads), statistics.median(writes))

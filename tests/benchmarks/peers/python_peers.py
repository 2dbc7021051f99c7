"""Times CuPy and PyTorch for reticle-bench: a JSON task on each line in, their seconds on each line out."""

import json
import statistics
import sys
from collections.abc import Callable
from typing import Any

import cupy
import numpy
import torch
from cupyx.scipy import ndimage

Calls = dict[str, Callable[[], object]]

TYPES = {"u8": "u1", "u16": "u2", "i16": "i2", "u32": "u4", "i32": "i4", "i64": "i8", "f32": "f4", "f64": "f8"}
ORDERS = {"nearest": 0, "linear": 1, "cubic": 3}
# CuPy unrolls the window: past this it takes minutes to compile, and NPP is far ahead.
MAX_CELLS = 350


def median_seconds(call: Callable[[], object]) -> float:
    def seconds(repeats: int) -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        for _ in range(repeats):
            call()
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) / 1e3 / repeats

    seconds(1)
    estimate = seconds(1)
    if estimate > 0.02:
        return estimate
    return statistics.median(seconds(max(1, min(20, int(2e-3 / estimate)))) for _ in range(5))


def footprint(arguments: dict[str, str]) -> Any:
    radius, depth = float(arguments["radius"]), float(arguments.get("radius_z", 0))
    z, y, x = numpy.ogrid[-int(depth) : int(depth) + 1, -int(radius) : int(radius) + 1, -int(radius) : int(radius) + 1]
    inside = (x * x + y * y) / radius**2 + z * z / max(depth, 1) ** 2 <= 1
    return inside | (arguments.get("shape", "square") == "square")


def window_calls(operation: str, arguments: dict[str, str], image: Any, output: Any) -> Calls:
    cells = footprint(arguments)
    if operation == "mean":
        return {"CuPy": lambda: ndimage.uniform_filter(image, cells.shape, output, mode="nearest")}
    if operation == "dilate" and cells.all():
        return {"CuPy": lambda: ndimage.maximum_filter(image, cells.shape, output=output, mode="nearest")}
    if cells.sum() > MAX_CELLS:
        return {}
    mask = cupy.asarray(cells)
    function = ndimage.median_filter if operation == "median" else ndimage.maximum_filter
    return {"CuPy": lambda: function(image, footprint=mask, output=output, mode="nearest")}


def sum_calls(axis: str, image: Any) -> Calls:
    tensor = torch.as_tensor(image.view("i2") if image.dtype == "u2" else image, device="cuda")
    if axis == "xy":
        return {"PyTorch": lambda: tensor.cumsum(2).cumsum(1)}
    index = "zyx".index(axis)
    return {"PyTorch": lambda: tensor.cumsum(index), "CuPy": lambda: image.cumsum(index)}


def calls_for(operation: str, arguments: dict[str, str], image: Any) -> Calls:
    """`image` has the axes plane, y and x."""
    output = cupy.empty_like(image)
    if operation in ("median", "dilate", "mean"):
        return window_calls(operation, arguments, image, output)
    if operation == "cumsum":
        return sum_calls(arguments["axis"], image)
    if operation == "histogram" and image.dtype == "f4":
        tensor = torch.as_tensor(image, device="cuda")
        bins, low, high = int(arguments["bins"]), float(arguments["min"]), float(arguments["max"])
        return {"PyTorch": lambda: torch.histc(tensor, bins, low, high)}
    if operation == "gaussian":
        sigmas = (float(arguments["sigma_z"]), float(arguments["sigma"]), float(arguments["sigma"]))
        return {"CuPy": lambda: ndimage.gaussian_filter(image, sigmas, output=output, mode="nearest")}
    if operation == "gradient":
        return {"CuPy": lambda: cupy.hypot(*cupy.gradient(image, axis=(1, 2)))}
    if operation == "rotate" and len(image) > 1:
        angle, order = float(arguments["angle"]), ORDERS[arguments["interpolation"]]
        return {"CuPy": lambda: ndimage.rotate(image, angle, (2, 1), False, output, order, prefilter=False)}
    if operation == "label" and len(image) == 1:
        return {"CuPy": lambda: ndimage.label(image[0], numpy.ones((3, 3)))}
    return {}


def main() -> None:
    for line in sys.stdin:
        task = json.loads(line)
        samples = numpy.memmap(task["file"], TYPES[task["type"]], "r", shape=tuple(task["shape"]))
        calls = calls_for(task["operation"], task["arguments"], cupy.asarray(samples))
        print(json.dumps({name: median_seconds(call) for name, call in calls.items()}), flush=True)


if __name__ == "__main__":
    main()

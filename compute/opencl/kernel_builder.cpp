// A program that builds the kernel on its standard input, only to fill the driver's cache.
// PoCL stops running kernels while it compiles, so that cannot be left to a thread.

#include <cstdlib>
#include <iostream>
#include <iterator>

#include "compute/base/text.hpp"
#include "compute/opencl/opencl_layer.hpp"

/// Its arguments: the device's index, the kernel's name, and its group's width and height.
int main(int argc, char** argv) try {
    if (argc != 5) return 2;
    // Otherwise PoCL makes the code for a group size only when the kernel is first launched.
    setenv("POCL_BINARY_SPECIALIZE_WG", reticle::concat(argv[3], '-', argv[4], "-1-goffs0-smallgrid").c_str(),
           1);
    reticle::fillOpenClDriverCache(std::stoi(argv[1]), {std::istreambuf_iterator(std::cin), {}}, argv[2]);
    return 0;
} catch (const std::exception&) {
    // The caller builds the kernel itself in the end, and reports what is wrong.
    return 1;
}

# Script: writes OUTPUT, a C++ file that holds every .cl file under ROOT by its relative path.

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/*.cl)
set(entries "")
foreach(file IN LISTS files)
    file(READ ${ROOT}/${file} text)
    string(APPEND entries "    {\"${file}\", R\"kernel(${text})kernel\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"compute/device/kernel_files.hpp\"

namespace reticle {
static constexpr KernelFile files[] = {
${entries}};
std::span<const KernelFile> kernelFiles() { return files; }
}
")

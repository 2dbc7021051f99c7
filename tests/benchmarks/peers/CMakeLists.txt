# Each peer is a module, so the benchmark runs wherever some of them are missing.

find_path(OPENCV_IMGPROC_INCLUDE opencv2/imgproc.hpp PATH_SUFFIXES opencv4 opencv5)
find_library(OPENCV_IMGPROC opencv_imgproc)
find_library(OPENCV_CORE opencv_core)
if(OPENCV_IMGPROC_INCLUDE AND OPENCV_IMGPROC)
    reticle_add_module(peer-opencv opencv_peer.cpp)
    target_include_directories(peer-opencv SYSTEM PRIVATE ${OPENCV_IMGPROC_INCLUDE})
    target_link_libraries(peer-opencv PRIVATE ${OPENCV_IMGPROC} ${OPENCV_CORE})
endif()

if(NOT TARGET CUDA::cudart)
    return()
endif()

set(NPP_ROOT ${CUDAToolkit_LIBRARY_ROOT} CACHE PATH "Holds NPP's include and lib folders")
find_path(NPP_INCLUDE nppi.h HINTS ${NPP_ROOT}/include ${CUDAToolkit_INCLUDE_DIRS})
if(NPP_INCLUDE)
    reticle_add_module(peer-npp npp_peer.cpp)
    target_include_directories(peer-npp SYSTEM PRIVATE ${NPP_INCLUDE})
    target_link_libraries(peer-npp PRIVATE CUDA::cudart)
    foreach(part nppc nppif nppig nppim nppist)
        find_library(NPP_${part} NAMES ${part} lib${part}.so.${CUDAToolkit_VERSION_MAJOR}
            HINTS ${NPP_ROOT}/lib ${CUDAToolkit_LIBRARY_DIR} REQUIRED)
        target_link_libraries(peer-npp PRIVATE ${NPP_${part}})
    endforeach()
endif()

if(CUDAToolkit_NVCC_EXECUTABLE)
    set(RETICLE_PEER_ARCHITECTURE sm_90 CACHE STRING "The GPU that the CUB peer is compiled for")
    # A custom command, as enabling the CUDA language would slow every configuration for this one file.
    add_custom_command(
        OUTPUT cub_peer.o
        COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} -std=c++20 -O2
            -arch=${RETICLE_PEER_ARCHITECTURE} -Xcompiler -fPIC -I${PROJECT_SOURCE_DIR}
            -c ${CMAKE_CURRENT_SOURCE_DIR}/cub_peer.cu -o cub_peer.o
        DEPENDS cub_peer.cu cuda_support.hpp peer.hpp ../timing.hpp)
    reticle_add_module(peer-cub cub_peer.o)
    set_target_properties(peer-cub PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(peer-cub PRIVATE CUDA::cudart)
endif()

configure_file(python_peers.py ${PROJECT_BINARY_DIR}/lib/reticle/python_peers.py COPYONLY)

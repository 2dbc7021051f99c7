cmake_minimum_required(VERSION 3.25)
project(Reticle VERSION 0.1.0 DESCRIPTION "Interactive image analysis on CUDA and OpenCL" LANGUAGES CXX)

option(RETICLE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
option(RETICLE_BUILD_TESTS "Build the tests and the benchmark" ON)

include(cmake/Conventions.cmake)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Charts Svg)
find_package(CUDAToolkit QUIET)

add_subdirectory(compute)
add_subdirectory(io)
add_subdirectory(batch)
add_subdirectory(ui)
add_subdirectory(app)

if(RETICLE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

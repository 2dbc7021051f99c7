find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
set(embed_script ${PROJECT_SOURCE_DIR}/cmake/EmbedKernels.cmake)
add_custom_command(
    OUTPUT kernel_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=kernel_files.cpp -P ${embed_script}
    DEPENDS ${kernels} ${embed_script})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/compute/cuda/|kernel_builder.cpp")
add_library(reticle-compute STATIC ${sources} kernel_files.cpp)
target_link_libraries(reticle-compute PUBLIC Threads::Threads PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_executable(kernel-builder opencl/kernel_builder.cpp)
target_link_libraries(kernel-builder PRIVATE reticle-compute)
set_target_properties(kernel-builder PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/reticle)
set_property(GLOBAL APPEND PROPERTY RETICLE_MODULES kernel-builder)

if(TARGET CUDA::nvrtc AND TARGET CUDA::cuda_driver)
    # Apart from the module, so that tests can compile kernels where there is no driver.
    add_library(reticle-nvrtc STATIC cuda/nvrtc_compiler.cpp)
    target_link_libraries(reticle-nvrtc PUBLIC CUDA::nvrtc)

    reticle_add_module(reticle-cuda cuda/cuda_layer.cpp)
    target_link_libraries(reticle-cuda PRIVATE reticle-nvrtc CUDA::cuda_driver)
    # The build's own search path would include the toolkit's stub of the driver.
    set_target_properties(reticle-cuda PROPERTIES
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
else()
    message(STATUS "CUDA Toolkit not found: building without the CUDA module")
endif()

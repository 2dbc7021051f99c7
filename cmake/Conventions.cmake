# Settings and helpers that every target shares.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${RETICLE_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT MSVC)
    # The hot loops are kernels, so -O3 would only lengthen the build.
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
    # Designated initialisers leave fields at their defaults on purpose.
    add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>")
    # GCC 12 reports overlaps in std::string concatenation that do not exist (GCC bug 105329).
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>")
endif()

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include_directories(${PROJECT_SOURCE_DIR})

# A library that loadModule() opens at run time, so that programs start without its dependencies.
function(reticle_add_module name)
    add_library(${name} MODULE ${ARGN})
    set_target_properties(${name} PROPERTIES
        PREFIX "" SUFFIX ".so" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/reticle)
    set_property(GLOBAL APPEND PROPERTY RETICLE_MODULES ${name})
endfunction()

# Builds the modules declared so far whenever the program is built.
function(reticle_use_modules program)
    get_property(modules GLOBAL PROPERTY RETICLE_MODULES)
    if(modules)
        add_dependencies(${program} ${modules})
    endif()
endfunction()

find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(reticle-test-support STATIC ${support_sources})
target_link_libraries(reticle-test-support PUBLIC reticle-compute)
if(TARGET reticle-nvrtc)
    target_link_libraries(reticle-test-support PRIVATE reticle-nvrtc)
    target_compile_definitions(reticle-test-support PRIVATE RETICLE_HAS_NVRTC)
endif()

# An object library, as its files register themselves and nothing else refers to them.
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
add_library(reticle-reference OBJECT ${reference_sources})
target_link_libraries(reticle-reference PUBLIC reticle-test-support)

# Makes each test_*.cpp of the calling folder a Qt Test program that links the given libraries.
function(reticle_add_tests)
    file(GLOB sources CONFIGURE_DEPENDS test_*.cpp)
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON)
        target_link_libraries(${name} PRIVATE reticle-test-support Qt6::Test ${ARGN})
        reticle_use_modules(${name})
        add_test(NAME ${name} COMMAND ${name})
        # A first run compiles every kernel, which takes longer than Qt Test allows a function.
        set_tests_properties(${name} PROPERTIES
            TIMEOUT 3600 ENVIRONMENT "QT_QPA_PLATFORM=offscreen;QTEST_FUNCTION_TIMEOUT=3600000")
    endforeach()
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

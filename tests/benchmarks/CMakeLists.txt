find_package(CLI11 REQUIRED)

add_subdirectory(peers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(reticle-bench ${sources})
target_link_libraries(reticle-bench PRIVATE reticle-reference reticle-io CLI11::CLI11)
reticle_use_modules(reticle-bench)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER folders EXCLUDE REGEX "/peers/CMakeLists.txt$")
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

add_executable(reticle-bench-files main.cpp)
target_link_libraries(reticle-bench-files PRIVATE reticle-io)
target_compile_definitions(reticle-bench-files PRIVATE PEER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/time_tifffile.py")

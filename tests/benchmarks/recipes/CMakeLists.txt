add_executable(reticle-recipe-bench main.cpp)
target_link_libraries(reticle-recipe-bench PRIVATE reticle-io reticle-test-support)
reticle_use_modules(reticle-recipe-bench)

add_library(reticle-window-driver STATIC window_driver.cpp)
target_link_libraries(reticle-window-driver PUBLIC reticle-ui Qt6::Test)

reticle_add_tests(reticle-window-driver)

add_executable(reticle-window-bench window_bench.cpp)
target_link_libraries(reticle-window-bench PRIVATE reticle-window-driver reticle-test-support)
reticle_use_modules(reticle-window-bench)

add_library(reticle-window-driver STATIC window_driver.cpp)
target_link_libraries(reticle-window-driver PUBLIC reticle-ui Qt6::Test)

reticle_add_tests(reticle-window-driver)

add_library(reticle-ui STATIC run_window.cpp)
target_link_libraries(reticle-ui PUBLIC reticle-compute Qt6::Widgets)

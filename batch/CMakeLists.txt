file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(reticle-batch STATIC ${sources})
target_link_libraries(reticle-batch PUBLIC reticle-io)
set_source_files_properties(record.cpp PROPERTIES COMPILE_DEFINITIONS RETICLE_VERSION="${PROJECT_VERSION}")

find_package(TIFF 4.5 REQUIRED)
find_path(DEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_package(JPEG REQUIRED)
# Debian ships OpenCV's CMake package only with all of its modules, which are a gigabyte.
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGCODECS_LIBRARY opencv_imgcodecs REQUIRED)

reticle_add_module(reticle-codecs codecs/opencv_codecs.cpp codecs/jpeg_check.cpp)
target_include_directories(reticle-codecs SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
target_link_libraries(reticle-codecs PRIVATE ${OPENCV_CORE_LIBRARY} ${OPENCV_IMGCODECS_LIBRARY} JPEG::JPEG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp tiff/*.cpp)
add_library(reticle-io STATIC ${sources} ${PROJECT_SOURCE_DIR}/resources/recipes/recipes.qrc)
set_target_properties(reticle-io PROPERTIES AUTORCC ON)
target_link_libraries(reticle-io PUBLIC reticle-compute Qt6::Core PRIVATE TIFF::TIFF ${DEFLATE_LIBRARY})
target_include_directories(reticle-io SYSTEM PRIVATE ${DEFLATE_INCLUDE_DIR})
# Unlike the rest, these loops gain from being vectorised.
set_source_files_properties(interleaving.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-O3>)

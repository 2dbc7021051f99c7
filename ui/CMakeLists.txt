# clang-tidy runs GCC's command lines, and would object to GCC's precompiled headers.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-ignored-gch>")

add_subdirectory(model)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp batch/*.cpp batch/*.hpp)
add_library(reticle-ui STATIC ${sources} ${PROJECT_SOURCE_DIR}/resources/icons/icons.qrc)
set_target_properties(reticle-ui PROPERTIES AUTOMOC ON AUTORCC ON)
target_link_libraries(reticle-ui PUBLIC reticle-ui-model Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
set_source_files_properties(main_window.cpp PROPERTIES COMPILE_DEFINITIONS RETICLE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(reticle-ui PRIVATE
    <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QLineEdit> <QListView> <QMainWindow> <QMenu> <QMouseEvent>
    <QPainter> <QPushButton> <QScrollArea> <QSlider> <QThreadPool> <QToolButton> <QUndoStack>
    <condition_variable> <thread>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp)
add_library(reticle-ui-model STATIC ${sources})
set_target_properties(reticle-ui-model PROPERTIES AUTOMOC ON)
target_link_libraries(reticle-ui-model PUBLIC reticle-batch Qt6::Gui)
target_precompile_headers(reticle-ui-model PRIVATE
    <QAbstractItemModel> <QDir> <QImage> <QSettings> <QThreadPool> <QUndoStack> <condition_variable> <thread>)

reticle_add_tests(reticle-io)
add_dependencies(test_command_line reticle)
target_compile_definitions(test_command_line PRIVATE
    RETICLE_PROGRAM="$<TARGET_FILE:reticle>" OPERATIONS_PAGE="${PROJECT_SOURCE_DIR}/docs/operations.md")

reticle_add_tests(reticle-batch)
add_dependencies(test_batch reticle)
target_compile_definitions(test_batch PRIVATE
    RETICLE_PROGRAM="$<TARGET_FILE:reticle>" WITH_SLURM="${CMAKE_CURRENT_SOURCE_DIR}/with_slurm.sh")

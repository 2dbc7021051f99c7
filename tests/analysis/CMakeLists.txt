reticle_add_tests(reticle-io)
target_link_libraries(test_objects PRIVATE reticle-reference)

find_program(RETICLE_TEST_PYTHON python3 HINTS /usr/bin)
if(RETICLE_TEST_PYTHON)
    add_test(NAME test_measurement_peers
        COMMAND ${RETICLE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/measurement_peers.py $<TARGET_FILE:reticle>)
    set_tests_properties(test_measurement_peers PROPERTIES SKIP_RETURN_CODE 77)
endif()

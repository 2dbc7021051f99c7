reticle_add_tests(reticle-io)

# Debian's python3-tifffile and python3-pil belong to the system's Python, whatever comes first in PATH.
find_program(RETICLE_TEST_PYTHON python3 HINTS /usr/bin)
if(RETICLE_TEST_PYTHON)
    add_test(NAME test_peers COMMAND ${RETICLE_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/peers.py $<TARGET_FILE:reticle>)
    set_tests_properties(test_peers PROPERTIES SKIP_RETURN_CODE 77)
endif()

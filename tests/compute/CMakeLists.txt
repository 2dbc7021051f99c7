reticle_add_tests()
target_link_libraries(test_operations PRIVATE reticle-reference)

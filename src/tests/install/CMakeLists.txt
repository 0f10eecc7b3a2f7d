# What needs no second build of the library. scripts/test-installs does the rest.
foreach(way prefix deb)
  add_test(NAME install.${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install.sh" ${way} "${PROJECT_BINARY_DIR}")
  set_tests_properties(
    install.${way} PROPERTIES SKIP_RETURN_CODE 77 LABELS install RESOURCE_LOCK install_manifest
                              ENVIRONMENT "CC=${CMAKE_C_COMPILER};CFLAGS=${CMAKE_C_FLAGS};CXXFLAGS=${CMAKE_CXX_FLAGS}")
endforeach()

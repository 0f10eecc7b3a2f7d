add_executable(clFFT-simulated-tests kernels_test.cpp)
target_link_libraries(clFFT-simulated-tests PRIVATE clFFT_test_support clFFT_core)
target_compile_options(clFFT-simulated-tests PRIVATE -O0)

foreach(part Quick Full)
  string(TOLOWER ${part} name)
  add_test(NAME oclgrind.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh" $<TARGET_FILE:clFFT-simulated-tests>
                                         ${part})
  set_tests_properties(oclgrind.${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "oclgrind;${name}" TIMEOUT 3600)
endforeach()

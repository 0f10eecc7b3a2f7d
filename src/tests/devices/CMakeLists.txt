add_library(clFFT-impostor SHARED impostor.cpp)
target_compile_definitions(clFFT-impostor PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clFFT-impostor PRIVATE OpenCL::OpenCL clFFT_warnings ${CMAKE_DL_LIBS})

# The impostor comes first, so that its functions are found before the loader's.
add_executable(clFFT-card-tests cards_test.cpp ../../client/bench/request.cpp ../../client/bench/shapes.cpp)
target_link_libraries(clFFT-card-tests PRIVATE clFFT-impostor clFFT_test_support clFFT_core)
target_compile_options(clFFT-card-tests PRIVATE -O0)

foreach(card h100 rtx3060 gcn rdna xe old_radeon embedded embedded_int64)
  add_test(NAME cards.${card} COMMAND clFFT-card-tests "--gtest_filter=*/${card}:*.${card}")
  set_tests_properties(cards.${card} PROPERTIES LABELS cards FAIL_REGULAR_EXPRESSION " 0 tests from")
endforeach()

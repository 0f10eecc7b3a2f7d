# A cross build has these tests in place of all others: those that need no device, and no library but GoogleTest.
set(CLFFT_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "The source of GoogleTest and GoogleMock")
add_library(clFFT_googletest STATIC "${CLFFT_GOOGLETEST_SOURCE}/googletest/src/gtest-all.cc"
                                    "${CLFFT_GOOGLETEST_SOURCE}/googletest/src/gtest_main.cc"
                                    "${CLFFT_GOOGLETEST_SOURCE}/googlemock/src/gmock-all.cc")
foreach(part googletest googlemock)
  target_include_directories(clFFT_googletest SYSTEM PUBLIC "${CLFFT_GOOGLETEST_SOURCE}/${part}/include"
                             PRIVATE "${CLFFT_GOOGLETEST_SOURCE}/${part}")
endforeach()

# add_emulated_tests(NAME LIBRARY FILTER SOURCE...)
function(add_emulated_tests name library filter)
  list(TRANSFORM ARGN PREPEND ../)
  add_executable(clFFT-${name}-tests ${ARGN})
  target_include_directories(clFFT-${name}-tests PRIVATE ..)
  target_link_libraries(clFFT-${name}-tests PRIVATE ${library} clFFT_googletest clFFT_warnings)
  if(WIN32)
    target_compile_options(clFFT-${name}-tests PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/posix.hpp")
  endif()
  add_test(NAME ${name} COMMAND clFFT-${name}-tests "--gtest_filter=${filter}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 3600)
endfunction()

set(filter -Snippets.CompileTogether*) # the one that needs a device
if(NOT WIN32 AND CMAKE_BUILD_TYPE STREQUAL "None")
  message(NOTICE "Left out: the planner's two long sweeps, which take QEMU 20 minutes unless they are optimised.")
  string(APPEND filter :Planner.StaysWithinTheDevicesLimits:Planner.KeepsScratchWithinItsBounds)
endif()
add_emulated_tests(
  library clFFT_core ${filter} codegen/snippets_test.cpp fft/planner_test.cpp
  fft/roots_test.cpp runtime/build_log_test.cpp runtime/shared_library_test.cpp runtime/store_test.cpp
  systems/no_device.cpp)
if(CLFFT_BUILD_CLIENTS)
  set(filter *)
  if(WIN32)
    set(filter -Npy.ReplacesAFileThroughItsLink*) # MinGW's standard library makes no symbolic links
  endif()
  add_emulated_tests(client clFFT_client_formats ${filter} client/checkpoint_test.cpp client/data_test.cpp
                     client/matrix_test.cpp client/npy_test.cpp client/sparse_test.cpp)
endif()

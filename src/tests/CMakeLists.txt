find_package(Boost CONFIG REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Static where possible, so that the test binary can be copied to another machine.
find_path(CLFFT_TEST_FFTW_INCLUDE_DIR fftw3.h REQUIRED)
foreach(name fftw3f fftw3 fftw3l)
  find_library(CLFFT_TEST_${name} NAMES lib${name}.a ${name} REQUIRED)
  list(APPEND fftw_libraries "${CLFFT_TEST_${name}}")
endforeach()

find_library(CLFFT_TEST_OPENBLAS openblas REQUIRED)
find_library(CLFFT_TEST_LAPACKE lapacke REQUIRED)
find_library(CLFFT_TEST_PARASAIL parasail REQUIRED)

# With the clients' problems and references, except those that wrap another library.
file(GLOB support CONFIGURE_DEPENDS support/*.cpp support/sample_plans/*.cpp support/signals/*.cpp
     ../client/problems/*.cpp ../client/references/*.cpp ../client/system/sizes.cpp)
list(FILTER support EXCLUDE REGEX "/references/(boost_search|fftw|lapack|stages)\\.cpp$")
add_library(clFFT_test_support OBJECT ${support})
target_include_directories(clFFT_test_support PUBLIC . ../client)
target_include_directories(clFFT_test_support SYSTEM PUBLIC "${CLFFT_TEST_FFTW_INCLUDE_DIR}")
target_link_libraries(
  clFFT_test_support
  PUBLIC clFFT_core clFFT_warnings GTest::gtest GTest::gmock rapidcheck Boost::headers ${fftw_libraries}
         "${CLFFT_TEST_LAPACKE}" "${CLFFT_TEST_OPENBLAS}" "${CLFFT_TEST_PARASAIL}" ${CMAKE_DL_LIBS})

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(FILTER tests EXCLUDE REGEX "^(client|devices|mpi|simulated)/")
add_executable(clFFT-tests ${tests})
target_link_libraries(clFFT-tests PRIVATE clFFT_test_support clFFT_core)
# The tests proper compile in half the time without optimisation; the arithmetic is all in support/.
target_compile_options(clFFT-tests PRIVATE -O0)

# A process spends about a second on starting the OpenCL compiler, so CTest runs shards and not single tests.
function(add_shards name count filter)
  math(EXPR last "${count} - 1")
  foreach(shard RANGE ${last})
    add_test(NAME ${name}.${shard} COMMAND clFFT-tests "--gtest_filter=${filter}")
    set_tests_properties(
      ${name}.${shard} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=${count};GTEST_SHARD_INDEX=${shard}"
                                  SKIP_RETURN_CODE 77 LABELS ${name} ${ARGN})
  endforeach()
endfunction()

set(CLFFT_TEST_FILTER "-Full/*" CACHE STRING "The tests that are labelled library, as a GoogleTest filter")
add_shards(library 13 "${CLFFT_TEST_FILTER}" TIMEOUT 1200)
add_shards(full 16 "Full/*" TIMEOUT 14400)

# The tests of results once more, through the CUDA executor. Those left out look at OpenCL's own calls and objects.
file(STRINGS cuda/filter.txt cuda_filter REGEX "^[^#]")
string(REPLACE ";" ":" cuda_filter "${cuda_filter}")
add_shards(cuda 4 "${cuda_filter}" TIMEOUT 1200)
foreach(shard RANGE 3)
  set_property(TEST cuda.${shard} APPEND PROPERTY ENVIRONMENT CLFFT_TEST_CUDA=1)
endforeach()

foreach(executor opencl cuda)
  add_test(NAME two_processes.${executor} COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/fft/two_processes.py"
                                                  $<TARGET_FILE:clFFT-tests>)
  set_tests_properties(two_processes.${executor} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
set_tests_properties(two_processes.cuda PROPERTIES ENVIRONMENT CLFFT_TEST_CUDA=1)

add_test(NAME spy.complete COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/faults/spy_complete.sh" $<TARGET_FILE:clFFT-tests>
                                   $<TARGET_FILE:clFFT>)

add_subdirectory(dropin)
add_subdirectory(simulated)
add_subdirectory(devices)
add_subdirectory(install)
add_subdirectory(interface)
add_subdirectory(recipes)
if(CLFFT_BUILD_CLIENTS)
  add_subdirectory(client)
  add_subdirectory(fuzz)
endif()
add_subdirectory(mpi)
if(CLFFT_BUILD_PYTHON)
  add_subdirectory(python)
endif()

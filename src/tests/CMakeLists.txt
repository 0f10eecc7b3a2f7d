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

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
list(FILTER tests EXCLUDE REGEX "^client/")
# The tests proper compile in half the time without optimisation; the arithmetic is all in support/.
set_source_files_properties(${tests} PROPERTIES COMPILE_OPTIONS -O0)

add_executable(clFFT-tests ${support} ${tests})
target_include_directories(clFFT-tests PRIVATE .)
target_include_directories(clFFT-tests SYSTEM PRIVATE "${CLFFT_TEST_FFTW_INCLUDE_DIR}")
target_link_libraries(clFFT-tests PRIVATE clFFT_core clFFT_warnings GTest::gtest GTest::gmock rapidcheck
                                          Boost::headers ${fftw_libraries} ${CMAKE_DL_LIBS})
target_link_libraries(clFFT-tests PRIVATE "${CLFFT_TEST_LAPACKE}" "${CLFFT_TEST_OPENBLAS}")

find_library(CLFFT_TEST_PARASAIL parasail REQUIRED)
target_link_libraries(clFFT-tests PRIVATE "${CLFFT_TEST_PARASAIL}")

# The references that the clients check against too.
target_sources(clFFT-tests PRIVATE ../client/common/euler.cpp ../client/common/mesh.cpp ../client/common/queens.cpp)
target_include_directories(clFFT-tests PRIVATE ../client)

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

add_shards(library 13 "-Full/*" TIMEOUT 1200)
add_shards(full 16 "Full/*" TIMEOUT 14400)

add_subdirectory(dropin)
if(CLFFT_BUILD_CLIENTS)
  add_subdirectory(client)
endif()

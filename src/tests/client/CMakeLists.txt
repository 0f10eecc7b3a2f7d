find_package(ZLIB REQUIRED)
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
list(FILTER tests EXCLUDE REGEX "/checks_test\\.cpp$") # needs OpenBLAS
add_executable(clFFT-client-tests ${tests})
target_compile_options(clFFT-client-tests PRIVATE -O0)
target_include_directories(clFFT-client-tests PRIVATE ..)
target_link_libraries(clFFT-client-tests PRIVATE clFFT_client_formats GTest::gtest_main GTest::gmock ZLIB::ZLIB)
if(TARGET clFFT_dwarfs_checks)
  target_sources(clFFT-client-tests PRIVATE checks_test.cpp)
  target_link_libraries(clFFT-client-tests PRIVATE clFFT_dwarfs_checks clFFT_bench_operators)
endif()
add_test(NAME client.units COMMAND clFFT-client-tests)
set_tests_properties(client.units PROPERTIES LABELS client)

add_library(clFFT-faulty-peer MODULE faulty_peer.cpp)
target_compile_definitions(clFFT-faulty-peer PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clFFT-faulty-peer PRIVATE "${PROJECT_SOURCE_DIR}/src/include")
target_link_libraries(clFFT-faulty-peer PRIVATE OpenCL::OpenCL clFFT_warnings)

add_library(clFFT-no-double MODULE no_double.cpp)
target_compile_definitions(clFFT-no-double PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clFFT-no-double PRIVATE OpenCL::OpenCL clFFT_warnings ${CMAKE_DL_LIBS})

# Debian's NumPy and Matplotlib belong to the system's interpreter, which need not be the first on the path.
find_program(CLFFT_TEST_PYTHON python3 HINTS /usr/bin DOC "An interpreter that has NumPy and Matplotlib" REQUIRED)
set(environment
    "CLFFT_PROGRAMS=$<TARGET_FILE_DIR:clFFT-client>" "CLFFT_LIBRARY=$<TARGET_FILE:clFFT>"
    "CLFFT_FAULTY_PEER=$<TARGET_FILE:clFFT-faulty-peer>" "CLFFT_CHART=${PROJECT_SOURCE_DIR}/scripts/chart.py")
list(APPEND environment "CLFFT_NO_DOUBLE=$<TARGET_FILE:clFFT-no-double>")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.py)
list(TRANSFORM scripts REPLACE "_test\\.py$" "")
foreach(name ${scripts})
  add_test(NAME client.${name} COMMAND "${CLFFT_TEST_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py" -v)
  set_tests_properties(client.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS client TIMEOUT 900)
endforeach()

if(NOT TARGET clFFT_client_slabs)
  add_test(NAME mpi COMMAND false)
  set_tests_properties(mpi PROPERTIES DISABLED ON LABELS mpi)
  return()
endif()

add_executable(clFFT-mpi-tests main.cpp failures_test.cpp route_test.cpp transforms_test.cpp ../support/spy.cpp)
target_compile_options(clFFT-mpi-tests PRIVATE -O0)
target_include_directories(clFFT-mpi-tests PRIVATE ..)
target_link_libraries(clFFT-mpi-tests PRIVATE clFFT_mpi_core clFFT_client_slabs GTest::gtest GTest::gmock Boost::headers
                                              ${CMAKE_DL_LIBS})

foreach(ranks RANGE 1 4)
  add_mpi_test(mpi.ranks_${ranks} ${mpirun} ${ranks} $<TARGET_FILE:clFFT-mpi-tests>)
endforeach()

add_mpi_test(mpi.client "${CLFFT_TEST_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/client_test.py" -v)
set_property(
  TEST mpi.client APPEND
  PROPERTY ENVIRONMENT "CLFFT_PROGRAMS=$<TARGET_FILE_DIR:clFFT-mpi-client>" "CLFFT_MPIRUN=${MPIEXEC_EXECUTABLE}"
           "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/../client")

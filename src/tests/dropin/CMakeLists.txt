# Programs that were compiled against AMD's clFFT, run unchanged on this library.
set(CLFFT_DEBIAN_CLIENT /usr/bin/clFFT-client CACHE FILEPATH "The program of Debian's clfft-client package")
set(CLFFT_DEBIAN_PYTHON /usr/bin/python3 CACHE FILEPATH "The interpreter that has Debian's python3-gpyfft")

add_test(NAME dropin.client COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/client.sh" "${CLFFT_DEBIAN_CLIENT}"
                                    "$<TARGET_FILE:clFFT>")
add_test(NAME dropin.gpyfft COMMAND "${CLFFT_DEBIAN_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/gpyfft_suite.py"
                                    "$<TARGET_FILE:clFFT>")
add_test(NAME dropin.ufo COMMAND "${CLFFT_DEBIAN_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/ufo_filters.py"
                                 "$<TARGET_FILE:clFFT>")
set_tests_properties(
  dropin.client dropin.gpyfft dropin.ufo
  PROPERTIES SKIP_RETURN_CODE 77 LABELS dropin
             ENVIRONMENT "LD_LIBRARY_PATH=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}:$ENV{LD_LIBRARY_PATH}")
if(NOT EXISTS "${CLFFT_DEBIAN_PYTHON}")
  set_tests_properties(dropin.gpyfft dropin.ufo PROPERTIES DISABLED ON)
endif()

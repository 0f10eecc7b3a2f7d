find_program(CLFFT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(CLFFT_TEST_GCC gcc)
find_program(CLFFT_TEST_CLANG NAMES clang-19 clang)
add_custom_target(record-interface)

# hold_interface(LIBRARY FLAG...) compares it with LIBRARY.txt, whose layouts are those of a 64-bit system.
function(hold_interface library)
  set(command
      "${CLFFT_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/interface.py" --library "$<TARGET_FILE:${library}>" --record
      "${CMAKE_CURRENT_SOURCE_DIR}/${library}.txt" --gcc "${CLFFT_TEST_GCC}" --clang "${CLFFT_TEST_CLANG}" ${ARGN})
  add_test(NAME interface.${library} COMMAND ${command})
  set_tests_properties(interface.${library} PROPERTIES LABELS interface)
  if(NOT CLFFT_TEST_GCC OR NOT CLFFT_TEST_CLANG OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    set_tests_properties(interface.${library} PROPERTIES DISABLED ON)
  endif()
  add_custom_target(record-${library} COMMAND ${command} --add VERBATIM)
  add_dependencies(record-interface record-${library})
endfunction()

file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/include/*.h")
list(FILTER headers EXCLUDE REGEX "mpi\\.h$")
set(folders ${OpenCL_INCLUDE_DIRS})
list(REMOVE_ITEM folders ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
hold_interface(clFFT --headers ${headers} --system ${folders})
if(MPI_FOUND)
  hold_interface(clFFT-mpi --headers "${PROJECT_SOURCE_DIR}/src/include/clFFT.mpi.h" --beneath ${headers} --system
                 ${folders} ${MPI_CXX_INCLUDE_DIRS})
endif()

add_test(NAME interface.released COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/released.sh" c607b88 "$<TARGET_FILE:clFFT>"
                                         "${OpenCL_LIBRARY}" "-I${OpenCL_INCLUDE_DIR}")
set_tests_properties(interface.released PROPERTIES LABELS interface SKIP_RETURN_CODE 77
                                                   ENVIRONMENT "CC=${CMAKE_C_COMPILER};CFLAGS=${CMAKE_C_FLAGS}")

add_test(NAME interface.layers COMMAND "${CLFFT_TEST_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py")
set_tests_properties(interface.layers PROPERTIES LABELS interface)

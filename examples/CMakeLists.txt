# Each example checks its own result, and is a test. The C++ ones show that clFFT.hpp needs no more than C++17.
foreach(source transform.c round_trip.cpp spectrogram.cpp blur.cpp periodogram.cpp several_devices.cpp)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  set_target_properties(example-${name} PROPERTIES CXX_STANDARD 17)
  target_compile_definitions(example-${name} PRIVATE CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
                                                     CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
  target_link_libraries(example-${name} PRIVATE clFFT clFFT_warnings m)
  if(CLFFT_BUILD_TESTS)
    add_test(NAME example.${name} COMMAND example-${name})
    set_tests_properties(example.${name} PROPERTIES LABELS example)
  endif()
endforeach()

# Each example checks its own result, and is a test. The C++ ones show that clFFT.hpp needs no more than C++17.
foreach(source transform.c round_trip.cpp spectrogram.cpp blur.cpp periodogram.cpp several_devices.cpp)
  cmake_path(GET source STEM name)
  add_executable(example-${name} ${source})
  set_target_properties(example-${name} PROPERTIES CXX_STANDARD 17)
  target_compile_definitions(example-${name} PRIVATE CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
                                                     CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
  target_link_libraries(example-${name} PRIVATE clFFT clFFT_warnings $<$<BOOL:${UNIX}>:m>)
  if(CLFFT_BUILD_TESTS)
    add_test(NAME example.${name} COMMAND example-${name})
    set_tests_properties(example.${name} PROPERTIES LABELS example)
  endif()
endforeach()

# One small example does not warrant CUDA as a language of the project.
find_package(CUDAToolkit 12 QUIET)
if(TARGET CUDA::cudart_static AND CUDAToolkit_NVCC_EXECUTABLE AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT between_kernels.o
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 -allow-unsupported-compiler -Xcompiler -fPIC
            -DCL_TARGET_OPENCL_VERSION=120 "-I${PROJECT_SOURCE_DIR}/src/include" -c
            "${CMAKE_CURRENT_SOURCE_DIR}/between_kernels.cu" -o between_kernels.o
    DEPENDS between_kernels.cu
    VERBATIM)
  add_executable(example-between_kernels "${CMAKE_CURRENT_BINARY_DIR}/between_kernels.o")
  set_target_properties(example-between_kernels PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(example-between_kernels PRIVATE clFFT CUDA::cudart_static)
  if(CLFFT_BUILD_TESTS)
    add_test(NAME example.between_kernels COMMAND example-between_kernels)
    set_tests_properties(example.between_kernels PROPERTIES LABELS example SKIP_RETURN_CODE 77)
  endif()
endif()

if(MPI_FOUND)
  add_executable(example-poisson poisson.c)
  target_compile_definitions(example-poisson PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(example-poisson PRIVATE clFFT-mpi clFFT_warnings m)
  if(CLFFT_BUILD_TESTS)
    add_mpi_test(example.poisson ${mpirun} 2 $<TARGET_FILE:example-poisson>)
  endif()
endif()

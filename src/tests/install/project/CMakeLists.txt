# A user's project, which finds the library or, given CLFFT_GIT_URL, fetches it.
cmake_minimum_required(VERSION 3.21)
project(tone LANGUAGES C CXX)

if(CLFFT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(clFFT GIT_REPOSITORY ${CLFFT_GIT_URL} GIT_TAG ${CLFFT_GIT_TAG})
  FetchContent_MakeAvailable(clFFT)
else()
  find_package(clFFT 2.12 REQUIRED OPTIONAL_COMPONENTS mpi)
endif()
add_compile_definitions(CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120)

add_executable(tone transform.c)
target_link_libraries(tone PRIVATE clFFT m)

add_executable(several_devices several_devices.cpp)
target_compile_features(several_devices PRIVATE cxx_std_17)
target_link_libraries(several_devices PRIVATE clFFT)

if(clFFT_mpi_FOUND)
  add_executable(poisson poisson.c)
  target_link_libraries(poisson PRIVATE clFFT-mpi m)
endif()

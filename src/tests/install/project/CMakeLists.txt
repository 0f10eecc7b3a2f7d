# A user's project, which finds the library or, given CLFFT_GIT_URL, fetches it.
cmake_minimum_required(VERSION 3.21)
project(tone LANGUAGES C)

if(CLFFT_GIT_URL)
  enable_language(CXX)
  include(FetchContent)
  FetchContent_Declare(clFFT GIT_REPOSITORY ${CLFFT_GIT_URL} GIT_TAG ${CLFFT_GIT_TAG})
  FetchContent_MakeAvailable(clFFT)
else()
  find_package(clFFT 2.12 REQUIRED)
endif()

add_executable(tone transform.c)
target_compile_definitions(tone PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(tone PRIVATE clFFT m)

cmake_minimum_required(VERSION 3.21)
project(
  clFFT
  VERSION 2.12.2
  DESCRIPTION "Fast Fourier transforms on OpenCL devices"
  LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build a shared library, and not a static one" ON)
elseif(NOT DEFINED BUILD_SHARED_LIBS)
  set(BUILD_SHARED_LIBS ON) # An option would change the libraries of the enclosing project too.
endif()
option(CLFFT_BUILD_CLIENTS "Build the client programs (needs Boost, FFTW and nlohmann-json)" ${PROJECT_IS_TOP_LEVEL})
option(CLFFT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(CLFFT_BUILD_TESTS "Build the tests (needs FFTW, GoogleTest and RapidCheck)" ${PROJECT_IS_TOP_LEVEL})
option(CLFFT_BUILD_PYTHON "Build the Python package (needs Python's headers and nanobind)" OFF)
option(CLFFT_UNITY_BUILD "Compile the sources of each folder as one unit, which shortens a full build" ON)
option(CLFFT_WERROR "Treat compiler warnings as errors" OFF)

include(GNUInstallDirs)
include(cmake/Systems.cmake)

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Installed programs load the library that was installed with them, even where the system has another libclFFT.
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
list(APPEND CMAKE_INSTALL_RPATH "${origin}/${bin_to_lib}")

add_library(clFFT_warnings INTERFACE)
if(MSVC)
  target_compile_options(clFFT_warnings INTERFACE /W3 $<$<BOOL:${CLFFT_WERROR}>:/WX>)
else()
  target_compile_options(clFFT_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${CLFFT_WERROR}>:-Werror>)
  # Clang 19 blames the caller of std::stable_sort for what libstdc++ 12 uses inside it.
  target_compile_options(clFFT_warnings INTERFACE $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
endif()

find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
include(cmake/Mpi.cmake)

if(CLFFT_BUILD_TESTS AND NOT BUILD_SHARED_LIBS)
  message(STATUS "The tests are not built: they load the shared library")
  set(CLFFT_BUILD_TESTS OFF)
endif()
if(CLFFT_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(src/library)
include(cmake/Install.cmake)

if(CLFFT_BUILD_CLIENTS)
  add_subdirectory(src/client)
  add_subdirectory(src/callback-client)
endif()
if(CLFFT_BUILD_PYTHON)
  add_subdirectory(src/python)
endif()
if(CLFFT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(CLFFT_BUILD_TESTS AND CMAKE_CROSSCOMPILING)
  add_subdirectory(src/tests/systems)
elseif(CLFFT_BUILD_TESTS)
  add_subdirectory(src/tests)
  add_subdirectory(src/costs)
endif()

if(CLFFT_UNITY_BUILD)
  include(cmake/Folders.cmake)
  compile_by_folder("${PROJECT_SOURCE_DIR}")
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS} REQUIRED)

# The library's objects. Tests of its internals link these in place of the shared library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/src/library/mpi/[^/]*$")
list(FILTER sources EXCLUDE REGEX "/runtime/(cuda/driver|cuda/ptx|shared_library)\\.cpp$")
add_library(clFFT_core OBJECT ${sources})
set_target_properties(clFFT_core PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_compile_options(clFFT_core PRIVATE -fno-semantic-interposition)
endif()
target_compile_definitions(clFFT_core PUBLIC CL_TARGET_OPENCL_VERSION=120 PRIVATE XXH_INLINE_ALL)
target_include_directories(clFFT_core PUBLIC . "${PROJECT_SOURCE_DIR}/src/include")
target_include_directories(clFFT_core SYSTEM PUBLIC "${OPENCL_HPP_INCLUDE_DIR}" PRIVATE "${XXHASH_INCLUDE_DIR}")
target_link_libraries(clFFT_core PUBLIC OpenCL::OpenCL Threads::Threads fmt::fmt-header-only ${CMAKE_DL_LIBS}
                      PRIVATE clFFT_warnings)

# The way to CUDA's driver, which the clients take too for arrays and kernels of their own.
add_library(clFFT_cuda_driver STATIC runtime/cuda/driver.cpp runtime/cuda/ptx.cpp runtime/shared_library.cpp)
set_target_properties(clFFT_cuda_driver PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(clFFT_cuda_driver PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clFFT_cuda_driver PUBLIC . PRIVATE "${PROJECT_SOURCE_DIR}/src/include")
target_link_libraries(clFFT_cuda_driver PRIVATE OpenCL::OpenCL fmt::fmt-header-only ${CMAKE_DL_LIBS} clFFT_warnings)
target_link_libraries(clFFT_core PUBLIC clFFT_cuda_driver)

# ops/gemm/gemm.cl becomes the string cl_gemm in "ops/gemm/gemm.cl.hpp".
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernels})
foreach(kernel ${kernels})
  file(READ ${kernel} text)
  get_filename_component(name ${kernel} NAME_WE)
  file(CONFIGURE OUTPUT embedded/${kernel}.hpp @ONLY
       CONTENT "#pragma once\ninline constexpr const char* cl_@name@ = R\"cl(@text@)cl\";\n")
endforeach()
target_include_directories(clFFT_core SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

add_library(clFFT $<TARGET_OBJECTS:clFFT_core> $<TARGET_OBJECTS:clFFT_cuda_driver>)
set_target_properties(clFFT PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH "")
target_include_directories(clFFT PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>"
                                        "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(clFFT PUBLIC OpenCL::OpenCL PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
export_c_functions(clFFT)

# These decide what CLFFTAPI means on Windows.
if(WIN32 AND BUILD_SHARED_LIBS)
  target_compile_definitions(clFFT_core PUBLIC CLFFT_EXPORTS)
  set_target_properties(clFFT PROPERTIES PREFIX "")
elseif(WIN32)
  target_compile_definitions(clFFT_core PUBLIC CLFFT_STATIC)
  target_compile_definitions(clFFT INTERFACE CLFFT_STATIC)
endif()

if(MPI_FOUND)
  add_subdirectory(mpi)
endif()

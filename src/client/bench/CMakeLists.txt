# The workers stand beside clFFT-bench in the build tree, and are installed out of the user's way.
set(workers_dir "${CMAKE_INSTALL_LIBEXECDIR}/clFFT")
file(RELATIVE_PATH bin_to_workers "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBEXECDIR}/clFFT")
file(RELATIVE_PATH workers_to_lib "${CMAKE_INSTALL_FULL_LIBEXECDIR}/clFFT" "${CMAKE_INSTALL_FULL_LIBDIR}")

add_library(clFFT_bench_channel STATIC channel.cpp operation.cpp request.cpp task.cpp)
target_link_libraries(clFFT_bench_channel PUBLIC clFFT_client_base)

# Objects, since each operator registers itself and nothing refers to it.
file(GLOB operators CONFIGURE_DEPENDS operators/*.cpp pipelines/*.cpp)
add_library(clFFT_bench_operators OBJECT ${operators})
target_link_libraries(clFFT_bench_operators PUBLIC clFFT_bench_channel clFFT_client_common)

add_executable(clFFT-bench comparison.cpp device_limits.cpp expected.cpp main.cpp peers.cpp shapes.cpp summary.cpp
                           table.cpp worker.cpp)
target_compile_definitions(clFFT-bench PRIVATE CLFFT_INSTALLED_WORKERS="${bin_to_workers}")
target_link_libraries(clFFT-bench PRIVATE clFFT_bench_operators)
install(TARGETS clFFT-bench)

add_library(clFFT_bench_server STATIC workers/operation_case.cpp workers/serve.cpp workers/transform_case.cpp)
target_link_libraries(clFFT_bench_server PUBLIC clFFT_bench_channel ${CMAKE_DL_LIBS})

# add_worker(NAME [SOURCE...]) builds clFFT-bench-NAME from workers/NAME.cpp.
function(add_worker name)
  add_executable(clFFT-bench-${name} workers/${name}.cpp ${ARGN})
  target_link_libraries(clFFT-bench-${name} PRIVATE clFFT_bench_server)
  set_target_properties(clFFT-bench-${name} PROPERTIES INSTALL_RPATH "$ORIGIN/${workers_to_lib}")
  add_dependencies(clFFT-bench clFFT-bench-${name})
  install(TARGETS clFFT-bench-${name} DESTINATION "${workers_dir}")
endfunction()

# The operators bring libclFFT with them, so a worker that has only transforms does without them.
function(add_operator_worker name)
  add_worker(${name} ${ARGN})
  target_link_libraries(clFFT-bench-${name} PRIVATE clFFT_bench_operators)
endfunction()

add_operator_worker(own)
target_compile_definitions(clFFT-bench-own PRIVATE CLFFT_BENCH_STATIC=$<NOT:$<BOOL:${BUILD_SHARED_LIBS}>>)
add_operator_worker(boost)
add_worker(copy)
target_link_libraries(clFFT-bench-copy PRIVATE clFFT_client_common) # for --cuda
add_operator_worker(fftw workers/fftw_pipelines.cpp)
set_source_files_properties(workers/fftw_pipelines.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp-simd")
add_operator_worker(loops)
add_worker(other)

find_package(CUDAToolkit 11.5 QUIET)

# add_vkfft_worker(NAME BACKEND) builds VkFFT for the back end of that number.
function(add_vkfft_worker name backend)
  add_worker(${name} workers/vkfft_launch.cpp workers/vkfft_plan.cpp)
  target_compile_definitions(clFFT-bench-${name} PRIVATE VKFFT_BACKEND=${backend})
  target_include_directories(clFFT-bench-${name} SYSTEM PRIVATE "${CLFFT_VKFFT_INCLUDE_DIR}")
endfunction()

find_path(CLFFT_VKFFT_INCLUDE_DIR vkFFT.h)
if(CLFFT_VKFFT_INCLUDE_DIR)
  # VkFFT's planner mostly prints kernel source. Optimising it takes minutes, and changes no kernel.
  set_source_files_properties(workers/vkfft_plan.cpp PROPERTIES COMPILE_OPTIONS "-O0;-w")
  set_source_files_properties(workers/vkfft_launch.cpp PROPERTIES COMPILE_OPTIONS "-O2;-w")
  add_vkfft_worker(vkfft 3)
  if(TARGET CUDA::cuda_driver AND TARGET CUDA::nvrtc AND TARGET CUDA::cudart_static)
    add_vkfft_worker(vkfft-cuda 1)
    target_link_libraries(clFFT-bench-vkfft-cuda PRIVATE CUDA::cuda_driver CUDA::nvrtc CUDA::cudart_static)
    set_target_properties(clFFT-bench-vkfft-cuda PROPERTIES INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")
  endif()
endif()

# PyPI's packages of MKL have no unversioned library.
find_path(CLFFT_MKL_INCLUDE_DIR mkl_dfti.h HINTS ENV MKLROOT PATH_SUFFIXES include mkl)
find_library(CLFFT_MKL_LIBRARY NAMES mkl_rt libmkl_rt.so.3 libmkl_rt.so.2 HINTS ENV MKLROOT PATH_SUFFIXES lib)
if(CLFFT_MKL_INCLUDE_DIR AND CLFFT_MKL_LIBRARY)
  file(STRINGS "${CLFFT_MKL_INCLUDE_DIR}/mkl_dfti.h" mkl_is_recent REGEX DFTI_FWD_STRIDES)
  if(mkl_is_recent)
    add_worker(mkl)
    target_include_directories(clFFT-bench-mkl SYSTEM PRIVATE "${CLFFT_MKL_INCLUDE_DIR}")
    target_link_libraries(clFFT-bench-mkl PRIVATE "${CLFFT_MKL_LIBRARY}")
    set_target_properties(clFFT-bench-mkl PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  else()
    message(STATUS "MKL is no peer of clFFT-bench: it is too old to have DFTI_FWD_STRIDES")
  endif()
endif()

if(TARGET clFFT_client_lapack)
  add_operator_worker(openblas)
  target_link_libraries(clFFT-bench-openblas PRIVATE clFFT_client_lapack)
endif()

# add_library_peer(NAME LIBRARY...) builds the operators' worker NAME if NAME.h and one of the libraries are found.
function(add_library_peer name)
  string(TOUPPER CLFFT_${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${name}.h)
  find_library(${prefix}_LIBRARY NAMES ${ARGN})
  if(${prefix}_INCLUDE_DIR AND ${prefix}_LIBRARY)
    add_operator_worker(${name})
    target_include_directories(clFFT-bench-${name} SYSTEM PRIVATE "${${prefix}_INCLUDE_DIR}")
    target_link_libraries(clFFT-bench-${name} PRIVATE "${${prefix}_LIBRARY}" OpenCL::OpenCL)
  endif()
endfunction()

add_library_peer(parasail parasail)
add_library_peer(zlib z)
add_library_peer(clblast libclblast.a clblast) # static where possible, so that it can be copied to another machine

find_package(Eigen3 3.4 CONFIG QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)
if(TARGET Eigen3::Eigen AND TARGET OpenMP::OpenMP_CXX)
  add_operator_worker(eigen)
  target_link_libraries(clFFT-bench-eigen PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
endif()

set(cuda_peers cublas cusolver)
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4) # for cusparseSpMV_preprocess
  list(APPEND cuda_peers cusparse)
endif()
foreach(name ${cuda_peers})
  if(TARGET CUDA::${name} AND TARGET CUDA::cudart_static)
    add_operator_worker(${name})
    target_link_libraries(clFFT-bench-${name} PRIVATE CUDA::${name} CUDA::cudart_static)
    set_property(TARGET clFFT-bench-${name} APPEND PROPERTY INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")
  endif()
endforeach()
if(TARGET CUDA::cufft AND TARGET CUDA::cudart_static AND CUDAToolkit_NVCC_EXECUTABLE)
  # A few small kernels do not warrant CUDA as a language of the project.
  add_custom_command(
    OUTPUT cuda_steps.o
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17 -O2 -arch=all-major -allow-unsupported-compiler -Xcompiler -fPIC
            -c "${CMAKE_CURRENT_SOURCE_DIR}/workers/cuda_steps.cu" -o cuda_steps.o
    DEPENDS workers/cuda_steps.cu workers/cuda_steps.hpp
    VERBATIM)
  add_operator_worker(cufft workers/cufft_pipelines.cpp "${CMAKE_CURRENT_BINARY_DIR}/cuda_steps.o")
  target_link_libraries(clFFT-bench-cufft PRIVATE CUDA::cufft CUDA::cudart_static)
  set_property(TARGET clFFT-bench-cufft APPEND PROPERTY INSTALL_RPATH "${CUDAToolkit_LIBRARY_DIR}")
endif()

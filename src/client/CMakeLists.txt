set(Boost_USE_STATIC_LIBS ON)
find_package(Boost CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# What the clients share and that does not call libclFFT, so that a peer's process can do without it.
file(GLOB base CONFIGURE_DEPENDS opencl/*.cpp problems/*.cpp references/*.cpp system/*.cpp)
list(FILTER base EXCLUDE REGEX "/lapack\\.cpp$") # OpenBLAS is optional
add_library(clFFT_client_base STATIC ${base})
target_include_directories(clFFT_client_base PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/src/include")
target_compile_definitions(clFFT_client_base PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(clFFT_client_base PUBLIC clFFT_warnings OpenCL::OpenCL Threads::Threads fmt::fmt-header-only
                                               nlohmann_json::nlohmann_json Boost::headers)

# Static where possible, so that the clients can be copied to another machine.
find_path(CLFFT_FFTW_INCLUDE_DIR fftw3.h REQUIRED)
target_include_directories(clFFT_client_base SYSTEM PUBLIC "${CLFFT_FFTW_INCLUDE_DIR}")
foreach(name fftw3f_threads fftw3_threads fftw3l_threads fftw3f fftw3 fftw3l)
  find_library(CLFFT_${name}_LIBRARY NAMES lib${name}.a ${name} REQUIRED)
  target_link_libraries(clFFT_client_base PUBLIC "${CLFFT_${name}_LIBRARY}")
endforeach()

# What they share and that does call it.
file(GLOB common CONFIGURE_DEPENDS command_line/*.cpp cuda/*.cpp plans/*.cpp)
list(FILTER common EXCLUDE REGEX "/table_flags\\.cpp$") # needs the formats
add_library(clFFT_client_common STATIC ${common})
target_link_libraries(clFFT_client_common PUBLIC clFFT_client_base clFFT Boost::program_options
                      PRIVATE clFFT_cuda_driver)
if(MSVC)
  target_sources(clFFT_client_common INTERFACE system/utf8.manifest)
elseif(WIN32)
  target_sources(clFFT_client_common INTERFACE system/utf8.rc)
endif()

file(GLOB transform CONFIGURE_DEPENDS transform/*.cpp)
add_executable(clFFT-client ${transform})
target_link_libraries(clFFT-client PRIVATE clFFT_client_table_flags)
install(TARGETS clFFT-client)

find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_path(CLFFT_UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(CLFFT_UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
file(GLOB formats CONFIGURE_DEPENDS formats/*.cpp formats/*/*.cpp)
add_library(clFFT_client_formats STATIC ${formats})
target_include_directories(clFFT_client_formats SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}" "${CLFFT_UTF8PROC_INCLUDE_DIR}")
target_compile_definitions(clFFT_client_formats PRIVATE UTF8PROC_STATIC)
target_link_libraries(clFFT_client_formats PUBLIC clFFT_client_base PRIVATE ZLIB::ZLIB Iconv::Iconv
                                                                           "${CLFFT_UTF8PROC_LIBRARY}")
find_library(PNG_LIBRARY NAMES libpng16.a png16 png)
find_package(PNG REQUIRED)
target_link_libraries(clFFT_client_formats PRIVATE PNG::PNG)
find_package(TIFF 4.5)
if(TIFF_FOUND)
  target_compile_definitions(clFFT_client_formats PUBLIC CLFFT_HAS_TIFF)
  target_link_libraries(clFFT_client_formats PRIVATE TIFF::TIFF ZLIB::ZLIB)
else()
  message(STATUS "The clients will not read TIFF: that needs libtiff 4.5")
endif()
find_path(CLFFT_SNDFILE_INCLUDE_DIR sndfile.h)
find_library(CLFFT_SNDFILE_LIBRARY sndfile)
if(CLFFT_SNDFILE_INCLUDE_DIR AND CLFFT_SNDFILE_LIBRARY)
  target_compile_definitions(clFFT_client_formats PUBLIC CLFFT_HAS_SNDFILE)
  target_include_directories(clFFT_client_formats SYSTEM PRIVATE "${CLFFT_SNDFILE_INCLUDE_DIR}")
  target_link_libraries(clFFT_client_formats PRIVATE "${CLFFT_SNDFILE_LIBRARY}")
else()
  message(STATUS "clFFT-client will not read or write WAV: that needs libsndfile")
endif()

add_library(clFFT_client_table_flags STATIC command_line/table_flags.cpp)
target_link_libraries(clFFT_client_table_flags PUBLIC clFFT_client_common clFFT_client_formats)

find_path(CLFFT_OPENBLAS_INCLUDE_DIR openblas_config.h PATH_SUFFIXES openblas-pthread openblas)
find_path(CLFFT_LAPACKE_INCLUDE_DIR lapacke.h PATH_SUFFIXES openblas)
find_library(CLFFT_OPENBLAS_LIBRARY openblas)
find_library(CLFFT_LAPACKE_LIBRARY lapacke)
if(CLFFT_OPENBLAS_INCLUDE_DIR AND CLFFT_LAPACKE_INCLUDE_DIR AND CLFFT_OPENBLAS_LIBRARY AND CLFFT_LAPACKE_LIBRARY)
  add_library(clFFT_client_lapack STATIC references/lapack.cpp)
  target_include_directories(clFFT_client_lapack SYSTEM PRIVATE "${CLFFT_OPENBLAS_INCLUDE_DIR}"
                                                                "${CLFFT_LAPACKE_INCLUDE_DIR}")
  # OpenBLAS comes first, so that its LAPACK serves LAPACKE whichever the system prefers.
  target_link_libraries(clFFT_client_lapack PUBLIC clFFT_client_base "${CLFFT_OPENBLAS_LIBRARY}"
                                                   "${CLFFT_LAPACKE_LIBRARY}")
  add_subdirectory(dwarfs)
else()
  message(STATUS "clFFT-dwarfs is not built: it needs OpenBLAS and LAPACKE")
endif()

# The benchmark starts its workers as Linux does, and looks for peers on the machine that builds it.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(bench)
endif()
if(MPI_FOUND)
  add_subdirectory(mpi)
endif()

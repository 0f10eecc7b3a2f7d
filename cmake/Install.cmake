# Installs the library, its headers, and what pkg-config and find_package() read.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/clFFT")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# A C program that links the static library needs the C++ runtime too.
if(NOT BUILD_SHARED_LIBS)
  set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(REMOVE_ITEM runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
  target_link_libraries(clFFT INTERFACE ${runtime})
  list(TRANSFORM runtime PREPEND " -l")
  list(TRANSFORM CMAKE_DL_LIBS PREPEND " -l" OUTPUT_VARIABLE loader)
  string(CONCAT static_flags ${runtime} " -pthread" ${loader})
  if(WIN32)
    set(static_definition " -DCLFFT_STATIC")
  endif()
endif()
if(APPLE)
  set(opencl_flags "-framework OpenCL")
else()
  set(opencl_flags -lOpenCL)
endif()

install(TARGETS clFFT EXPORT clFFTTargets)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY src/include/ TYPE INCLUDE FILES_MATCHING PATTERN "*.h" PATTERN "*.hpp" PATTERN "*.mpi.h" EXCLUDE)
install(EXPORT clFFTTargets DESTINATION "${package_dir}")

configure_package_config_file(cmake/clFFTConfig.cmake.in clFFTConfig.cmake INSTALL_DESTINATION "${package_dir}"
                              PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(clFFTConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/clFFTConfig.cmake" "${PROJECT_BINARY_DIR}/clFFTConfigVersion.cmake"
        DESTINATION "${package_dir}")

# Paths are relative to the file, so that it stays right under `cmake --install --prefix`.
file(RELATIVE_PATH pkgconfig_to_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH prefix_to_lib "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH prefix_to_include "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
string(REGEX REPLACE "/$" "" pkgconfig_to_prefix "${pkgconfig_to_prefix}")
configure_file(cmake/clFFT.pc.in clFFT.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/clFFT.pc" DESTINATION "${pkgconfig_dir}")

# Apart from the rest, so that only those who ask for it need MPI.
if(MPI_FOUND)
  install(TARGETS clFFT-mpi EXPORT clFFTMpiTargets)
  install(FILES src/include/clFFT.mpi.h TYPE INCLUDE)
  install(EXPORT clFFTMpiTargets DESTINATION "${package_dir}")
  configure_file(cmake/clFFT-mpi.pc.in clFFT-mpi.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/clFFT-mpi.pc" DESTINATION "${pkgconfig_dir}")
endif()

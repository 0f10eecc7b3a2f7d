# `cpack` makes a .deb. It installs under /opt, since Debian's own clFFT has the same files under /usr.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/clFFT)
set(CPACK_PACKAGE_CONTACT "The clFFT project")
set(CPACK_PACKAGE_DESCRIPTION "An independent implementation of the interface of clFFT 2.12.2, with its headers.
It stands in /opt/clFFT, and does not replace Debian's libclfft2.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A peer of the benchmark links NVIDIA's driver. The package is not to depend on that, and the toolkit's stub may be all
# that this machine has of it.
if(TARGET clFFT-bench-vkfft-cuda)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS "${PROJECT_BINARY_DIR}/driver")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/driver")
  file(COPY_FILE "${CUDA_cuda_driver_LIBRARY}" "${PROJECT_BINARY_DIR}/driver/libcuda.so.1")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ocl-icd-opencl-dev | opencl-dev")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)

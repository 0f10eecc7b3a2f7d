# The library's objects, which the tests of its internals link too. It calls libclFFT as any program does, but for the
# argument checks and the messages of exceptions, which the shared one does not export.
file(GLOB mpi_sources CONFIGURE_DEPENDS *.cpp)
if(BUILD_SHARED_LIBS)
  list(APPEND mpi_sources ../api/arguments.cpp ../api/failure.cpp ../runtime/opencl/context.cpp)
endif()
add_library(clFFT_mpi_core OBJECT ${mpi_sources})
set_target_properties(clFFT_mpi_core PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
target_compile_definitions(clFFT_mpi_core PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_include_directories(clFFT_mpi_core PUBLIC ..)
target_include_directories(clFFT_mpi_core SYSTEM PUBLIC "${OPENCL_HPP_INCLUDE_DIR}")
target_link_libraries(clFFT_mpi_core PUBLIC clFFT MPI::MPI_CXX Threads::Threads fmt::fmt-header-only
                                     PRIVATE clFFT_warnings)

add_library(clFFT-mpi $<TARGET_OBJECTS:clFFT_mpi_core>)
set_target_properties(clFFT-mpi PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                           INSTALL_RPATH "${origin}")
# MPI has a target for each language, and the user's project may have only one of them.
target_link_libraries(clFFT-mpi PUBLIC clFFT "$<TARGET_NAME_IF_EXISTS:MPI::MPI_C>"
                                       "$<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>" PRIVATE Threads::Threads)
export_c_functions(clFFT-mpi)

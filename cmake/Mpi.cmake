# MPI is optional. -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON leaves it out where it is installed.
set(MPI_CXX_SKIP_MPICXX ON)
if(NOT WIN32)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
if(NOT MPI_FOUND)
  message(STATUS "libclFFT-mpi is not built: it needs MPI, and a system other than Windows")
endif()

# Followed by the number of ranks and the program.
set(mpirun "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})

# add_mpi_test(NAME COMMAND...) adds a test that starts ranks: as any user, in a container, with more ranks than cores,
# and on this host alone, through shared memory.
function(add_mpi_test name)
  set(environment
      OMPI_ALLOW_RUN_AS_ROOT=1
      OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_plm=isolated
      OMPI_MCA_oob_tcp_if_include=lo
      OMPI_MCA_pml=ob1
      OMPI_MCA_btl=self,vader
      OMPI_MCA_btl_vader_single_copy_mechanism=none
      OMPI_MCA_rmaps_base_oversubscribe=1
      OMPI_MCA_hwloc_base_binding_policy=none
      OMPI_MCA_mpi_yield_when_idle=1
      ASAN_OPTIONS=detect_leaks=0) # Open MPI has leaks of its own
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS mpi PROCESSORS 2 TIMEOUT 300)
endfunction()

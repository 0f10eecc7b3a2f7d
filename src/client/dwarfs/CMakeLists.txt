# The checks stand apart, so that tests can show them wrong results.
add_library(clFFT_dwarfs_checks STATIC definitions.cpp residuals.cpp)
target_link_libraries(clFFT_dwarfs_checks PUBLIC clFFT_client_lapack)

add_executable(clFFT-dwarfs bfs.cpp cfd.cpp gemm.cpp hits.cpp inverse.cpp job.cpp lud.cpp main.cpp nqueens.cpp
                            numbers.cpp pipeline.cpp pivots.cpp report.cpp resumable.cpp spmv.cpp
                            stencil.cpp swat.cpp transpose.cpp)
target_link_libraries(clFFT-dwarfs PRIVATE clFFT_client_common clFFT_client_formats clFFT_dwarfs_checks)
install(TARGETS clFFT-dwarfs)

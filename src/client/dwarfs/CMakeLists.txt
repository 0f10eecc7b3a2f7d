# The checks stand apart, so that tests can show them wrong results.
add_library(clFFT_dwarfs_checks STATIC definitions.cpp residuals.cpp)
target_link_libraries(clFFT_dwarfs_checks PUBLIC clFFT_client_lapack)

add_executable(clFFT-dwarfs gemm.cpp inverse.cpp job.cpp lud.cpp main.cpp numbers.cpp pipeline.cpp pivots.cpp
                            progress.cpp report.cpp resumable.cpp stencil.cpp transpose.cpp)
target_sources(clFFT-dwarfs PRIVATE cfd.cpp nqueens.cpp)
target_link_libraries(clFFT-dwarfs PRIVATE clFFT_client_common clFFT_client_formats clFFT_dwarfs_checks)
target_sources(clFFT-dwarfs PRIVATE hits.cpp swat.cpp)
target_sources(clFFT-dwarfs PRIVATE bfs.cpp spmv.cpp)
install(TARGETS clFFT-dwarfs)

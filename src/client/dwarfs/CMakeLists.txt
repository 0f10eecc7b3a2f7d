# The checks stand apart, so that tests can show them wrong results.
file(GLOB checks CONFIGURE_DEPENDS checks/*.cpp)
add_library(clFFT_dwarfs_checks STATIC ${checks})
target_link_libraries(clFFT_dwarfs_checks PUBLIC clFFT_client_lapack)

file(GLOB dwarfs CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(clFFT-dwarfs ${dwarfs})
target_link_libraries(clFFT-dwarfs PRIVATE clFFT_client_table_flags clFFT_dwarfs_checks ZLIB::ZLIB)
install(TARGETS clFFT-dwarfs)

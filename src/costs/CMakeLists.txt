# The program behind scripts/fit-costs. It uses the library's internals, and is not installed.
add_executable(clFFT-costs main.cpp estimate.cpp measure.cpp records.cpp)
target_link_libraries(clFFT-costs PRIVATE clFFT_core clFFT_warnings)

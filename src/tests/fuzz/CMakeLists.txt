# scripts/fuzz builds the fuzzer. This target only tells the linter how to read its sources.
add_library(clFFT_fuzz OBJECT EXCLUDE_FROM_ALL fuzzer.cpp targets.cpp)
target_include_directories(clFFT_fuzz PRIVATE ../.. ../../library)
target_link_libraries(clFFT_fuzz PRIVATE clFFT_client_formats)

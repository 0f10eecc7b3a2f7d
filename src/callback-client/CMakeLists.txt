add_executable(clFFT-callback-client main.cpp pipeline.cpp scenarios.cpp snippet_file.cpp)
target_link_libraries(clFFT-callback-client PRIVATE clFFT_client_common)
install(TARGETS clFFT-callback-client)

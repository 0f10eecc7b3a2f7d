# The C++ of these pages is compiled as it stands there. It is gathered now, since the linter runs before any build.
set(pages "${PROJECT_SOURCE_DIR}/docs/recipes.md" "${PROJECT_SOURCE_DIR}/docs/moving-from-fftw.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
execute_process(COMMAND sed -n [[/^```cpp$/,/^```$/{/^```/!p}]] ${pages} OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT pages.inc CONTENT "@code@" @ONLY)

add_executable(clFFT-recipes runner.cpp)
set_target_properties(clFFT-recipes PROPERTIES CXX_STANDARD 17)
target_compile_options(clFFT-recipes PRIVATE -O0)
target_include_directories(clFFT-recipes PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(clFFT-recipes PRIVATE CL_TARGET_OPENCL_VERSION=120 CL_HPP_TARGET_OPENCL_VERSION=120
                                                 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
target_link_libraries(clFFT-recipes PRIVATE clFFT clFFT_warnings)

find_program(CLFFT_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME recipes COMMAND "${CLFFT_TEST_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/recipes_test.py" -v)
set_tests_properties(recipes PROPERTIES ENVIRONMENT "CLFFT_RECIPES=$<TARGET_FILE:clFFT-recipes>" LABELS example
                                        TIMEOUT 900)

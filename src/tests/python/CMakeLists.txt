# The Python package, from the build's folder. One process runs all its tests, so that they share the compiled kernels.
add_test(NAME python.package COMMAND "${Python_EXECUTABLE}" -B -m unittest discover -v -p "*_test.py"
         WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python.package PROPERTIES LABELS python TIMEOUT 900 ENVIRONMENT
                                               "PYTHONPATH=${PROJECT_BINARY_DIR}/python;CLFFT_CACHE_PATH=")

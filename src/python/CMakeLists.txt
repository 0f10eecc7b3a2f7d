# The module clfft._core. `pip install` builds it through pyproject.toml, and scripts/test beside everything else.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
find_package(nanobind CONFIG REQUIRED)

# It holds the library's objects, so there is no libclFFT to find, and no wrong one.
file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # so that the linters leave nanobind's own sources alone
nanobind_add_module(clFFT_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN clfft ${sources})
set_target_properties(clFFT_python PROPERTIES EXPORT_COMPILE_COMMANDS ON)
target_link_libraries(clFFT_python PRIVATE clFFT_core clFFT_warnings)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(clFFT_python PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
install(TARGETS clFFT_python LIBRARY DESTINATION clfft COMPONENT python EXCLUDE_FROM_ALL)

# The folder python of the build can be imported from: it has the module, and links to the package's sources.
set(package "${PROJECT_BINARY_DIR}/python/clfft")
set_target_properties(clFFT_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/clfft" clfft/*.py clfft/ops clfft/signal)
foreach(part ${parts})
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/clfft/${part}" "${package}/${part}" SYMBOLIC COPY_ON_ERROR)
endforeach()

# What differs between operating systems and their compilers.

if(WIN32)
  add_compile_definitions(NOMINMAX NOGDI WIN32_LEAN_AND_MEAN)
endif()
# A folder compiled as one unit may have more sections than a plain Windows object file can hold.
if(MSVC)
  add_compile_options(/bigobj /utf-8 /Zc:preprocessor $<$<COMPILE_LANGUAGE:CXX>:/Zc:__cplusplus>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
elseif(MINGW)
  add_compile_options(-Wa,-mbig-obj)
endif()

# In a run path, the folder of the file that has it.
if(APPLE)
  set(origin @loader_path)
else()
  set(origin $ORIGIN)
endif()

# Hides all of a shared library but its C functions. A DLL shows only what CLFFTAPI marks, and needs nothing more.
function(export_c_functions library)
  if(APPLE)
    target_link_options(${library} PRIVATE "LINKER:-exported_symbol,_clfft*")
  elseif(NOT WIN32)
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    target_link_options(${library} PRIVATE "LINKER:--version-script=${script}")
    set_target_properties(${library} PROPERTIES LINK_DEPENDS "${script}")
  endif()
endfunction()

# Included at the end of PyTorch's CMakeLists.txt. It replaces each target's sources by those of groups.py.
#
# UNITY_BUILD would not do. It skips files that have flags of their own, as ATen's core has, and it moves
# its groups to the front of the link line, so that they would start up before what they depend on.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS /build/unity/clashes.txt)
foreach(target c10 torch_cpu torch_python functorch)
  if(NOT TARGET ${target})
    continue()
  endif()
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  set(table "")
  foreach(source IN LISTS sources)
    set(flags "")
    set(special "")
    if(source MATCHES "\\.cpp$")
      get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
      get_property(flags SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_FLAGS)
      get_property(definitions SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY COMPILE_DEFINITIONS)
      foreach(definition IN LISTS definitions)
        string(APPEND flags " -D${definition}")
      endforeach()
      foreach(name COMPILE_OPTIONS INCLUDE_DIRECTORIES OBJECT_DEPENDS LANGUAGE)
        get_property(value SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY ${name})
        if(value AND NOT value STREQUAL CXX)
          set(special yes)
        endif()
      endforeach()
    endif()
    string(APPEND table "${source}\t${flags}\t${special}\n")
  endforeach()
  file(WRITE /build/unity/${target}.tsv "${table}")
  execute_process(
    COMMAND python -B ${CMAKE_CURRENT_LIST_DIR}/groups.py ${CMAKE_SOURCE_DIR} ${target}
    COMMAND_ERROR_IS_FATAL ANY)
  include(/build/unity/${target}.cmake)

  # Neither changes an object. gcc collects its garbage from 1.6 GB on, and not from 0.25; ccache learns a
  # file's headers from the compile itself, and does not preprocess it first. So a file that stays alone
  # shares its cache entry with the plain build.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=800000>)
  set_property(TARGET ${target} APPEND PROPERTY CXX_COMPILER_LAUNCHER depend_mode=true ignore_options=--param=ggc-*)
endforeach()

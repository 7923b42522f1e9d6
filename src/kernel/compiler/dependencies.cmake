# Only its headers, and only on x86-64.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(VIVACE_XBYAK_INCLUDE xbyak/xbyak.h REQUIRED)
  target_include_directories(vivace SYSTEM PRIVATE ${VIVACE_XBYAK_INCLUDE})
endif()
if(WIN32)
  # Xbyak brings in windows.h, whose macros take words such as `far`.
  set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/x86.cpp
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

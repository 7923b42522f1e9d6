# Only its headers, and only on x86-64.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(VIVACE_XBYAK_INCLUDE xbyak/xbyak.h REQUIRED)
  target_include_directories(vivace SYSTEM PRIVATE ${VIVACE_XBYAK_INCLUDE})
endif()

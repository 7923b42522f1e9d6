# conda-forge's GCC for Windows. It has the C library that Python has there, the UCRT. Debian 12's
# has another, and its std::filesystem::path garbles UTF-8.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
file(REAL_PATH ${CMAKE_CURRENT_LIST_DIR}/../../build/windows-tools tools)
set(CMAKE_C_COMPILER ${tools}/bin/x86_64-w64-mingw32-gcc)
set(CMAKE_CXX_COMPILER ${tools}/bin/x86_64-w64-mingw32-g++)
set(CMAKE_RC_COMPILER ${tools}/bin/x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_FIND_ROOT_PATH ${tools}/x86_64-w64-mingw32/sysroot)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

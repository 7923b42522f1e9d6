find_package(CLI11 CONFIG REQUIRED)

# What `vivace` and `vivace-mpi` share: arguments, help, progress, signals and output.
add_library(vivace-frame STATIC)
vivace_configure_target(vivace-frame)
vivace_add_sources(vivace-frame frame)
vivace_add_sources(vivace-frame options)
target_include_directories(vivace-frame PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(vivace-frame PUBLIC vivace PRIVATE CLI11::CLI11)
target_compile_definitions(vivace-frame PRIVATE VIVACE_VERSION="${PROJECT_VERSION}")

add_library(vivace-commands STATIC)
vivace_configure_target(vivace-commands)
vivace_add_sources(vivace-commands commands)
target_link_libraries(vivace-commands PUBLIC vivace-frame)
target_include_directories(vivace-commands PRIVATE ${PROJECT_SOURCE_DIR}/apps)
# In an object of their own, so that `vivace-mpi` needs none of their libraries.
set_source_files_properties(commands/play.cpp commands/render.cpp commands/view.cpp
                            PROPERTIES UNITY_GROUP showing)

# They run once, so -O2 would only slow the build.
foreach(target vivace-frame vivace-commands)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

add_executable(vivace-cli main.cpp)
vivace_add_sources(vivace-cli player)
vivace_configure_target(vivace-cli)
set_target_properties(vivace-cli PROPERTIES OUTPUT_NAME vivace)
# The library comes first: of each inline function the linker keeps the first copy that it meets,
# and the viewer's are not optimised.
target_link_libraries(vivace-cli PRIVATE $<TARGET_OBJECTS:vivace> vivace-commands vivace-viewer
                      Boost::headers)

# Loading the shared C++ library takes a quarter of a small job's time, so it is linked in where
# that can be done. Sanitizers need the shared one.
include(CheckLinkerFlag)
check_linker_flag(CXX "-static-libstdc++;-static-libgcc;LINKER:--as-needed" VIVACE_STATIC_RUNTIME)
if(VIVACE_STATIC_RUNTIME AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_sources(vivace-cli PRIVATE fmt_code.cpp)
  target_link_options(vivace-cli PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
  # So is libjpeg, though only here: Debian's archive cannot go into a module such as Python's.
  find_library(VIVACE_JPEG_ARCHIVE libjpeg.a)
  if(VIVACE_JPEG_ARCHIVE AND NOT WIN32)
    target_link_options(vivace-cli PRIVATE
                        LINKER:--whole-archive,${VIVACE_JPEG_ARCHIVE},--no-whole-archive)
  endif()
endif()

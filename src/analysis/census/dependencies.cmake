# A haul names the program that made it. A unity build leaves a source with definitions on its own.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/haul.cpp PROPERTIES
                            COMPILE_DEFINITIONS VIVACE_HAUL_VERSION="${PROJECT_VERSION}")

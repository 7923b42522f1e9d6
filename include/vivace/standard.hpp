#pragma once

#if __cplusplus <= 201703L
#error "Vivace needs C++20: compile with -std=c++20"
// Compilers go on after #error, and would bury it under hundreds more. A missing file stops them.
#include "stopping here: add -std=c++20"
#endif

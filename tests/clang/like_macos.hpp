/// On macOS `std::uint64_t` is `unsigned long long`, another type than `std::size_t`, so that such
/// calls as `std::min` of the two do not compile. This takes the place of glibc's definitions.
#pragma once

#define _BITS_STDINT_INTN_H
#define _BITS_STDINT_UINTN_H

using int8_t = signed char;
using int16_t = short;
using int32_t = int;
using int64_t = long long;
using uint8_t = unsigned char;
using uint16_t = unsigned short;
using uint32_t = unsigned;
using uint64_t = unsigned long long;

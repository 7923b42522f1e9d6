#pragma once

#include <cstddef>
#include <new>
#include <string>

#include <rapidjson/writer.h>

namespace vivace::detail {

/// RapidJSON never checks that it was given memory, so this throws where its own would crash.
struct JsonAllocator : rapidjson::CrtAllocator {
    // NOLINTNEXTLINE(*-identifier-naming,*-shadowing-base-method): RapidJSON's way to override
    void* Realloc(void* block, std::size_t before, std::size_t after) {
        void* const grown = CrtAllocator::Realloc(block, before, after);
        return grown != nullptr || after == 0 ? grown : throw std::bad_alloc();
    }
};

/// The JSON that `write` makes with one of RapidJSON's writers.
template <class Encoding = rapidjson::UTF8<>, class Write>
std::string written_json(Write write) {
    rapidjson::GenericStringBuffer<rapidjson::UTF8<>, JsonAllocator> text;
    rapidjson::Writer<decltype(text), rapidjson::UTF8<>, Encoding, JsonAllocator> writer(text);
    write(writer);
    return {text.GetString(), text.GetSize()};
}

} // namespace vivace::detail

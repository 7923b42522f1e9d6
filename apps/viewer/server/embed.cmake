# Writes OUTPUT, a C++ file that holds every file of FOLDER. See page_files.hpp.
file(GLOB_RECURSE names RELATIVE ${FOLDER} ${FOLDER}/*)
set(entries "")
foreach(name IN LISTS names)
  file(READ ${FOLDER}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND entries "        {\"/${name}\"sv, \"${escaped}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"viewer/server/page_files.hpp\"

std::span<const vivace::viewer::PageFile> vivace::viewer::page_files() {
    using namespace std::string_view_literals;
    static constexpr PageFile files[] = {
${entries}    };
    return files;
}
")

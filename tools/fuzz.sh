#!/usr/bin/env bash
# fuzz.sh [SECONDS]: builds the libFuzzer target for the readers, rules and rule files, under the
# address and undefined-behaviour sanitizers, and runs it on one core. The inputs that it learns
# from, and any that fail, are kept in build/fuzz.
set -euo pipefail

seconds=${1:-60}
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: ./dev fuzz SECONDS" >&2
    exit 2
fi
cd "$(dirname "$0")/.."
out=build/fuzz
mkdir -p "$out/corpus"

# The readers need only these layers. Each folder is compiled as one file, when anything is newer.
flags=(-std=c++20 -O1 -g1 -Iinclude -Isrc
    "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all)
objects=()
folders=$(find src/{platform/posix,platform/linux,core,pattern,format} tests/fuzz \
    -name '*.cpp' -printf '%h\n' | sort -u)
for folder in $folders; do
    object=$out/${folder//\//-}.o
    objects+=("$object")
    if [[ ! -f $object || -n $(find "$folder" include src/{platform,core,pattern,format} \
        \( -name '*.hpp' -o -path "$folder/*.cpp" \) -newer "$object") ]]; then
        printf '#include "%s"\n' "$folder"/*.cpp | clang++-19 "${flags[@]}" -c -x c++ - -o "$object"
    fi
done
clang++-19 "${flags[@]}" "${objects[@]}" -lfmt -lminizip -lz -lpng -lgif -ljpeg -o "$out/readers"

exec "$out/readers" -max_total_time="$seconds" -max_len=1024 -timeout=20 -print_final_stats=1 \
    -dict=tests/fuzz/readers.dict -artifact_prefix="$out/" "$out/corpus" tests/format/cases \
    tests/format/more-cases tests/fuzz/seeds

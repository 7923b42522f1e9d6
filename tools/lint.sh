#!/usr/bin/env bash
# lint.sh [--mend] [PATH...]: checks the files under the paths, or all. --mend only reformats them.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
cd "$root"

mend=false
if [[ ${1:-} == --mend ]]; then
    mend=true
    shift
fi
paths=("${@:-.}")
scripts='\.sh$|^dev$|^\.ci/run$'

# files REGEX: the project's files under the paths whose names match.
files() {
    git ls-files --cached --others --exclude-standard -- "${paths[@]}" | { grep -E "$1" || true; }
}

# The translation units to give clang-tidy. Each folder is one (a unity build), because much of
# the time goes into parsing the standard headers.
translation_units() {
    local sources unit
    sources=$(files '\.cpp$' | sed "s|^|$root/|")
    sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/lint/compile_commands.json | sort -u |
        while read -r unit; do
            if grep -qxF "$unit" <<<"$sources" || grep -qsF "$sources" "$unit"; then
                echo "$unit"
            fi
        done
}

without_counts() { grep -Ev '^[0-9]+ warnings? generated' || true; }

# tidy_apart REGEX OPTION...: for the sources that the lint build lacks, as one unit.
tidy_apart() {
    files "$1" | sed "s|.*|#include \"$root/&\"|" >build/lint-tools/apart.cpp
    shift
    clang-tidy --quiet build/lint-tools/apart.cpp -- -std=c++20 -I"$root"/{include,src,apps} "$@" 2>&1 |
        without_counts
}

need build backends test lint
# From version 22, clang-tidy skips the system headers, which makes it several times faster.
need_conda lint-tools clang-tools=22 clang-22 ruff=0.16 mypy=2.3 numpy nanobind=2
PATH=$root/build/lint-tools/bin:$PATH

if $mend; then
    files '\.(cpp|hpp|h|cl)$' | xargs -r clang-format-19 -i
    files '\.pyi?$' | xargs -r ruff format -q
    if [[ -n $(files '\.m?js$') ]]; then
        need_node_modules
        npm run --silent format
    fi
    exit
fi

files '\.(cpp|hpp|h|cl)$' | xargs -r clang-format-19 --dry-run -Werror
files "$scripts" | xargs -r shellcheck -x
too_new=$(files "$scripts" | xargs -r grep -HnE -f tools/after-bash-3.2.txt || true)
[[ -z $too_new ]] || fail "macOS has Bash 3.2, which lacks this: $too_new"
if [[ -n $(files '^\.github/') ]]; then
    need_conda workflow-tools actionlint=1.7
    build/workflow-tools/bin/actionlint
fi
"$python" tools/check_layers.py
files '\.pyi?$' | xargs -r ruff format -q --check
files '\.pyi?$' | xargs -r ruff check -q
files '^(apps|bench|tools|python/vivace)/.*\.pyi?$' | xargs -r mypy --no-error-summary
if [[ -n $(files '\.m?js$') ]]; then
    need_node_modules
    npm run --silent lint
fi
if [[ -n $(files '\.cpp$') ]]; then
    # clang-tidy fails on its own warnings; under -Werror it would also fail on g++'s options.
    configure lint -DVIVACE_WARNINGS_AS_ERRORS=OFF
    translation_units | xargs -r -n 1 -P "$(cores)" clang-tidy -p build/lint --quiet 2>&1 |
        without_counts
    tidy_apart '^python/.*\.cpp$' -fvisibility=hidden -DVIVACE_VERSION='""' \
        -isystem "$(python -m nanobind --include_dir)" \
        -isystem "$(python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
    need_emscripten
    tidy_apart '^apps/viewer/web/.*\.cpp$' -isystem build/web-tools/include \
        -idirafter build/web-tools/lib/emscripten-*/cache/sysroot/include
    need_mingw
    mingw=x86_64-w64-mingw32
    standard=$(echo build/windows-tools/lib/gcc/$mingw/*/include/c++)
    tidy_apart '^src/platform/windows/.*\.cpp$' --target=$mingw -D_WIN32_WINNT=0x0A00 \
        -DWIN32_LEAN_AND_MEAN -nostdlibinc -isystem "$standard" -isystem "$standard/$mingw" \
        -idirafter build/windows-tools/$mingw/sysroot/usr/include -idirafter /usr/include
fi
echo "lint: clean"

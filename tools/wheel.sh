#!/usr/bin/env bash
# Builds a self-contained wheel into dist, from the library and the program in build/release.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"

# bundled_for FILE: the libraries that auditwheel has copied into the wheel for it.
bundled_for() {
    ldd "$1" | sed -n 's|^\s*\(\S*\) => .*/vivace\.libs/.*|\1|p'
}

# auditwheel puts a Python script in front of a program that needs bundled libraries, which makes it
# several times slower to start. This puts the program back in PREFIX/bin, and its libraries where it
# can find them from there without knowing the way to site-packages: in PREFIX/lib/vivace.
make_command_native() {
    local wheel=$1 data library
    [[ -d $wheel/vivace.scripts ]] || return 0
    data=$(echo "$wheel"/vivace-*.data)
    mkdir -p "$data/data/lib/vivace"
    for library in $(bundled_for "$wheel/vivace.scripts/vivace"); do
        cp "$wheel/vivace.libs/$library" "$data/data/lib/vivace"
    done
    local kept
    kept=$(bundled_for "$wheel"/vivace/_core.*so)
    for library in "$wheel"/vivace.libs/*; do
        grep -qxF "${library##*/}" <<<"$kept" || rm "$library"
    done
    mv "$wheel/vivace.scripts/vivace" "$data/scripts/vivace"
    rmdir "$wheel/vivace.scripts"
    # shellcheck disable=SC2016
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib/vivace' "$data/scripts/vivace"
}

# The licences of bundled libraries ask that their notices go along. Debian says where they are.
add_notices() {
    local wheel=$1 notices library package
    notices=$(echo "$wheel"/*.dist-info)/licenses
    find "$python_tools"/../lib/python3*/site-packages/nanobind-*-info -name LICENSE \
        -exec cp {} "$notices/nanobind" \;
    cp "$root"/build/web-tools/lib/emscripten-*/LICENSE "$notices/emscripten"
    command -v dpkg-query >/dev/null || return 0
    for library in $(find "$wheel" -name 'lib*.so*' -printf '%f\n' | sed -E 's/-[0-9a-f]{8}\././') \
        libmd.a libminizip.a fast_float/fast_float.h rapidjson/writer.h hwy/highway.h \
        xbyak/xbyak.h CLI/App.hpp nlohmann/json.hpp; do
        package=$(dpkg-query -S "*/$library" 2>/dev/null | sed 's/[:,].*//;q') || continue
        if [[ -f /usr/share/doc/$package/copyright ]]; then
            cp "/usr/share/doc/$package/copyright" "$notices/$package"
        fi
    done
}

[[ $(uname) == Linux ]] || fail "this is for Linux; here, use 'pip install .'"
need build backends
build_web
configure release
build release vivace-cli
need_python_tools
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "dev: building the wheel" >&2
prebuilt=$root/build/wheel/prebuilt
quietly cmake --install "$root/build/release/src" --prefix "$prebuilt"
install -Dp "$root/build/release/bin/vivace" "$prebuilt/bin/vivace"
quietly "$python_tools/python" -m pip wheel "$root" --no-build-isolation --no-deps --no-index \
    --wheel-dir "$work/plain" --config-settings "build-dir=$root/build/wheel/{cache_tag}" \
    --config-settings "cmake.define.VIVACE_PREBUILT=$prebuilt"

PATH=$python_tools:$PATH
# conda-forge's start-up files are marked as needing x86-64-v2, as docs/install.md says.
quietly auditwheel repair ${CONDA_PREFIX:+--disable-isa-ext-check} \
    --wheel-dir "$work/repaired" "$work"/plain/*.whl
quietly wheel unpack --dest "$work/open" "$work"/repaired/*.whl
make_command_native "$work"/open/*
add_notices "$work"/open/*
mkdir -p "$root/dist"
rm -f "$root"/dist/vivace-*.whl
quietly wheel pack --dest-dir "$root/dist" "$work"/open/*
echo "$root"/dist/vivace-*.whl

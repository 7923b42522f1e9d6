#!/usr/bin/env bash
# Builds Vivace for Windows, on Debian, and runs it under Wine.
#   windows.sh package          the zip and the wheel, into dist
#   windows.sh test             the tests of the library, the command and the wheel
#   windows.sh libraries        gathers all that python/standalone.cmake needs of Debian
#   windows.sh with COMMAND...  runs a command that finds the Windows program in VIVACE_WINE_BIN
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
folder=$root/build/windows
source_packages=(cadical fmtlib giflib libjpeg-turbo libmd libpng1.6 zlib)
header_packages=(libboost1.74-dev libcli11-dev libfast-float-dev libhwy-dev libxbyak-dev
    nlohmann-json3-dev opencl-c-headers rapidjson-dev)

build_windows() {
    need build backends windows
    need_sources "${source_packages[@]}"
    need_mingw
    CONDA_OVERRIDE_WIN=10 need_conda windows-python --platform win-64 python=3.13 numpy pytest pip
    need_python_tools
    nanobind=$("$python_tools/python" -c 'import nanobind; print(nanobind.__path__[0])')
    quietly cmake -S "$root/tools/windows" -B "$folder" -G Ninja \
        --toolchain "$root/tools/windows/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DVIVACE_NANOBIND="$nanobind" \
        -DVIVACE_WARNINGS_AS_ERRORS="${CI:+ON}"
    build windows "$@"
}

# The licences of what is linked in ask that their notices go along.
copy_notices() {
    local name
    mkdir -p "$1"
    for name in "${source_packages[@]}"; do
        cp "$sources/$name/debian/copyright" "$1/$name.txt"
    done
    for name in "${header_packages[@]}" mingw-w64-common; do
        cp "/usr/share/doc/$name/copyright" "$1/$name.txt"
    done
}

# Into $sources, as links. It follows `package`, which has found the headers.
gather_libraries() {
    mkdir -p "$sources"/debian/usr/{include,src}
    find "$folder/headers" -lname '/usr/*' -exec cp -P {} "$sources/debian/usr/include" \;
    ln -sf /usr/src/googletest "$sources/debian/usr/src"
    cp -r "$folder/stage/wheel"/*.dist-info/licenses "$sources"
}

package() {
    build_web # First, since the library takes in the player.
    build_windows vivace-cli module
    local stage=$folder/stage info name
    rm -rf "$stage" "$root"/dist/vivace-*-{windows-x86_64.zip,win_amd64.whl}
    mkdir -p "$stage/wheel"
    (cd "$root" && quietly "$python_tools/python" -c 'import sys, scikit_build_core.build as build
build.prepare_metadata_for_build_wheel(sys.argv[1])' "$stage/wheel")
    info=$(echo "$stage"/wheel/*.dist-info)
    name=$(basename "$info" .dist-info)

    printf 'Wheel-Version: 1.0\nGenerator: vivace\nRoot-Is-Purelib: false\nTag: cp312-abi3-win_amd64\n' \
        >"$info/WHEEL"
    copy_notices "$info/licenses"
    cp "$nanobind"-*-info/licenses/LICENSE "$info/licenses/nanobind.txt"
    cp -r "$root/python/vivace" "$stage/wheel"
    rm -rf "$stage/wheel/vivace/__pycache__"
    cp "$folder/_core.pyd" "$stage/wheel/vivace"
    install -D "$folder/bin/vivace.exe" "$stage/wheel/$name.data/scripts/vivace.exe"
    quietly "$python_tools/wheel" pack --dest-dir "$root/dist" "$stage/wheel"

    copy_notices "$stage/zip/licenses"
    cp "$root/LICENSE" "$stage/zip/LICENSE.txt"
    cp -r "$folder/bin/vivace.exe" "$root"/{README.md,docs,dist/vivace.html} "$stage/zip"
    (cd "$stage/zip" && "$python" -m zipfile -c "$root/dist/$name-windows-x86_64.zip" ./*)
    printf '%s\n' "$root/dist/$name"-{windows-x86_64.zip,*-win_amd64.whl}
}

# Starts a Wine of this checkout's own, which ends with the script.
start_wine() {
    need wine
    export WINEPREFIX=$root/build/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winebus.sys,wineusb.sys=
    unset DISPLAY WAYLAND_DISPLAY TMPDIR
    mkdir -p "$WINEPREFIX"
    wineserver --persistent 2>/dev/null || true # It may be there already.
    trap 'wineserver --kill' EXIT
    # Its services start now, so that they hold no test's pipes open.
    wine winecfg -v win10 </dev/null >/dev/null 2>&1 || fail "Wine does not start"
    ln -sfn /usr/share/golly "$WINEPREFIX/drive_c/Program Files/Golly"

    export VIVACE_WINE_BIN=$folder/wine-bin
    mkdir -p "$VIVACE_WINE_BIN"
    # Some tests give the program an environment of their own.
    cat >"$VIVACE_WINE_BIN/vivace" <<SCRIPT
#!/bin/sh
unset TMPDIR # Debian's Wine looks for its server there.
export WINEPREFIX='$WINEPREFIX' WINEDEBUG=-all LC_ALL=C.UTF-8
exec '$(command -v wine)' '$folder/bin/vivace.exe' "\$@"
SCRIPT
    chmod +x "$VIVACE_WINE_BIN/vivace"
}

test_library() {
    ctest --test-dir "$folder/vivace/tests" --output-on-failure </dev/null
}

test_command() {
    (cd "$root" && VIVACE_LINUX_BIN=$root/build/release/bin VIVACE_BIN=$VIVACE_WINE_BIN \
        "$python" -m pytest -q tests/cli/{test_*,under_wine}.py)
}

# NumPy needs more of Microsoft's C library than Wine's has, so these use conda-forge's copy.
# Wine ends a program that asks WMI what Python does.
# Python wants a pipe to write to, and Wine's desktop keeps that open after it.
windows_python() {
    WINEDLLOVERRIDES="$WINEDLLOVERRIDES;ucrtbase=n,b;wbemprox=" wine "$root/build/windows-python/python.exe" "$@" \
        </dev/null > >(cat) 2>&1
}

test_wheel() {
    windows_python -m pip install --quiet --no-index --force-reinstall --no-warn-script-location \
        "$root"/dist/vivace-*-win_amd64.whl
    windows_python -m pytest -q -p no:cacheprovider "$root/tests/python" "$root/tests/windows"
}

test_all() {
    local status=0
    package
    build windows vivace/tests/all
    need test
    build_program
    start_wine
    export WINEPATH="$root/build/windows-python;$root/build/windows-python/Library/bin"
    # The command's tests keep only one core busy.
    { test_library && test_wheel; } >"$folder/tests.log" 2>&1 &
    test_command || status=$?
    wait $! || status=$?
    cat "$folder/tests.log"
    return "$status"
}

case ${1:-} in
package) package ;;
test) test_all ;;
libraries) gather_libraries ;;
with) build_windows vivace-cli; start_wine; "${@:2}" ;;
*) fail "usage: windows.sh package | test | libraries | with COMMAND..." ;;
esac

# shellcheck shell=bash
# What ./dev and its tools share: installing and building. All of it talks on stderr, so that the
# standard output of `./dev run` is the result alone. The caller sets $root.
: "${root:?}"

# Debian's Python modules belong to Debian's interpreter, which may not be first on the PATH.
python=python3
if [[ -z ${CONDA_PREFIX:-} && -x /usr/bin/python3 ]]; then
    python=/usr/bin/python3
fi
export python

fail() {
    echo "dev: $*" >&2
    exit 1
}

cores() { getconf _NPROCESSORS_ONLN; }

# need JOB...: installs the packages that packages.txt lists for these jobs.
need() {
    local wanted=() missing=() job packages package as_root=()
    while read -r job packages; do
        if [[ " $* " == *" $job "* ]]; then
            read -ra packages <<<"$packages"
            wanted+=("${packages[@]}")
        fi
    done <"$root/packages.txt"

    if [[ -n ${VIVACE_NO_INSTALL:-} ]]; then
        return
    elif ! command -v apt-get >/dev/null; then
        echo "dev: this needs your system's versions of Debian's ${wanted[*]}" >&2
        return
    fi
    local installed
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
    for package in "${wanted[@]}"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "dev: installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}"; } </dev/null >&2 ||
        fail "could not install them; do it by hand, or set VIVACE_NO_INSTALL=1 to go on without"
}

# need_conda NAME PACKAGE...: puts tools that Debian lacks in build/NAME, from conda-forge.
need_conda() {
    local prefix=$root/build/$1 manager
    shift
    [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
    manager=$(command -v micromamba mamba conda | head -1) || true
    [[ -n $manager ]] || fail "this needs $* from conda-forge; install micromamba or conda first"
    echo "dev: installing $* from conda-forge into $prefix" >&2
    "$manager" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" </dev/null >&2 ||
        fail "could not install them"
    echo "$*" >"$prefix/.packages"
}

# Sets $python_tools to a folder whose `python` can build and test the wheel, and has the version of
# the user's `python3`. An active environment made from environment.yml serves as it is.
need_python_tools() {
    local version
    # shellcheck disable=SC2034
    if [[ -x ${CONDA_PREFIX:-}/bin/auditwheel ]] &&
        "$CONDA_PREFIX/bin/python" -c 'import nanobind, scikit_build_core, numpy, pytest' 2>/dev/null; then
        python_tools=$CONDA_PREFIX/bin
    else
        version=$(python3 -c 'import sys; print("%d.%d" % max(sys.version_info[:2], (3, 10)))')
        need_conda python-tools "python=$version" pip wheel 'nanobind>=2.4,<3' scikit-build-core \
            auditwheel patchelf numpy pytest mypy
        python_tools=$root/build/python-tools/bin
    fi
}

need_node_modules() {
    command -v npm >/dev/null || fail "this needs Node.js 20 or later, with npm"
    if [[ ! $root/node_modules/.package-lock.json -nt $root/package-lock.json ]]; then
        npm --prefix "$root" ci --no-audit --no-fund >&2 || fail "npm could not install the tools"
    fi
}

# configure PRESET [OPTION...]: quiet unless it fails.
configure() {
    local preset=$1 log
    shift
    if [[ -n ${CI:-} ]]; then
        set -- -DVIVACE_WARNINGS_AS_ERRORS=ON "$@"
    fi
    log=$(cmake -S "$root" --preset "$preset" "$@" 2>&1) || fail "CMake failed: $log"
}

# build PRESET [TARGET...]: quiet when there is nothing to do.
build() {
    local folder=$root/build/$1
    shift
    ninja -C "$folder" -j "$(cores)" "$@" </dev/null 2>&1 |
        { grep --line-buffered -Ev '^ninja: (Entering|no work)|Re-checking globbed' || true; } >&2 ||
        fail "the build failed"
}

# Builds dist/web, with conda-forge's Emscripten: Debian's lacks the ranges of C++20.
build_web() {
    local tools=$root/build/web-tools log
    need build
    need_conda web-tools emscripten=4.0.9 libboost-headers=1.91
    local -x PATH=$tools/bin:$PATH
    if [[ ! -f $root/build/web/build.ninja ]]; then
        log=$(emcmake cmake -S "$root/apps/viewer/web" -B "$root/build/web" -G Ninja \
            -DVIVACE_WEB_TOOLS="$tools" 2>&1) || fail "CMake failed: $log"
    fi
    build web
    rm -rf "$root/dist/web"
    cmake --install "$root/build/web" --prefix "$root/dist/web" >/dev/null
}

build_program() {
    need build
    [[ -f $root/build/release/build.ninja ]] || configure release
    build release vivace-cli
}

# shellcheck shell=bash
# What ./dev and its tools share: installing and building. All of it talks on stderr, so that the
# standard output of `./dev run` is the result alone. The caller sets $root.
#
# macOS has Bash 3.2, where `set -u` forbids expanding an empty array, and BSD's sed, grep and find.
: "${root:?}"

# Debian's Python modules belong to Debian's interpreter, which may not be first on the PATH.
python=python3
if [[ -z ${CONDA_PREFIX:-} && -x /usr/bin/python3 ]]; then
    python=/usr/bin/python3
fi
export python

by_hand="do it by hand, or set VIVACE_NO_INSTALL=1 to go on without"

fail() {
    echo "dev: $*" >&2
    exit 1
}

quietly() {
    local log
    log=$("$@" 2>&1) || fail "$log"
}

cores() { getconf _NPROCESSORS_ONLN; }

has() { command -v "$1" >/dev/null; }

# Their installers often give only a shell function, and a variable that names the program.
conda_manager() {
    command -v micromamba || command -v mamba || command -v conda ||
        command -v "${MAMBA_EXE:-${CONDA_EXE:-}}"
}

# listed COLUMN JOB...: the words that packages.txt has in that column, for these jobs.
listed() {
    local column=$1
    shift
    awk -F'|' -v column="$column" -v jobs=" $* " '
        { split($1, first, " "); sub(/^[^ ]+/, "") }
        index(jobs, " " first[1] " ") { print $column }' "$root/packages.txt" | xargs
}

# need JOB...: installs the packages that packages.txt lists for these jobs.
need() {
    if [[ -n ${VIVACE_NO_INSTALL:-} ]]; then
        return
    elif has apt-get; then
        need_from_apt "$@"
    elif has brew && [[ $(uname) == Darwin ]]; then
        need_from_homebrew "$@"
    elif conda_manager >/dev/null; then
        enter_conda_environment
    else
        name_what_is_missing "$@"
    fi
}

need_from_apt() {
    local wanted installed package missing=() as_root=(env)
    read -ra wanted <<<"$(listed 1 "$@")"
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "${wanted[@]}" 2>/dev/null || true)
    for package in "${wanted[@]}"; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "dev: installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo env)
    { "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}"; } </dev/null >&2 ||
        fail "could not install them; $by_hand"
}

need_from_homebrew() {
    local kegs name formulas=() modules=() tools=$root/build/test-python
    kegs=$(brew --prefix)/opt
    for name in $(listed 2 "$@"); do
        if [[ $name == pip:* ]]; then
            modules+=("${name#pip:}")
        else
            [[ -d $kegs/$name ]] || formulas+=("$name")
            # Homebrew keeps some out of the usual folders.
            export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$kegs/$name
        fi
    done
    if ((${#formulas[@]})); then
        echo "dev: installing ${formulas[*]}" >&2
        brew install "${formulas[@]}" </dev/null >&2 || fail "could not install them; $by_hand"
    fi
    ((${#modules[@]})) || return 0
    python=$tools/bin/python
    if [[ ! -x $python || $(cat "$tools/.packages" 2>/dev/null) != "${modules[*]}" ]]; then
        echo "dev: installing ${modules[*]} into $tools" >&2
        { "$kegs/python3/bin/python3" -m venv --clear "$tools" &&
            "$python" -m pip install --quiet "${modules[@]}"; } </dev/null >&2 ||
            fail "could not install them; $by_hand"
        echo "${modules[*]}" >"$tools/.packages"
    fi
}

# conda_packages END: those of environment.yml, as far as the line that matches END.
conda_packages() {
    sed -n "/^dependencies/,/$1/s/^  - //p" "$root/environment.yml"
}

# Makes the environment of environment.yml in build/, and activates it for the rest of this script.
enter_conda_environment() {
    local script
    # shellcheck disable=SC2046 # A word for each package.
    need_conda environment $(conda_packages '^variables')
    export CONDA_PREFIX=$root/build/environment VIVACE_NO_INSTALL=1
    PATH=$CONDA_PREFIX/bin:$PATH
    python=python3
    set +eu
    for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do
        # shellcheck disable=SC1090
        [[ ! -f $script ]] || source "$script" >&2
    done
    set -eu
}

is_present() {
    case $1 in
    python:*) "$python" -c "import ${1#*:}" 2>/dev/null ;;
    *.h | *.hpp) [[ $1 == xbyak/* && $HOSTTYPE != x86_64 ]] ||
        "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 <<<"#if !__has_include(<$1>)
#error
#endif" ;;
    c++) has "${CXX:-c++}" ;;
    *) has "$1" ;;
    esac
}

name_what_is_missing() {
    local job package sign lines=
    while IFS='|' read -r package _ sign; do
        read -r job package <<<"$package"
        if [[ " $* " == *" $job "* && -n $sign ]] && ! is_present "${sign// /}"; then
            lines+=$'\n'"    $package (for$sign)"
        fi
    done <"$root/packages.txt"
    [[ -z $lines ]] || fail "these are missing, by Debian's names:$lines
Install your system's versions, or micromamba (on macOS, Homebrew), which ./dev then uses.
VIVACE_NO_INSTALL=1 skips this check."
}

# need_conda NAME PACKAGE...: puts tools that Debian lacks in build/NAME, from conda-forge.
need_conda() {
    local prefix=$root/build/$1 manager
    shift
    [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
    manager=$(conda_manager) || fail "this needs $* from conda-forge; install micromamba or conda first"
    echo "dev: installing $* from conda-forge into $prefix" >&2
    "$manager" create -y -q -p "$prefix" --override-channels -c conda-forge "$@" </dev/null >&2 ||
        fail "could not install them"
    echo "$*" >"$prefix/.packages"
}

# need_sources NAME...: unpacks apt's source packages into $sources, for the builds that cannot link
# its binaries. It keeps a list of its own, so the system's stays as it is.
sources=$root/build/sources
need_sources() {
    local apt=$sources/apt name missing=()
    for name; do
        [[ -d $sources/$name ]] || missing+=("$name")
    done
    ((${#missing[@]})) || return 0
    has apt-get || fail "this needs apt, for the sources of ${missing[*]}; use a container of Debian 12"
    need sources
    echo "dev: fetching the sources of ${missing[*]}" >&2
    rm -rf "$apt"
    mkdir -p "$apt/lists/partial"
    # shellcheck disable=SC2016 # These are apt's variables.
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' |
        sort -u | sed -nE '/ [a-z]+ main$/p' >"$apt/sources.list"
    local own_list=(-o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt")
    apt-get "${own_list[@]}" update >/dev/null 2>&1 || true # Other makers' lists may have no sources.
    (cd "$apt" && quietly apt-get "${own_list[@]}" source --only-source "${missing[@]}")
    for name in "${missing[@]}"; do
        mv "$apt/$name"-*/ "$sources/$name"
    done
    rm -rf "$apt"
}

# Sets $python_tools to a folder whose `python` can build and test the wheel, and has the version of
# the user's `python3`.
need_python_tools() {
    local version
    version=$(python3 -c 'import sys; print("%d.%d" % max(sys.version_info[:2], (3, 10)))')
    need_conda python-tools "python=$version" pip wheel 'nanobind>=2.12,<3' scikit-build-core \
        auditwheel patchelf numpy pytest mypy
    # shellcheck disable=SC2034
    python_tools=$root/build/python-tools/bin
}

# Debian's lacks the ranges of C++20.
need_emscripten() { need_conda web-tools emscripten=4.0.9 libboost-headers=1.91; }

need_mingw() { need_conda windows-tools gxx_impl_win-64=14; }

need_node_modules() {
    has npm || fail "this needs Node.js 20 or later, with npm"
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

# Builds dist/web, vivace.html and vivace.js, which later builds of the library take in.
build_web() {
    local tools=$root/build/web-tools log
    need build web
    need_sources zlib
    need_emscripten
    local -x PATH=$tools/bin:$PATH
    if [[ ! -f $root/build/web/build.ninja ]]; then
        log=$(emcmake cmake -S "$root/apps/viewer/web" -B "$root/build/web" -G Ninja \
            -DVIVACE_WEB_TOOLS="$tools" 2>&1) || fail "CMake failed: $log"
    fi
    build web
    rm -rf "$root/dist/web"
    cmake --install "$root/build/web" --prefix "$root/dist/web" >/dev/null
    "$tools/bin/python" "$root/apps/viewer/web/bundle.py" "$root/dist"
}

build_program() {
    need build
    [[ -f $root/build/release/build.ninja ]] || configure release
    build release vivace-cli
}

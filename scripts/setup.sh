# Shared by ./run and .ci/run, which set $root first.
# shellcheck shell=bash disable=SC2034,SC2154

BUILD_PACKAGES=(build-essential cmake ninja-build pkg-config libopenblas-pthread-dev liblapacke-dev
    libsuitesparse-dev libfast-float-dev zlib1g-dev libzip-dev libjansson-dev libpng-dev
    libcairo2-dev liblbfgs-dev libexpat1-dev libjpeg-dev libtiff-dev libhdf5-dev libmatio-dev
    libsndfile1-dev libkissfft-dev liblzf-dev libuv1-dev node-d3-zoom)
DEMO_PACKAGES=(dataset-fashion-mnist fonts-dejavu-core)
TEST_PACKAGES=(chromium ffmpeg libcmocka-dev python3-venv time dsdp)
PACKAGE_PACKAGES=(cmake ninja-build pkg-config python3-venv curl git xz-utils dpkg-dev file
    libfreetype6 node-d3-zoom)
BENCH_PACKAGES=(ffmpeg python3-venv time dsdp)

need_packages() {
    # Elsewhere than on Debian and its kin, CMake names what is missing.
    command -v dpkg-query >/dev/null || return 0
    local missing=() as_root=() package
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "Installing Debian packages${as_root:+ through sudo}: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs a requirements file into .venv, unless this very file was installed before.
need_python() {
    local stamp
    stamp="$root/.venv/installed-$(cksum <"$1" | cut -d' ' -f1)"
    [ ! -f "$stamp" ] || return 0
    echo "Installing Python packages into .venv: $(xargs <"$1")" >&2
    [ -x "$root/.venv/bin/pip" ] || python3 -m venv "$root/.venv"
    "$root/.venv/bin/pip" install --quiet --no-compile -r "$1"
    touch "$stamp"
}

# build_in FOLDER [CMAKE OPTIONS]
build_in() {
    need_packages "${BUILD_PACKAGES[@]}"
    cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING "${@:2}" >/dev/null
    cmake --build "$1" | { grep -v -e '^\[[0-9]*/[0-9]*\]' -e '^ninja: no work' || true; }
}

# conda_for PLATFORM [OPTIONS] makes an environment for the oldest system that a wheel serves.
conda_for() {
    if ! command -v micromamba >/dev/null; then
        echo "The wheels' libraries come from conda-forge; install micromamba." >&2
        return 1
    fi
    CONDA_OVERRIDE_ARCHSPEC=x86_64 CONDA_OVERRIDE_GLIBC=2.28 CONDA_OVERRIDE_WIN=10 CONDA_OVERRIDE_OSX=13 \
        micromamba create --yes --override-channels -c conda-forge --platform "$@"
}

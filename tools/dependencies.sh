# shellcheck shell=bash
# What Lockstep needs, how to tell that it is there, and how to install it. Sourced by
# tools/quickstart and .ci/run, which set $root to the checkout.

# A row is "group | probe | Debian packages | conda-forge packages". Probes ask for what the build
# uses, not for a package, so a cluster's modules count. Without "mpi", "opencl" or "pages",
# their tests skip.
dependencies='
build  | compiles stdio.h           | gcc libc6-dev       | gcc conda-gcc-specs
build  | program ar                 | binutils            | binutils
build  | has_openmp                 | gcc                 | libgomp
build  | has_cmake                  | cmake               | cmake
build  | program ninja make         | ninja-build         | ninja
build  | program pkg-config         | pkg-config          | pkg-config
build  | module netcdf              | libnetcdf-dev       | libnetcdf
build  | module gsl                 | libgsl-dev          | gsl
build  | module fftw3               | libfftw3-dev        | fftw
build  | module yaml-0.1            | libyaml-dev         | yaml
build  | module jansson             | libjansson-dev      | jansson
build  | module libxxhash           | libxxhash-dev       | xxhash
build  | module libpng              | libpng-dev          | libpng zlib
build  | header udunits2            | libudunits2-dev     | udunits2
test   | module cmocka              | libcmocka-dev       | cmocka
test   | module mpfr                | libmpfr-dev         | mpfr
test   | module expat               | libexpat1-dev       | expat
test   | program ncgen              | netcdf-bin          | libnetcdf
test   | program groff              | groff-base          | groff
test   | program gfortran           | gfortran            | gfortran
mpi    | has_mpi                    | libopenmpi-dev openmpi-bin | openmpi
opencl | has_pocl                   | pocl-opencl-icd ocl-icd-libopencl1 | pocl-cpu ocl-icd
pages  | program chromium           | chromium            |
pages  | program cmark-gfm          | cmark-gfm           |
ci     | program git                | git                 |
ci     | program ccache             | ccache              |
ci     | program clang              | clang               |
ci     | compiles_with clang omp.h  | libomp-dev          |
ci     | program clang-format       | clang-format        |
ci     | program clang-tidy         | clang-tidy          |
ci     | program shellcheck         | shellcheck          |
ci     | program dpkg-shlibdeps     | dpkg-dev            |
ci     | program file               | file                |
ci     | program valgrind           | valgrind            |
cross  | links_with aarch64-linux-gnu-gcc | gcc-aarch64-linux-gnu libc6-dev-arm64-cross |
cross  | links_with powerpc64le-linux-gnu-gcc | gcc-powerpc64le-linux-gnu libc6-dev-ppc64el-cross |
cross  | program qemu-aarch64       | qemu-user           |
cross  | program qemu-ppc64le       | qemu-user           |
pip    | python3 -m pip --version   | python3-pip         |
'
environment=${root:?}/.env

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# Status 2 is Lockstep's "cannot judge": a failed set-up must not read as a failed port.
give_up() {
    say "$@"
    exit 2
}

program() { # any one of its arguments
    local name
    for name; do command -v "$name" >/dev/null && return; done
    return 1
}
module() { pkg-config --exists "$1" && pkg-config --cflags "$1"; }
compiles_with() { # COMPILER HEADER [FLAG...]
    # shellcheck disable=SC2086 # as in make, these variables hold several words
    $1 ${CPPFLAGS-} ${CFLAGS-} "${@:3}" -fsyntax-only -x c - <<<"#include <$2>"
}
links_with() { "$1" -static -x c - -o /dev/null -lm <<<'int main(void) { return 0; }'; }
compiles() { compiles_with "${CC:-cc}" "$@"; }
header() { # NAME.h or NAME/NAME.h, wherever the compiler or CMake would look
    local prefix prefixes
    IFS=: read -ra prefixes <<<"${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}/usr"
    if in_environment; then prefixes=("$environment"); fi
    for prefix in "${prefixes[@]}"; do
        [[ -e $prefix/include/$1.h || -e $prefix/include/$1/$1.h ]] && return
    done
    compiles "$1.h"
}
has_openmp() { compiles omp.h -fopenmp; }
has_cmake() { [[ $(cmake --version) =~ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= 318)); }
has_mpi() {
    if in_environment; then
        [[ -x $environment/bin/mpiexec && -e $environment/include/mpi.h ]]
    else
        program mpiexec && compiles_with mpicc mpi.h
    fi
}
has_pocl() {
    if in_environment; then
        [[ -e $environment/etc/OpenCL/vendors/pocl.icd ]]
    else
        [[ -e /etc/OpenCL/vendors/pocl.icd && $(/sbin/ldconfig -p) == *libOpenCL.so.1* ]]
    fi
}

# packages all|missing debian|conda GROUP... prints their names on one line.
packages() {
    local which=$1 source=$2 group probe debian conda
    shift 2
    while IFS='|' read -r group probe debian conda; do
        [[ " $* " == *" ${group// /} "* ]] || continue
        [[ $which == missing ]] && $probe </dev/null >/dev/null 2>&1 && continue
        if [[ $source == debian ]]; then echo "$debian"; else echo "$conda"; fi
    done <<<"$dependencies" | tr ' ' '\n' | sort -u | grep . | paste -s -d ' ' - || true
}

can_use_apt() {
    program apt-get || return
    ((EUID == 0)) && return
    program sudo || return
    sudo -n true 2>/dev/null && return
    # Only ask for a password where there is a terminal, and a chance that it will do.
    [[ -t 0 && " $(id -Gn) " =~ \ (sudo|admin|wheel)\  ]] && sudo -v
}

install_with_apt() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    say "installing Debian packages: $*"
    # One dead third-party source fails the update, though the others were read.
    "${apt[@]}" update >&2 || say "apt-get update failed; trying the lists that are there"
    # Debian's cross compilers conflict with gcc-multilib, which is the user's to remove.
    "${apt[@]}" install -y --no-install-recommends --no-remove "$@" >&2 ||
        give_up "could not install, or not without removing a package such as gcc-multilib: $*"
}

# An interactive shell's conda is a function, which a script sees only through these variables.
find_conda() {
    local name
    for name in micromamba mamba "${MAMBA_EXE-}" conda "${CONDA_EXE-}"; do
        command -v "$name" && return
    done
    return 1
}

# The mark is written last, so an interrupted installation is not mistaken for an environment.
in_environment() { [[ -e $environment/.complete ]]; }

enter_environment() {
    export PATH=$environment/bin:$PATH CC=$environment/bin/gcc CMAKE_PREFIX_PATH=$environment
    export PKG_CONFIG_PATH=$environment/lib/pkgconfig:$environment/share/pkgconfig
    hash -r
}

install_with_conda() {
    local conda action=create
    conda=$(find_conda) || give_up "$environment lacks $*, and there is no micromamba or conda"
    [[ $environment != *[[:space:]]* ]] ||
        give_up "conda's compilers do not work in a path with spaces: move $root"
    [[ -d $environment/conda-meta ]] && action=install
    say "installing conda-forge packages into $environment: $*"
    "$conda" "$action" --yes --quiet --prefix "$environment" --override-channels \
        --channel conda-forge "$@" >&2 || give_up "could not install: $*"
    # An earlier configuration names the system's compiler and libraries.
    in_environment || rm -rf "$root/build/CMakeCache.txt" "$root/build/CMakeFiles"
    touch "$environment/.complete"
    enter_environment
}

# provide GROUP... installs what those groups lack, or says what to install and exits.
# shellcheck disable=SC2046,SC2086 # lists of package names are split on purpose
provide() {
    local group missing required=()
    for group; do [[ $group =~ ^(opencl|mpi|pages)$ ]] || required+=("$group"); done
    if in_environment; then enter_environment; fi
    missing=$(packages missing debian "$@")
    [[ -n $missing ]] || return 0

    if in_environment; then
        install_with_conda $(packages all conda "$@")
    elif can_use_apt; then
        install_with_apt $missing
    elif [[ -z $(packages missing debian "${required[@]}") ]]; then
        say "not installed, so the tests that need them may skip: $missing"
    elif find_conda >/dev/null; then
        # Everything, since the system's libraries and conda's do not mix.
        install_with_conda $(packages all conda "$@")
    else
        say "some dependencies are missing. On Debian or Ubuntu, have an administrator run"
        printf '    apt-get update && apt-get install %s\n' "$missing" >&2
        give_up "or put micromamba or conda on PATH, or load your cluster's modules; then run this again"
    fi
    missing=$(packages missing debian "${required[@]}")
    [[ -z $missing ]] ||
        give_up "installed, but still not usable: $missing (check CC, PATH and PKG_CONFIG_PATH)"
}

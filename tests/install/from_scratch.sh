#!/usr/bin/env bash
# Installs and packages a clone of the last commit, deletes the clone, and uses what is left. Then
# takes that commit with FetchContent. It needs Debian's tools, gfortran and MPI.
set -euo pipefail
# shellcheck source=tests/install/checks.sh
source "$(dirname "$0")/checks.sh"

umask 022
export FC=${FC:-gfortran} MPIRUN=${MPIRUN:-mpiexec} LOCKSTEP_CACHE=$work/cache
# Through a bare copy, since a checkout in CI may be on no branch, or belong to another user.
commit=$(git -C "$here" rev-parse HEAD)
url=file://$work/lockstep.git
quietly git init --bare "$work/lockstep.git"
quietly git -C "$work/lockstep.git" config receive.shallowUpdate true
quietly git -C "$here" push "$url" HEAD:refs/heads/release
quietly git -C "$work/lockstep.git" symbolic-ref HEAD refs/heads/release

# These builds run beside the rest, most of which takes one core.
(
    log=$work/fetched.log
    fetched=("-DURL=$url" "-DTAG=$commit")
    outside_project fetched 'C;Fortran' "${fetched[@]}"
    # With a pkg-config that knows no library but xxHash.
    mkdir "$work/only_xxhash"
    cp "$(pkg-config --variable=pcfiledir libxxhash)/libxxhash.pc" "$work/only_xxhash"
    PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$work/only_xxhash \
        outside_project fetched_solver Fortran "${fetched[@]}" -DLOCKSTEP_SOLVER_ONLY=ON
) &
fetching=$!

clone=$work/clone
quietly git clone "$url" "$clone"
read -ra options <<<"${LOCKSTEP_CMAKE_OPTIONS-}"
(
    cd "$clone"
    export CCACHE_BASEDIR=$clone
    quietly cmake -S . -B build -DBUILD_TESTING=OFF -DLOCKSTEP_MPI=on -DLOCKSTEP_FORTRAN=on "${options[@]}"
    quietly cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
    quietly cmake --install build --prefix "$work/installed"
    quietly cpack --config build/CPackConfig.cmake -B "$work/packages"
)
rm -rf "$clone"

deb=$(echo "$work"/packages/*.deb)
mkdir "$work/tar"
tar -xzf "$work"/packages/*.tar.gz -C "$work/tar" --strip-components 1
dpkg-deb --extract "$deb" "$work/deb"

# Every library that a file of the package needs comes from a package that it depends on.
depends=" $(dpkg-deb --field "$deb" Depends | sed 's/ ([^)]*)//g; s/[,|]/ /g') "
for library in $(find "$work/deb/usr/bin" "$work/deb/usr/lib" -type f \( -name lockstep -o -name '*.so*' \) \
    -exec readelf -d {} + | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
    found=no
    for owner in $(dpkg-query --search "*/$library" | cut -d : -f 1); do
        [[ $depends == *" $owner "* ]] && found=yes
    done
    [[ $found == yes ]] || fail "the .deb depends on nothing that has $library"
done
echo "ok: Depends:$depends"

for prefix in "$work/installed" "$work/tar" "$work/deb/usr"; do
    echo "--- ${prefix#"$work"/}"
    check_files "$prefix"
    # All three hold the same program, so one takes every kernel, and two compile one.
    if [[ $prefix == */tar ]]; then LOCKSTEP_CC=none check_accept "$prefix"; else check_accept "$prefix" chapman; fi
    check_ranks "$prefix"
    check_pkg_config "$prefix"
done
outside_project found_c C "-DCMAKE_PREFIX_PATH=$work/installed"
outside_project found_fortran Fortran "-DCMAKE_PREFIX_PATH=$work/deb/usr"
for example in chemistry_host plugin_kernel plugin_port; do
    quietly cmake -S "$work/tar/share/doc/lockstep/examples/$example" -B "$work/$example" \
        "-DCMAKE_PREFIX_PATH=$work/tar"
    quietly cmake --build "$work/$example"
    (cd "$work/$example" && quietly ctest --output-on-failure --no-tests=error --exclude-regex 'inject|bench')
    echo "ok: the installed example $example"
done
wait "$fetching"

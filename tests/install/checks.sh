# shellcheck shell=bash
# What an installed Lockstep must do. Sourced by the scripts beside it. An empty FC leaves Fortran
# out, and an empty MPIRUN the ranks.
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cmake=${CMAKE:-cmake} ctest=${CTEST:-ctest}
work=$(mktemp -d)
trap 'wait; chmod -R u+w "$work"; rm -rf "$work"' EXIT
chmod 755 "$work"

fail() {
    echo "failed: $*" >&2
    exit 1
}
log=$work/log
quietly() { "$@" >"$log" 2>&1 || { cat "$log" && fail "$*"; }; }

# outside_project FOLDER LANGUAGES [CMAKE_OPTION...] builds outside/, and runs its tests.
outside_project() {
    local build=$work/$1
    quietly "$cmake" -S "$here/outside" -B "$build" "-DLANGUAGES=$2" "${@:3}"
    quietly "$cmake" --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
    (cd "$build" && quietly "$ctest" --output-on-failure --no-tests=error)
    ! grep -E 'Test +#' "$log" | grep -v ': outside\.' || fail "$1 has tests of Lockstep's"
    if [[ -e $build/lockstep/outside.differs ]]; then
        grep -q 'outside.no_gpu.*Skipped' "$log" || fail "a missing GPU was not a skip"
        grep -q '<failure' "$build/lockstep/outside.differs/junit.xml" || fail "no difference found"
    fi
    echo "ok: $1 ($2)"
}

# shellcheck disable=SC2046 # pkg-config prints several words
check_pkg_config() ( # PREFIX
    PKG_CONFIG_PATH=$(dirname "$(find "$1" -name lockstep.pc)")
    export PKG_CONFIG_PATH
    cd "$work" || exit
    for part in '' -solver; do
        rpath=-Wl,-rpath,$(pkg-config --variable=libdir lockstep)
        quietly "${CC:-cc}" -std=c99 -Wall -Wpedantic -Werror "$here/outside/model.c" "$rpath" \
            $(pkg-config --cflags --libs lockstep$part) -o c_model
        quietly ./c_model
        [[ -n ${FC-} ]] || continue
        quietly "$FC" "$here/outside/model.f90" "$rpath" \
            $(pkg-config --cflags --libs lockstep-fortran$part) -o fortran_model
        quietly ./fortran_model
    done
    echo "ok: pkg-config"
)

check_ranks() { # PREFIX
    [[ -n ${MPIRUN-} ]] || return 0
    # The settings are those of tests/support/ranks.c.
    (cd "$work" && quietly env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
        OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
        OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 \
        OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none \
        "$MPIRUN" -n 2 "$1/bin/lockstep" cases)
    # Ranks that had not found each other would both print.
    [[ $(grep -c 'The built-in cases' "$log") == 1 ]] || fail "the ranks did not join"
    echo "ok: MPI"
}

# check_accept PREFIX [CASE...] runs it in an empty folder, as a user who is not root and whose home
# is read-only.
check_accept() {
    local folder as_user=()
    folder=$(mktemp -d -p "$work")
    mkdir "$folder/empty" "$folder/tmp"
    mkdir -m 555 "$folder/home"
    if ((EUID == 0)); then
        chown -R 54321:54321 "$folder"
        as_user=(setpriv --reuid 54321 --regid 54321 --clear-groups)
    fi
    (cd "$folder/empty" && quietly "${as_user[@]}" env -i PATH="$1/bin:$PATH" HOME="$folder/home" \
        TMPDIR="$folder/tmp" OMP_WAIT_POLICY=passive ${LD_LIBRARY_PATH:+"LD_LIBRARY_PATH=$LD_LIBRARY_PATH"} \
        ${LOCKSTEP_CC:+"LOCKSTEP_CC=$LOCKSTEP_CC"} lockstep accept "${@:2}" --out out)
    [[ -s $folder/empty/out/report.html && -z $(ls -A "$folder/home") ]] || fail "accept's files"
    echo "ok: $(grep -m 1 ^PASS "$log")"
}

check_files() { # PREFIX
    local file
    for file in share/man/man1/lockstep.1 share/bash-completion/completions/lockstep \
        share/doc/lockstep/docs/library.md; do
        [[ -s $1/$file ]] || fail "$file is not installed"
    done
    diff <(ls "$here/../../include/lockstep") <(ls "$1/include/lockstep") || fail "headers"
    for file in "$1"/include/lockstep/*.h; do
        quietly "${CC:-cc}" -std=c11 -Wall -Wpedantic -Werror -fsyntax-only -I "$1/include" -x c "$file"
    done
}

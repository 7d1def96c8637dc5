# shellcheck shell=bash
# What ./run, ./test and .ci/run share. All that it prints goes to standard error, and it never reads standard input.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build_dir=$root/build/release

# install_packages GROUP: installs what is missing of that group in packages.txt.
install_packages() {
    local group name missing=() as_root=()
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu: if the build fails, install the likes of $root/scripts/packages.txt" >&2
        return
    fi
    local installed
    # One package can stand in for another, as some builds of nodejs do for npm.
    installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}, ${Provides},\n' | grep '^installed ')
    while read -r group name _; do
        if [[ $group == "$1" && $installed != *" $name,"* ]]; then missing+=("$name"); fi
    done <"$root/scripts/packages.txt"
    if ((${#missing[@]} == 0)); then return; fi

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build TARGET [CMAKE_OPTION...]: installs, configures and builds as far as is needed, silently if nothing is.
build() {
    local target=$1
    shift
    install_packages build
    if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
    mkdir -p "$build_dir"
    (
        flock 9  # Both ends of a pipeline may be ./run.
        if [[ ! -f $build_dir/build.ninja ]] || (($# > 0)); then
            cmake -S "$root" --preset release --log-level=WARNING "$@"
        fi
        cmake --build "$build_dir" --target "$target" |
            { grep --line-buffered -v -e 'Re-checking globbed' -e 'no work to do' || true; }
    ) 9>"$build_dir/.lock" </dev/null >&2
}

# shellcheck shell=bash
# What scripts/sanitize and scripts/fuzz share.

# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/setup.sh"

export ASAN_OPTIONS=detect_leaks=1:handle_abort=1
export LSAN_OPTIONS=print_suppressions=0:suppressions=\"$root/tests/sanitize/leaks.txt\"
export UBSAN_OPTIONS=print_stacktrace=1
export TSAN_OPTIONS=suppressions=\"$root/tests/sanitize/races.txt\"

# build_sanitized address|thread TARGET...: builds them in a folder of that name, which becomes `build_dir`.
build_sanitized() {
    install_packages build
    install_packages sanitize
    build_dir=$root/build/$1
    if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
    if [[ ! -f $build_dir/build.ninja ]]; then
        # Python is not instrumented, so it could not load the module. ThreadSanitizer cannot follow Mesa's threads.
        local viewer=ON
        if [[ $1 == thread ]]; then viewer=OFF; fi
        CC=clang CXX=clang++ cmake -S "$root" -B "$build_dir" -G Ninja --log-level=WARNING \
            -DDRUMLIN_SANITIZE="$1" -DDRUMLIN_BENCH=OFF -DDRUMLIN_PYTHON=OFF -DDRUMLIN_VIEWER=$viewer
    fi
    cmake --build "$build_dir" --target "${@:2}"
}

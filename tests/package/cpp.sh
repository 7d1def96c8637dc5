#!/usr/bin/env bash
# Installs the release build, and uses it from outside the checkout in each way that docs/embedding.md shows.
# The git URL gives the last commit, so commit first.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$(realpath "$0")")/../../scripts/setup.sh"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp -r "$root/tests/package/consumer" .
export CCACHE_BASEDIR=$scratch CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_GENERATOR=Ninja

heights=(export overworld --seed 7 --origin "0,0" --size 256 --format f32 -o -)
"$build_dir/drumlin" "${heights[@]}" >expected.f32 2>/dev/null

# same_bits COMMAND...
same_bits() { "$@" | cmp - expected.f32; }

# consume FOLDER HOW [CMAKE_OPTION...]
consume() {
    cmake -S consumer -B "$1" -DHOW="$2" "${@:3}" --log-level=WARNING --no-warn-unused-cli >/dev/null
    cmake --build "$1" >build.log || { cat build.log && false; }
}

# Without these, only the core can be configured.
core_alone=(-DCMAKE_DISABLE_FIND_PACKAGE_{PNG,SQLite3,CLI11,GTest,Python,Python3}"=ON")

echo "cmake --install, and then moved"
cmake --install "$build_dir" --prefix first >/dev/null
prefix=$scratch/hügel
mv first "$prefix"
same_bits "$prefix/bin/drumlin" "${heights[@]}"
"$prefix/bin/drumlin" render starter -o shot.png --pixels 64,64
if grep -rIl -e "$root" -e "$scratch" "$prefix"; then echo "These name a folder of the build." && false; fi

echo "each header by itself"
find "$prefix/include" -type f -print0 |
    xargs -0 -n 1 -P "$(nproc)" c++ -std=c++20 -fsyntax-only -Wall -Wextra -Werror -I "$prefix/include" \
        -x c++ /dev/null -include

echo "find_package"
consume package package -DCMAKE_PREFIX_PATH="$prefix"
same_bits package/print_heights
same_bits package/export_heights
consume core core -DCMAKE_PREFIX_PATH="$prefix" "${core_alone[@]}"
same_bits core/print_heights
consume c c -DCMAKE_PREFIX_PATH="$prefix" -DEXAMPLES="$prefix/share/doc/drumlin/examples"
c/stream_chunks

echo "cpack"
cpack --config "$build_dir/CPackConfig.cmake" -B deb >cpack.log || { cat cpack.log && false; }
apt-get install --simulate ./deb/drumlin_*.deb >/dev/null
dpkg-deb --extract deb/drumlin_*.deb unpacked
same_bits unpacked/usr/bin/drumlin "${heights[@]}"

echo "pkg-config, on the .deb's files"
PKG_CONFIG_PATH=$(dirname "$(find "$scratch/unpacked" -name drumlin.pc)")
export PKG_CONFIG_PATH
# link MODULE COMPILER ARGUMENT...
link() {
    local flags
    read -ra flags < <(pkg-config --cflags --libs "$1")
    "${@:2}" "${flags[@]}" -o linked
}
link drumlin-core c++ -std=c++20 consumer/print_heights.cpp
same_bits ./linked
link drumlin c++ -std=c++20 consumer/export_heights.cpp
same_bits ./linked
link drumlin-c cc -std=c99 unpacked/usr/share/doc/drumlin/examples/stream_chunks.c
LD_LIBRARY_PATH=$(pkg-config --variable=libdir drumlin-c) ./linked

echo "FetchContent and add_subdirectory, under a host's reckless flags"
consume game git -DURL="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)" "${core_alone[@]}" \
    -DCMAKE_CXX_FLAGS="-ffast-math -march=native"
same_bits game/print_heights
consume game subdirectory
same_bits game/print_heights
cmake --install game --prefix game_prefix >/dev/null
if [[ -e game_prefix ]]; then echo "A host's installation got Drumlin's files." && false; fi

echo "All agree with the command line."

#!/usr/bin/env bash
# test_layers.sh HALOLAB BUILD-FOLDER: each folder includes only those that it declares, which all
# come before it; a backward call does not link; and the grader names no problem.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh" "$1" halolab-layers
build=$2 cmake=$3

while read -r folder reachable; do
    while read -r included; do
        # A library's public headers lie in its folder's include/.
        [[ " $reachable " == *" ${included%/*} "* || $included == "$folder"/include/* ]] ||
            fail "$folder includes $included"
    done < <(grep -hoP '^#include "\K(common|grader|sim|support)/[^"]+' "$kit/$folder"/*.[ch])
done <"$build/layers/uses.txt"
(($(wc -l <"$build/layers/uses.txt") > 30)) || fail "few layers are listed"

for problem in "$kit"/common/problems/*/; do
    name=$(basename "$problem")
    ! grep -rniw "$name" "$kit/grader" --exclude-dir={tests,benchmark} ||
        fail "the grader names the problem $name"
done

mkdir low high
echo 'void high(void); void low(void) { high(); }' >low/low.c
echo 'void high(void) {}' >high/high.c
echo 'halolab_layer(low SOURCES low.c)' >low/CMakeLists.txt
echo 'halolab_layer(high USES low SOURCES high.c)' >high/CMakeLists.txt
mkdir -p solutions/tests # as in a checkout
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(Backward C)
include("$kit/cmake/Layers.cmake")
add_library(halolab-support INTERFACE)
add_subdirectory(low)
add_subdirectory(high)
END
cached() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}
expect 0 "$cmake" -S . -B out -G "$(cached CMAKE_GENERATOR)" \
    "-DCMAKE_MAKE_PROGRAM=$(cached CMAKE_MAKE_PROGRAM)" "-DCMAKE_C_COMPILER=$(cached CMAKE_C_COMPILER)"
! LC_ALL=C "$cmake" --build out >output 2>&1 || fail "a backward call links"
says "undefined reference to \`high'"

#!/usr/bin/env bash
# The solution builds with plain commands and no part of the kit, and says what is wrong with a bad
# file. The sample is what make_input.c writes.
# shellcheck source=grader/tests/harness.sh
source "$(dirname "$0")/../../../grader/tests/harness.sh" "$1" halolab-capstone
lab=$kit/labs/17-capstone

cc -O2 -Wall -Wextra -Werror "$lab/make_input.c" -lm -o make_input
./make_input 33 17 1000 50 1e-4 sample.bin
[[ $(od -A n -t f4 -j 24 -v sample.bin | xargs printf '%.3f ') == \
    "$(od -A n -t f4 -j 24 -v "$lab/sample.bin" | xargs printf '%.3f ')" ]] ||
    fail "the sample has other values"
cmp -n 24 sample.bin "$lab/sample.bin"
expect 1 ./make_input 2 17 1000 50 1e-4 thin.bin
says "at least 3"

cp "$kit"/solutions/17-capstone/{Makefile,*.cu,*.cpp,*.h} .
expect 0 "$halolab" env -- make ARCH=sm_80

# refuses WORDS RANKS ARGUMENT...
refuses() {
    expect 1 "$halolab" sim --machine nvlink4 --ranks "$2" -- ./poisson "${@:3}"
    says "$1"
}

head -c 1000 sample.bin >short.bin
./make_input 5 3 1 1 0 one_row.bin
refuses "usage: poisson INPUT OUTPUT" 1 sample.bin
refuses "missing.bin: No such file" 1 missing.bin result.bin
refuses "short.bin: its length does not fit" 1 short.bin result.bin
refuses "fewer interior rows than ranks" 2 one_row.bin result.bin
refuses "nowhere/result.bin: No such file" 1 one_row.bin nowhere/result.bin

#!/usr/bin/env bash
# Runs one conformance program on the simulator and compares what it prints with its recording.
#
# usage: compare.sh HALOLAB_BINARY PROGRAM.cu
#
# Lines of the program's own say how:
#   // nvcc: FLAGS       more arguments for nvcc
#   // ranks: N          it is an MPI program of N ranks, each with a GPU of its own here
#   // findings: none    it makes no mistake, so the simulator must find no error
set -euo pipefail

if (($# != 2)); then
    echo "usage: compare.sh HALOLAB_BINARY PROGRAM.cu" >&2
    exit 2
fi
halolab=$1
source=$2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
program=$work/$(basename "$source" .cu)

read -ra flags <<<"$(sed -n 's|^// nvcc: ||p' "$source")"
ranks=$(sed -n 's|^// ranks: ||p' "$source")
where=(--machine single)
if [[ $ranks ]]; then
    flags+=(-ccbin mpicxx -DOMPI_SKIP_MPICXX)
    where=(--machine nvlink4 --ranks "$ranks")
fi
worst_status=1
! grep -q '^// findings: none' "$source" || worst_status=0
# C++17's headers take a third longer to read, and only NVIDIA's C++ libraries need them.
standard=c++14
! grep -qE '#include <(cuda/|coop)' "$source" || standard=c++17
"$halolab" cc -std=$standard "${flags[@]}" "$source" -o "$program"

# The instructions have other code at each level of vector instructions. An empty name is the best.
levels=("")
[[ $source != */instructions/* ]] || levels+=(avx2 portable)

for level in "${levels[@]}"; do
    # Status 1 is usually no failure: the wrong uses are meant to provoke findings. But no
    # kernel races, or its output could not have been recorded.
    status=0
    HALOLAB_SIM_VECTORS=${level:-${HALOLAB_SIM_VECTORS:-}} "$halolab" sim "${where[@]}" -- \
        "$program" >"$work/output" 2>"$work/errors" || status=$?
    if ! diff -u --label GPU --label "simulator $level" "${source%.cu}.expected" "$work/output" ||
        ((status > worst_status)) ||
        grep -qE '\[(shared-race|kernel-race|divergent-barrier)]' "$work/errors"; then
        echo "halolab sim exited with status $status. Its standard error:"
        cat "$work/errors"
        exit 1
    fi
done

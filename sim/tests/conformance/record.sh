#!/usr/bin/env bash
# Records what the conformance programs print on a real GPU, as the values that the simulator is
# held to. Needs nvcc and a GPU; the committed recordings come from the one in recorded-on.txt.
#
# usage: record.sh [--out DIR] [NAME...]
#
# Rewrites NAME.expected beside each named program (by default all of them), or under DIR. A program
# that fails, or prints two different things in two runs, keeps its old recording.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
out=$here
sources=()

usage() {
    echo "record.sh: $1" >&2
    echo "usage: record.sh [--out DIR] [NAME...]" >&2
    exit 2
}

while (($#)); do
    if [[ $1 == --out ]]; then
        (($# >= 2)) || usage "--out needs a directory"
        out=$2
        shift
    else
        matches=("$here"/*/"$(basename -- "$1" .cu)".cu)
        [[ -f ${matches[0]} ]] || usage "there is no program called $1"
        sources+=("${matches[@]}")
    fi
    shift
done
((${#sources[@]})) || sources=("$here"/*/*.cu)

# The programs are written for a machine with one device.
export CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES:-0}
CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES%%,*}
export CUDA_DEVICE_ORDER=PCI_BUS_ID
unset CONFORMANCE_DUMP

command -v nvcc >/dev/null || usage "nvcc is not on the PATH"
gpu=$(nvidia-smi --id="$CUDA_VISIBLE_DEVICES" --query-gpu=name,driver_version \
    --format=csv,noheader 2>/dev/null) || usage "nvidia-smi finds no GPU"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

record() {
    local source=$1 name folder program flags run
    name=$(basename "$source" .cu)
    folder=$out/$(basename "$(dirname "$source")")
    program=$work/$name
    read -ra flags <<<"$(sed -n 's|^// nvcc: ||p' "$source")"
    [[ ${flags[*]} == *-arch=* ]] || flags+=(-arch=compute_75)
    nvcc -std=c++17 "${flags[@]}" "$source" -o "$program" || return 1
    for run in 1 2; do
        if ! timeout 60 "$program" >"$program.$run"; then
            echo "$name: failed after printing"$'\n'"$(tail -n 5 "$program.$run")" >&2
            return 1
        fi
    done
    if ! diff "$program.1" "$program.2" >&2; then
        echo "$name: two runs printed different things" >&2
        return 1
    fi
    mkdir -p "$folder" && cp "$program.1" "$folder/$name.expected" && echo "recorded $name"
}
export -f record
export out work

status=0
# shellcheck disable=SC2016 # $1 belongs to the shell that xargs starts.
printf '%s\0' "${sources[@]}" | xargs -0 -n 1 -P "$(nproc)" bash -c 'record "$1"' record || status=1

mkdir -p "$out"
cat >"$out/recorded-on.txt" <<END
GPU: ${gpu%, *}
driver: ${gpu##*, }
nvcc: $(nvcc --version | sed -n 's/.*release .*, V//p')
END
((status == 0))

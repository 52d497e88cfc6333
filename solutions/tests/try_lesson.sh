#!/usr/bin/env bash
# try_lesson.sh HALOLAB LAB-FOLDER MPICXX MPIRUN
#
# Runs each block of a lesson that follows a line `<!-- prints: WORDS -->`, in a copy of the lab's
# folder and with the simulator behind `nvcc`. What the block prints must hold those words.
set -euo pipefail
halolab=$1 lab=$2 mpicxx=${3:-} mpirun=${4:-}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/bin"
ln -s "$halolab" "$work/bin/nvcc"
[[ -z $mpicxx ]] || ln -s "$mpicxx" "$work/bin/mpicxx"
[[ -z $mpirun ]] || ln -s "$mpirun" "$work/bin/mpirun"
export PATH=$work/bin:$PATH
# What a cluster would not need: root, more ranks than cores, and no network.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader

awk -v folder="$work" '
    /^<!-- prints: .* -->$/ { name = folder "/block-" NR; print substr($0, 14, length($0) - 17) >(name ".words") }
    /^```$/ { name = "" }
    name && !/^```|^<!--/ { print >(name ".sh") }
' "$lab/README.md"

for block in "$work"/block-*.sh; do
    cp -r "$lab" "$work/lab"
    (cd "$work/lab" && bash -e "$block") >"$work/output" 2>&1 || true
    if ! grep -qFf "${block%.sh}.words" "$work/output"; then
        cat "$block" "$work/output"
        echo "try_lesson.sh: it does not print: $(<"${block%.sh}.words")" >&2
        exit 1
    fi
    rm -rf "$work/lab"
done

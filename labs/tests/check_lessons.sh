#!/usr/bin/env bash
# check_lessons.sh KIT
#
# Holds the lessons against their solutions and lab.yml. A lesson has all of its
# parts, a step for each TODO, an answer to each question, and the speed that full marks need. And it,
# or one before it, names everything of CUDA and the libraries that the learner must write.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C
cd "$1"
status=0 taught=

complain() {
    echo "$lesson: $1" >&2
    status=1
}

# numbered FILE HEADING: the numbers of that section's list.
numbered() {
    sed -n "/^## $2\$/,/^## /s/^\([0-9]*\)\. .*/\1/p" "$1"
}

library_names() {
    grep -ohE '\b(cuda[A-Z]|MPIX?_|nccl[A-Z]|nvshmemx?_|NVSHMEMX?_|omp_|make_|atomic[A-Z]|__[a-z]+_)\w+|\b(dim3|float4|gridDim)\b' | sort -u || true
}

# The code of a solution that its skeleton leaves out.
left_to_write() {
    sed -nE '/\/\/ (STEP [0-9]+:|SOLUTION ONLY)/,/\/\/ END/{s|//.*||; p}' "$@"
}

check_parts() {
    local part picture
    for part in '\*\*You will learn\*\*' '\*\*You need\*\*' '## The idea' '!\[' '## Steps' \
        '## What the grader asks' '## Experiment' '.*\*\*Predict\*\*' '.*\*\*measure\*\*' \
        '<!-- prints: ' '## Questions'; do
        grep -q "^$part" "$lesson" || complain "it lacks ${part//[\\.*]/}"
    done
    for picture in "$lab"/*.svg; do
        grep -qF "](${picture##*/})" "$lesson" || complain "it does not show ${picture##*/}"
    done
}

check_numbers() {
    local steps full
    steps=$(grep -ohsE '(STEP |TODO\(|// For step )[0-9]+' "$solution"/{*.cu,Makefile} | tr -dc '0-9\n' | sort -nu || true)
    [[ $(numbered "$lesson" Steps) == "$steps" ]] || complain "its steps are not the solution's"
    [[ $(numbered "$lesson" Questions) == "$(numbered "$solution/ANSWERS.md" Questions)" ]] ||
        complain "its questions are not those of ANSWERS.md"
    while read -r full; do
        sed -n '/^## What the grader asks$/,/^## /p' "$lesson" | grep -F "$full%" >/dev/null ||
            complain "it does not say that full marks need $full%"
    done < <(awk '$1 == "full:" { print $2 * 100 }' "$lab/lab.yml")
}

check_names() {
    local name
    taught+=$(library_names <"$lesson")$'\n'
    for name in $(left_to_write "$solution"/*.cu | library_names); do
        grep -qxF "$name" <<<"$taught" || complain "the solution uses $name, which no lesson so far names"
    done
}

for lab in labs/[0-9][0-9]-*; do
    lesson=$lab/README.md solution=solutions/${lab#labs/}
    check_parts
    check_numbers
    check_names
done
exit $status

#!/usr/bin/env bash
# Grades one answer, and holds the grade against what it must be.
#
#   try_answer.sh HALOLAB SOLUTION.cu right ANSWER.cu   full marks, with no warning; ANSWER.mk,
#                                                       if there is one, is its Makefile
#   try_answer.sh HALOLAB SOLUTION.cu skeleton          compiles cleanly, and stops at TODO 1
#   try_answer.sh HALOLAB SOLUTION.cu mistake X.patch   fails as the patch's header says
#
# A header has these lines. The last three are about the first thing to fix.
#   Exit: 2                the exit status, if it is not 1
#   Stage: result          the stage of the first check that does not pass
#   Says: some words       may be repeated
#   Line: some code        the line of the answer that holds this code is named
set -euo pipefail
halolab=$1 solution=$2 kind=$3 given=${4:-}
folder=$(dirname "$solution")
name=$(basename "$solution")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
answer=$work/$name
mkdir "$work/scratch"
[[ ! -f $folder/Makefile ]] || cp "$folder/Makefile" "$work"

fail() {
    cat "$work/output"
    echo "try_answer.sh: $*" >&2
    exit 1
}

# grade STATUS
grade() {
    local status=0
    TMPDIR=$work/scratch "$halolab" check "$(basename "$folder")" --from "$work" --seed 7 \
        >"$work/output" 2>&1 || status=$?
    ((status == $1)) || fail "exit status $status, not $1"
    # Whatever the check started has inherited a TMPDIR under this folder.
    if grep -alsF "TMPDIR=$work/scratch" /proc/[0-9]*/environ | grep .; then
        fail "a process is still running"
    fi
    [[ -z $(ls -A "$work/scratch") ]] || fail "scratch files were left"
}

first_thing() {
    sed -n '/^First thing to fix\|^Could not grade/,$p' "$work/output" | tr -s ' \n' '  '
}

says() {
    [[ $(first_thing) == *"$1"* ]] || fail "it does not say: $1"
}

names_line() {
    local number
    number=$(grep -nF -m 1 -- "$1" "$answer" | cut -d : -f 1) || fail "no line holds: $1"
    [[ $(first_thing) =~ ${name}[:\(]${number}[^0-9] ]] || fail "line $number is not named"
}

has_no_warning() {
    ! grep -qi 'warn' "$work/output" || fail "there is a warning"
}

header() {
    sed -n "/^--- /q; s/^$1: //p" "$given"
}

case $kind in
right)
    cp "$given" "$answer"
    [[ ! -f ${given%.cu}.mk ]] || cp "${given%.cu}.mk" "$work/Makefile"
    grade 0
    has_no_warning
    grep -qE '^Score: ([0-9]+)/\1$' "$work/output" || fail "not full marks"
    ;;
skeleton)
    "$folder/../skeleton.sh" print "$solution" >"$answer"
    [[ ! -f $folder/Makefile ]] || "$folder/../skeleton.sh" print "$folder/Makefile" >"$work/Makefile"
    grade 1
    has_no_warning
    names_line 'TODO(1,'
    ;;
mistake)
    cp "$solution" "$answer"
    (cd "$work" && GIT_DIR=none git apply "$given")
    status=$(header Exit)
    grade "${status:-1}"
    stage=$(grep -E -m 1 '^[a-z]+ +(FAILED|not measured)' "$work/output" | cut -d ' ' -f 1)
    [[ $stage == "$(header Stage)" ]] || fail "caught by $stage, not by $(header Stage)"
    [[ -n $(header Says) ]] || fail "the header has no Says line"
    while read -r words; do says "$words"; done < <(header Says)
    while read -r code; do names_line "$code"; done < <(header Line)
    ;;
*) exit 2 ;;
esac

#!/usr/bin/env bash
# Makes each lab's skeleton from its solution. docs/labs.md explains the markers.
#
#   skeleton.sh print SOLUTION.cu   the skeleton, on standard output
#   skeleton.sh write               update labs/, except files that someone has edited
#   skeleton.sh verify              no solution has changed since the last `write`
#   skeleton.sh verify-labs         the same, and labs/ is unedited
#
# A checksum beside each solution remembers what was written. So `verify` still passes for a learner
# who has been working in labs/, and `write` can tell a skeleton from someone's work.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")

print() {
    awk -v makefile="$([[ $1 != *Makefile ]] || echo 1)" '
        function refuse(why) {
            printf "%s:%d: %s\n", FILENAME, FNR, why >"/dev/stderr"
            failed = 1
            exit 1
        }
        function begin_block() {
            if (inside) refuse("the block before this one has no END")
            inside = 1
            indent = $0
            sub(/\/\/.*/, "", indent)
        }
        { sub(/\r$/, "") }
        # A Makefile has the same markers, and its TODO is a comment.
        makefile && /^# (STEP|INSTEAD|END)/ { sub(/^#/, "//") }
        makefile && instead { sub(/^# /, "// ") }
        /^ *\/\/ STEP/ {
            if ($0 !~ /^ *\/\/ STEP [0-9]+: [^"\\]+$/) refuse("expected // STEP NUMBER: TEXT")
            begin_block()
            printf makefile ? "%s# TODO %d: %s\n" : "%sTODO(%d, \"%s\");\n",
                indent, $3, substr($0, index($0, ": ") + 2)
            next
        }
        /^ *\/\/ SOLUTION ONLY$/ { begin_block(); next }
        /^ *\/\/ (INSTEAD|END)$/ {
            if (!inside) refuse($2 " is outside a block")
            inside = instead = $2 == "INSTEAD"
            next
        }
        instead { if (!sub(/^ *\/\/ /, indent)) refuse("only comments may follow INSTEAD") }
        instead || !inside
        END { if (inside && !failed) refuse("the last block has no END") }
    ' "$1"
}

checksum() {
    sha256sum | cut -d ' ' -f 1
}

# Runs `$1 SOLUTION SKELETON CHECKSUM-FILE` for every lab, and fails if any of them does.
for_each_lab() {
    local solution status=0
    cd "$root"
    for solution in solutions/[0-9]*/*.cu solutions/[0-9]*/Makefile; do
        local record=${solution%/*}/skeleton.sha256
        [[ $solution == *.cu ]] || record=$solution.sha256
        [[ -e $solution ]] || continue
        "$1" "$solution" "labs/${solution#solutions/}" "$record" || status=1
    done
    return "$status"
}

is_unedited() {
    [[ -f $1 && -f $2 && $(checksum <"$1") == "$(<"$2")" ]]
}

write() {
    local skeleton
    skeleton=$(print "$1") || return 1
    if [[ -e $2 ]] && ! is_unedited "$2" "$3" && [[ $(<"$2") != "$skeleton" ]]; then
        echo "$2 has been edited, and is left alone. Move it away to get a new skeleton." >&2
        return 1
    fi
    printf '%s\n' "$skeleton" >"$2"
    checksum <"$2" >"$3"
}

verify() {
    [[ -f $3 && $(print "$1" | checksum) == "$(<"$3")" ]] && return 0
    echo "$1 no longer gives the lab's skeleton. Run solutions/skeleton.sh write." >&2
    return 1
}

verify_labs() {
    verify "$@" || return 1
    is_unedited "$2" "$3" && return 0
    echo "$2 is not the skeleton that $1 gives." >&2
    return 1
}

case "${1:-}:$#" in
print:2) print "$2" ;;
write:1 | verify:1 | verify-labs:1) for_each_lab "${1/-/_}" ;;
*)
    echo "usage: skeleton.sh print SOLUTION.cu | write | verify | verify-labs" >&2
    exit 2
    ;;
esac

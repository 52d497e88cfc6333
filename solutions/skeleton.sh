#!/usr/bin/env bash
# Makes each lab's skeleton from its solution. docs/labs.md explains the markers.
#
#   skeleton.sh print SOLUTION.cu   the skeleton, on standard output
#   skeleton.sh write               update labs/, except files that someone has edited
#   skeleton.sh verify              no solution has changed since the last `write`
#   skeleton.sh verify-labs         the same, and labs/ is unedited
#
# The last three take a solution's folder and its lab's, to work on that lab alone.
#
# A checksum beside each solution remembers what was written. So `verify` still passes for a learner
# who has been working in labs/, and `write` can tell a skeleton from someone's work.
set -euo pipefail

print() {
    local makefile=
    [[ $1 != *Makefile ]] || makefile=1
    awk -v makefile="$makefile" '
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

# for_lab ACTION SOLUTION-FOLDER LAB-FOLDER: runs `ACTION SOLUTION SKELETON CHECKSUM-FILE` for each
# of its files, and fails if any of them does.
for_lab() {
    local solution status=0 sources=("$2"/*.cu)
    # Of several sources, only the one that lab.yml names has a skeleton.
    ((${#sources[@]} == 1)) ||
        sources=("$2/$(sed -En 's/^source: *["'\'']?([A-Za-z0-9_.]+).*/\1/p' "$3/lab.yml")")
    for solution in "${sources[@]}" "$2"/Makefile; do
        local record=$2/skeleton.sha256
        [[ $solution == *.cu ]] || record=$solution.sha256
        [[ -f $solution ]] || continue
        "$1" "$solution" "$3/${solution##*/}" "$record" || status=1
    done
    return "$status"
}

for_each_lab() {
    local folder status=0
    cd "$(dirname "$(readlink -f "$0")")/.."
    for folder in solutions/[0-9]*; do
        for_lab "$1" "$folder" "labs/${folder#solutions/}" || status=1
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
    printf '%s\n' "$skeleton" >"$2" || return 1
    is_unedited "$2" "$3" || checksum <"$2" >"$3"
}

verify() {
    [[ -f $3 && $(print "$1" | checksum) == "$(<"$3")" ]] && return 0
    echo "$1 no longer gives the lab's skeleton. Run halolab verify NN --write." >&2
    return 1
}

verify_labs() {
    verify "$@" || return 1
    is_unedited "$2" "$3" && return 0
    echo "$2 is not the skeleton that $1 gives. halolab reset NN restores it." >&2
    return 1
}

case "${1:-}:$#" in
print:2) print "$2" ;;
write:1 | verify:1 | verify-labs:1) for_each_lab "${1/-/_}" ;;
write:3 | verify:3 | verify-labs:3) for_lab "${1/-/_}" "$2" "$3" ;;
*)
    echo "usage: skeleton.sh print SOLUTION.cu | write | verify | verify-labs" >&2
    exit 2
    ;;
esac

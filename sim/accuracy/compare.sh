#!/usr/bin/env bash
# compare.sh MEASURED PREDICTED prints two outputs of figures.sh side by side, as Markdown. Cases
# whose names agree up to a colon are rivals: where their measured times differ by more than the
# tolerance, the predictions must be in the same order.
set -euo pipefail

if (($# != 2)); then
    echo "usage: compare.sh MEASURED PREDICTED" >&2
    exit 2
fi

awk -F '\t' -v tolerance=0.15 '
function shown(microseconds) {
    return sprintf(microseconds < 100 ? "%.1f" : "%.0f", microseconds)
}

function contest(i) {
    return group == "stencils" ? group : substr(names[i], 1, index(names[i], ":"))
}

function finish_group(    i, j, pairs, wrong) {
    printf "\n%d of %d are within %d%%.\n", within, count, 100 * tolerance
    for (i = 1; i <= count; i++)
        for (j = 1; j <= count; j++)
            if (contest(i) != "" && contest(i) == contest(j) && real[i] > real[j] * (1 + tolerance)) {
                pairs++
                if (predicted[i] <= predicted[j] && ++wrong)
                    printf "Out of order: %s is measured slower than %s.\n", names[i], names[j]
            }
    if (pairs)
        printf "%d of the %d pairs that differ by more are in order.\n", pairs - wrong, pairs
    print ""
    count = within = 0
}

NR == FNR { measured[$1, $2] = $3; next }
!(($1, $2) in measured) { next }
$1 != group {
    if (count)
        finish_group()
    group = $1
    printf "| %s | simulated, µs | measured, µs | error |\n| --- | --: | --: | --: |\n", group
}
{
    names[++count] = $2
    predicted[count] = $3
    real[count] = measured[$1, $2]
    error = $3 / real[count] - 1
    missed = error > tolerance || error < -tolerance
    within += !missed
    printf "| %s | %s | %s | " (missed ? "**%+.0f%%**" : "%+.0f%%") " |\n", $2, shown($3),
           shown(real[count]), 100 * error
}
END { if (count) finish_group() }
' "$1" "$2"

#!/usr/bin/env bash
# skeleton.sh, on a made-up lab in a copy of the folders.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{solutions,labs}/50-test
cp "$(dirname "$0")/../skeleton.sh" "$work/solutions/"
cd "$work"
solution=solutions/50-test/a.cu skeleton=labs/50-test/a.cu

expect() {
    local wanted=$1 status=0
    shift
    "$@" >output 2>&1 || status=$?
    ((status == wanted)) || { cat output && echo "status $status, not $wanted: $*" && exit 1; }
}

cat >$solution <<'END'
// SOLUTION ONLY
int secret;
// END
void f() {
    // STEP 1: Do it: now.
    right();
    // INSTEAD
    // if (x)
    //     wrong();
    // END
}
END
expect 1 solutions/skeleton.sh verify
expect 0 solutions/skeleton.sh write
diff - $skeleton <<'END'
void f() {
    TODO(1, "Do it: now.");
    if (x)
        wrong();
}
END
expect 0 solutions/skeleton.sh verify-labs

echo "my work" >$skeleton
expect 0 solutions/skeleton.sh verify
expect 1 solutions/skeleton.sh verify-labs
expect 1 solutions/skeleton.sh write
[[ $(<$skeleton) == "my work" ]]

echo "void g();" >>$solution
expect 1 solutions/skeleton.sh verify

for broken in '// STEP 1: Unclosed.' '// END' '// STEP one' $'// STEP 1: A.\n// INSTEAD\ncode\n// END'; do
    echo "$broken" >broken.cu
    expect 1 solutions/skeleton.sh print broken.cu
    grep -q '^broken.cu:[0-9]*: ' output
done

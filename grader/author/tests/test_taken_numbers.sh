#!/usr/bin/env bash
# A workspace had labs numbered 13 to 17 before the kit did. Those numbers go on meaning them.
# shellcheck source=grader/author/tests/common.sh
source "$(dirname "$0")/common.sh"
shopt -s nullglob

# As the first release made it.
old_workspace() {
    expect 0 "$halolab" init "$1"
    cd "$1"
    rm -r labs/1[3-7]-* solutions/1[3-7]-*
}

old_workspace course
# One name sorts before the kit's, and the others after it.
own=(13-ring 14-all-reduce 15-sort 16-scan 17-project)
for name in "${own[@]}"; do
    expect 0 "$halolab" new-lab "$name" --like 00
done
expect 0 "$halolab" new-problem heat
mv problems/{heat,poisson}
mv problems/poisson/{heat,poisson}.h
sed -i 's/heat\.h/poisson.h/' problems/poisson/*
printf 'format: 1\nlabs:\n  17: {build_points: 77, weight: 1}\n' >course.yml
cp solutions/17-project/project.cu labs/17-project
expect 0 "$halolab" check 17 --json before.json --seed 1
mkdir -p class/ada
cp solutions/17-project/project.cu class/ada
expect 0 "$halolab" grade class --lab 17 --out marks --no-sandbox
cp marks/gradebook.csv before.csv

expect 0 "$halolab" init .
says "The number 17 still means your own lab. Call the kit's by its name, 17-capstone."
for name in "${own[@]}"; do
    expect 0 "$halolab" submit "${name%%-*}"
    says "halolab-$name.zip"
done
expect 0 "$halolab" progress
grep -qE '^. 17 +Project .* passed' "$work/output" || fail "the progress of lab 17 is lost"
says "17-capstone"
expect 0 "$halolab" check 17 --json after.json --seed 1
cmp before.json after.json
grep -qF '"points": 77' after.json || fail "the course file no longer changes this lab"
expect 0 "$halolab" grade class --lab 17 --out marks --no-sandbox
says "1 graded before"
cmp before.csv marks/gradebook.csv
expect 0 "$halolab" term marks --out term
grep -qF "Project" term/index.html || fail "the term has another lab 17"
expect 0 "$halolab" verify 17 --only skeleton
says "passed"
expect 2 "$halolab" new-lab 17-another
says "there is a lab 17-project already"
expect 0 "$halolab" handout --labs 16-17 --out ../students
[[ $(cd ../students/labs && echo [0-9]*) == "16-scan 17-project" ]] || fail "the handout has other labs"

# The kit's lab goes by its whole name, and keeps to the kit's problem.
expect 1 "$halolab" check 17-capstone
says "hint 17-capstone"
says "labs/17-capstone/poisson.cu"
expect 2 "$halolab" grade class --lab 17-capstone --out marks --no-sandbox
says "17-capstone"

# A lab with the very name of the kit's gets none of the kit's files.
cd "$work"
old_workspace namesake
expect 0 "$halolab" new-lab 18-capstone --like 00
mv labs/{18,17}-capstone
mv solutions/{18,17}-capstone
files=$(ls labs/17-capstone)
expect 0 "$halolab" init .
says "17-capstone is your own lab"
[[ $(ls labs/17-capstone) == "$files" ]] || fail "init added to the instructor's lab"
expect 0 "$halolab" submit 17
says "capstone.cu"

#!/usr/bin/env bash
# An instructor's problem whose answers are whole programs of several files, as docs/problems.md has it.
# shellcheck source=grader/author/tests/common.sh
source "$(dirname "$0")/common.sh"
lab=labs/51-neighbours solution=solutions/51-neighbours

expect 0 "$halolab" init course
cd course
cp -r "$kit/solutions/examples/whole-program/." .
expect 0 "$halolab" verify 51 --write
[[ ! -e $lab/sums.cu ]] || fail "a further source of the solution is in labs/"
expect 0 "$halolab" new-lab 52-copy --like 51
cmp solutions/{51-neighbours,52-copy}/sums.cu

# The kit's headers are out of reach, as they would be on a cluster.
mkdir kit-user
echo '#include "lab.h"' >kit-user/neighbours.cu
sed 's|nvcc|nvcc -I../../common/include|' "$lab/Makefile" >kit-user/Makefile
expect 1 "$halolab" check 51 --from kit-user
says "lab.h: No such file"

cp "$solution"/{Makefile,*.cu,*.h} "$lab"
expect 0 "$halolab" submit 51 --out early.zip
says "the lab asks for notes.txt too"
echo "A block has 256 threads." >"$lab/notes.txt"
mkdir -p class/{packed,wrong}
expect 0 "$halolab" submit 51 --out class/packed/answer.zip
cp "$lab"/{Makefile,*.cu,*.h} class/wrong
sed -i 's/values\[i\] + /values[i] - /' class/wrong/sums.cu

expect 0 "$halolab" run 51 --keep kept
expect 0 kept/run
[[ $(wc -c <kept/input) == 4000 && $(wc -c <kept/results/output) == 3996 ]] ||
    fail "the kept program does not turn its input into an output"

expect 0 "$halolab" handout --labs 51 --out ../students
ls ../students/problems/neighbours/judge.c >/dev/null
[[ $(cd "../students/$lab" && echo *) == "Makefile README.md lab.yml neighbours.cu" ]] ||
    fail "the handout has a part of the instructor's answer"

expect 0 "$halolab" reset 51
cmp "$solution/sums.cu" .halolab/backups/51-neighbours/1/sums.cu
ls "$lab"/{notes.txt,sums.cu} >/dev/null

"$halolab" grade class --lab 51 --out marks >"$work/output" 2>&1 || {
    says sandbox
    expect 0 "$halolab" grade class --lab 51 --out marks --no-sandbox
}
grep -qE '^"?packed"?,[^,]*,[^,]*,"?100"?,' marks/gradebook.csv || fail "the packed answer lost points"
grep -qF "and should be" marks/feedback/wrong.html || fail "the wrong answer is not explained"
grep -qF "No notes.txt was handed in" marks/gradebook.csv || fail "the missing file is not noted"
cmp "$lab/notes.txt" marks/sources/packed/notes.txt
grep -qF "add<<<" marks/originals/solutions/solution/neighbours.cu ||
    fail "answers are compared with only a part of the solution"
[[ ! -e marks/leaderboard.html ]] || fail "this lab has no leaderboard"

sed -i 's/right_without_kernels/host_waits/' "$lab/lab.yml"
expect 2 "$halolab" check 51
says "a whole program is one phase"

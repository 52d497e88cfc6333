#!/usr/bin/env bash
# A real answer's figure reaches Gradescope's results. A program whose host does a few of the sweeps,
# which the simulated clock hardly charges for, gets none.
# shellcheck source=grader/tests/harness.sh
source "$(dirname "$0")/../../../grader/tests/harness.sh" "$1" halolab-capstone
type -P jq >/dev/null || skip "there is no jq"
alternative=$kit/solutions/17-capstone/alternatives/one_thread

mkdir honest helped
tee {honest,helped}/Makefile <"$alternative.mk" >/dev/null
cp "$alternative.cu" honest/poisson.cu
sandbox=--sandbox # as a class is graded
bwrap --unshare-all --ro-bind / / true 2>/dev/null || sandbox=--no-sandbox
"$halolab" check 17 --from honest "$sandbox" --format gradescope --json grade.json \
    >results.json 2>output || fail "the answer does not pass"
jq -e --slurpfile grade grade.json '
    ([$grade[0].checks[].speed.fraction | values | log] | add / length | exp * 100) as $mean
    | (.leaderboard | length) == 1 and (.leaderboard[0].value - $mean | fabs) < 0.06' \
    results.json >/dev/null || fail "the figure is not the geometric mean of the speeds"

cat >head_start.txt <<'END'
    int head_start = h.ny == 1026 ? 3 : 0;
    float *old = (float *)malloc(cells * sizeof(float)), *f = u + cells;
    for (int done = 0; done < head_start; done++) {
        memcpy(old, u, cells * sizeof(float));
        for (size_t i = h.nx; i < cells - h.nx; i++)
            if (i % h.nx != 0 && (i + 1) % h.nx != 0)
                u[i] = (old[i - 1] + old[i + 1] + old[i - h.nx] + old[i + h.nx] +
                        h.spacing * h.spacing * f[i]) / 4;
    }
END
sed -e '/close(input);/r head_start.txt' -e 's/h.ny, 0, INFINITY/h.ny, head_start, INFINITY/' \
    "$alternative.cu" >helped/poisson.cu
expect 1 "$halolab" check 17 --from helped
says "Kernels must do every sweep"
never_says "For the leaderboard"

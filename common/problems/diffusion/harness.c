// The harness for diffusion.h.
#include "common/harness/harness.h"

#include "common/harness/rates.h"
#include "common/harness/rounds.h"
#include "common/harness/team.h"
#include "inputs.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { TIMED_COPIES = 20 };

#pragma weak solver_residual

// A step must read and write every cell, so it cannot beat a copy of the grid by much.
static void measure_copy(size_t bytes) {
    void *from, *to;
    harness_after(NULL); // these waits are for the harness's own work
    CUDA_CHECK(cudaSetDevice(0));
    if (cudaMalloc(&from, bytes) != cudaSuccess || cudaMalloc(&to, bytes) != cudaSuccess)
        return;
    CUDA_CHECK(cudaMemset(from, 1, bytes));
    CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    double start = harness_phase("limit");
    for (int i = 0; i < TIMED_COPIES; i++)
        CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
    CUDA_CHECK(cudaDeviceSynchronize());
    harness_report("limit_seconds", harness_phase("harness") - start);
    harness_report("limit_units", TIMED_COPIES);
    CUDA_CHECK(cudaFree(from));
    CUDA_CHECK(cudaFree(to));
}

typedef struct {
    const Settings *settings;
    Solver *solver;
    bool leads, sampled;
    size_t cells;
    float *field; // NULL unless it leads
    float residual;
} Session;

static void advance(Session *session, int steps, Rounds *rounds) {
    round_start(rounds);
    solver_advance(session->solver, steps);
    team_wait(session->settings, "solver_advance");
    round_stop(rounds);
}

static void ask_residual(Session *session) {
    if (setting(session->settings, "residual") == 0 || !solver_residual)
        return;
    harness_phase("residual");
    session->residual = solver_residual(session->solver);
    harness_phase("harness");
}

// Ranks that disagreed on it would stop after different numbers of steps.
static void compare_residuals(const Session *session) {
    float others = session->residual;
    if (setting(session->settings, "residual") == 0 ||
        !team_pass_on(&session->residual, &others, sizeof others))
        return;
    bool all_agree = team_agree(others == session->residual);
    if (session->leads)
        harness_report("residuals_differ", !all_agree);
}

static void advance_untimed(Session *session, int steps) {
    Rounds untimed = rounds_create(false);
    advance(session, steps, &untimed);
    ask_residual(session);
}

static void fetch(Session *session) {
    for (size_t i = 0; session->field && !session->sampled && i < session->cells; i++)
        session->field[i] = UNFETCHED;
    harness_phase("fetch");
    solver_fetch(session->solver, session->field);
    harness_phase("harness");
    team_wait(session->settings, "solver_fetch");
}

// One step, and then the rest, which is what is timed.
static void take_steps(Session *session, int steps, Rounds *rounds) {
    int first_steps = steps > 0;
    advance_untimed(session, first_steps);
    fetch(session);
    do
        advance(session, steps - first_steps, rounds);
    while (setting(session->settings, "steady") != 0 &&
           team_agree(!session->leads || !rounds_are_enough(rounds)));
    ask_residual(session);
    fetch(session);
}

// Every call straight after every other that the header allows, with odd and even numbers of steps.
static void take_steps_piecemeal(Session *session, int steps) {
    static const int pieces[] = {1, 2, 0, 1, 3};
    int in_last_call = (int)setting(session->settings, "last_call");
    steps -= in_last_call;
    fetch(session);
    for (int call = 0; steps > 0; call++) {
        int piece = pieces[call % 5] < steps ? pieces[call % 5] : steps;
        advance_untimed(session, piece);
        steps -= piece;
        if (call % 5 == 3)
            fetch(session);
    }
    advance_untimed(session, in_last_call);
    fetch(session);
    fetch(session);
}

static float *allocate_field(const Session *session) {
    if (!session->leads)
        return NULL;
    return (session->sampled ? harness_untouched_floats : harness_floats)(session->cells);
}

int main(int count, char **arguments) {
    const Settings *settings = harness_start(count, arguments);
    Problem problem = diffusion_problem(settings);
    Session session = {settings, .leads = team_start(),
                       .sampled = setting(settings, "sampled") != 0, .cells = grid_cells(&problem),
                       .residual = NAN};
    int steps = (int)setting(settings, "steps"), ranks = (int)setting(settings, "ranks");
    bool steady = setting(settings, "steady") != 0, piecemeal = setting(settings, "piecemeal") != 0;
    float *initial = allocate_field(&session);
    session.field = allocate_field(&session);
    if (session.leads && !session.sampled)
        diffusion_initial_field(settings, initial);

    harness_phase("create");
    session.solver = solver_create(&problem, initial, ranks > 0 ? ranks : workers_in(settings));
    team_wait(settings, "solver_create");
    Rounds rounds = rounds_create(steady && session.leads);
    if (piecemeal)
        take_steps_piecemeal(&session, steps);
    else
        take_steps(&session, steps, &rounds);
    if (session.leads && !session.sampled)
        harness_output(session.field, session.cells);
    harness_phase("destroy");
    solver_destroy(session.solver);
    team_wait(settings, "solver_destroy");

    harness_phase("harness");
    compare_residuals(&session);
    if (setting(settings, "timed") != 0 && setting(settings, "threads") == 0 &&
        workers_in(settings) == 1 && !session.sampled)
        measure_copy(session.cells * sizeof(float));
    if (steady)
        report_rates(settings, plane_cells(&problem) * sizeof(float), session.leads);
    if (session.leads) {
        harness_report("residual", session.residual);
        if (!piecemeal && !session.sampled) {
            rounds_report(&rounds);
            harness_report("work_units", steps - (steps > 0));
        }
        if (session.sampled) {
            harness_report("sampled_bytes", (double)(session.cells * sizeof(float)));
            harness_report("input_address", (double)(uintptr_t)initial);
        }
        harness_report("output_address", (double)(uintptr_t)session.field);
        harness_report("finished", 1);
    }
    if (!session.sampled) {
        free(initial);
        free(session.field);
    }
    team_finish();
    return 0;
}

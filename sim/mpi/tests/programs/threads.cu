// threads LEVEL SCENARIO: threads call MPI, in a way that the level may or may not allow.
#include "ranks.h"

#include <omp.h>
#include <pthread.h>
#include <unistd.h>

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)

enum { TEAM = 3, NAP_MICROSECONDS = 50000 };

static void swap(int tag = 0) {
    int value = rank;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, right, tag, left, tag, WORLD, NULL); // @swap
    EXPECT(value == left);
}

static void in_master(void) {
#pragma omp parallel num_threads(TEAM)
    {
        int own;
        MPI_Comm_rank(WORLD, &own);
        MPI_Wtime();
#pragma omp master
        swap();
    }
}

static void in_single(void) {
#pragma omp parallel num_threads(TEAM)
    {
#pragma omp master
        swap();
#pragma omp barrier
#pragma omp single
        MPI_Barrier(WORLD); // @barrier
#pragma omp master
        swap();
    }
}

static void in_critical(void) {
    int sums[TEAM];
#pragma omp parallel num_threads(TEAM)
#pragma omp critical
    MPI_Allreduce(&rank, &sums[omp_get_thread_num()], 1, MPI_INT, MPI_SUM, WORLD); // @sum
}

// The calls are far apart in time. Thread 0's needs one that the other rank's thread 1 makes later.
static void far_apart(void) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        int in;
        MPI_Recv(&in, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE); // @receive
    } else {
        usleep(NAP_MICROSECONDS);
        MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD); // @send
    }
}

// A poll that finds nothing is a call too.
static void polls(void) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        swap();
    } else {
        usleep(NAP_MICROSECONDS);
        for (int i = 0, found; i < 20; i++)
            MPI_Iprobe(left, 1, WORLD, &found, MPI_STATUS_IGNORE); // @poll
    }
}

static void *swap_once(void *) {
    swap();
    return NULL;
}

static void in_pthread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, swap_once, NULL);
    pthread_join(thread, NULL);
    swap();
}

static void stuck(void) {
#pragma omp parallel num_threads(TEAM)
#pragma omp master
    MPI_Probe(left, 0, WORLD, MPI_STATUS_IGNORE); // @probe
}

// Thread 0 happens to run each of these three.
static void in_task(void) {
#pragma omp parallel num_threads(TEAM)
#pragma omp master
    {
#pragma omp task
        MPI_Barrier(WORLD); // @task
    }
}

static void in_section(void) {
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        MPI_Wtime();
#pragma omp section
        MPI_Barrier(WORLD); // @section
    }
}

static void in_chunk(void) {
#pragma omp parallel for schedule(dynamic) num_threads(TEAM)
    for (int i = 0; i < TEAM; i++)
        if (i == TEAM - 1)
            MPI_Barrier(WORLD); // @chunk
}

static void poll_once(void) {
    int found;
    MPI_Iprobe(left, 1, WORLD, &found, MPI_STATUS_IGNORE);
}

static void guarded(void) {
#pragma omp parallel num_threads(TEAM)
    {
        int thread = omp_get_thread_num();
#pragma omp for schedule(dynamic)
        for (int i = 0; i < TEAM; i++)
            if (thread == 0)
                poll_once();
#pragma omp task
        if (omp_get_thread_num() == 0)
            poll_once();
#pragma omp barrier
#pragma omp master
        {
#pragma omp task if (0)
            swap();
        }
    }
#pragma omp parallel sections num_threads(1)
    { swap(); }
}

static void guarded_by_id(void) {
    pthread_t main_thread = pthread_self();
#pragma omp parallel sections num_threads(TEAM)
    {
        if (pthread_equal(pthread_self(), main_thread))
            poll_once();
    }
}

static void two_tasks(void) {
#pragma omp parallel num_threads(TEAM)
#pragma omp single
    {
        MPI_Request request;
#pragma omp task shared(request)
        MPI_Isend(&rank, 1, MPI_INT, right, 0, WORLD, &request); // @first_task
        int in;
#pragma omp task
        MPI_Recv(&in, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE); // @second_task
#pragma omp taskwait
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

static void shared_results(void) {
    int found, own;
#pragma omp parallel num_threads(2)
    {
        MPI_Iprobe(left, 1, WORLD, &found, MPI_STATUS_IGNORE); // @found
        MPI_Comm_rank(WORLD, &own);                            // @own
    }
}

static void two_collectives(bool are_apart) {
    MPI_Comm comms[] = {WORLD, WORLD};
    if (are_apart)
        MPI_Comm_dup(WORLD, &comms[1]);
#pragma omp parallel num_threads(2)
    {
        usleep(omp_get_thread_num() * NAP_MICROSECONDS);
        MPI_Barrier(comms[omp_get_thread_num()]); // @both
    }
}

static void probe_and_receive(int tag) {
    int value;
    MPI_Probe(left, tag, WORLD, MPI_STATUS_IGNORE);
    MPI_Recv(&value, 1, MPI_INT, left, tag, WORLD, MPI_STATUS_IGNORE); // @probed
}

static void two_probes(int second_tag, bool locks) {
    MPI_Request sends[2];
    MPI_Isend(&rank, 1, MPI_INT, right, 0, WORLD, &sends[0]);
    MPI_Isend(&rank, 1, MPI_INT, right, second_tag, WORLD, &sends[1]);
#pragma omp parallel num_threads(2)
    if (locks) {
#pragma omp critical
        probe_and_receive(0);
    } else {
        probe_and_receive(omp_get_thread_num() * second_tag);
    }
    MPI_Waitall(2, sends, MPI_STATUSES_IGNORE);
}

static void *run(void *argument) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"master", in_master},
                     {"single", in_single},
                     {"critical", in_critical},
                     {"far_apart", far_apart},
                     {"polls", polls},
                     {"pthread", in_pthread},
                     {"stuck", stuck},
                     {"off_main", in_master},
                     {"task", in_task},
                     {"section", in_section},
                     {"chunk", in_chunk},
                     {"guarded", guarded},
                     {"guarded_by_id", guarded_by_id},
                     {"two_tasks", two_tasks},
                     {"shared_results", shared_results},
                     {"one_communicator", [] { two_collectives(false); }},
                     {"one_tag", [] { two_probes(0, false); }},
                     {"two_tags", [] { two_probes(1, false); }},
                     {"one_tag_locked", [] { two_probes(0, true); }},
                     {"two_communicators", [] { two_collectives(true); }}};
    static const char *const levels[] = {"single", "funneled", "serialized", "multiple"};
    char **arguments = (char **)argument;
    int asked = MPI_THREAD_SINGLE, provided = asked, told;
    while (asked < MPI_THREAD_MULTIPLE && strcmp(levels[asked], arguments[1]) != 0)
        asked++;
    if (asked == MPI_THREAD_SINGLE)
        MPI_Init(NULL, NULL); // @plain
    else
        MPI_Init_thread(NULL, NULL, asked, &provided); // @init
    MPI_Query_thread(&told);
    EXPECT(provided == asked && told == asked);
    MPI_Comm_rank(WORLD, &rank);
    left = right = 1 - rank;
    for (const auto &scenario : scenarios)
        if (strcmp(scenario.name, arguments[2]) == 0)
            scenario.run();
    finish();
    return NULL;
}

int main(int, char **arguments) {
    pthread_t thread;
    if (strcmp(arguments[2], "off_main") != 0)
        run(arguments);
    else if (pthread_create(&thread, NULL, run, arguments) == 0)
        pthread_join(thread, NULL);
}

// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

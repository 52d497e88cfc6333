// `halolab verify`: proves that a lab's skeleton fails and that its right answers pass.
#include "grader/cli/commands.h"

#include "grader/author/proof.h"
#include "grader/lab/answer.h"
#include "grader/lab/course.h"
#include "grader/process/job.h"
#include "grader/system/terminal.h"

enum { SHOWN_LINES = 40 };

// One proof, in a process of its own.
typedef struct {
    char *claim;
    Command command;
    bool of_right_answer, ended;
    Ending *failure; // NULL if it holds
} Claim;

typedef struct {
    const char *course_path;
    bool mistakes, write;
    LIST(Claim) claims;
    Arena strings;
} Verifier;

static void plan(Verifier *verifier, const Lab *lab) {
    Claim in_step = {.claim = copy_string("the skeleton is in step with the solution")};
    ADD_WORDS(&in_step.command.arguments, "bash", kit_path("solutions/skeleton.sh"),
              verifier->write ? "write" : "verify-labs", solution_required(lab->name),
              lab_folder(lab->name));
    PUSH(verifier->claims, in_step);
    Words names = proof_names(lab, verifier->mistakes);
    FOR_EACH (name, names) {
        Claim claim = {proof_claim(*name), .of_right_answer = proves_right_answer(*name)};
        ADD_WORDS(&claim.command.arguments, kit_program("halolab"), "verify", lab->name, "--only",
                  *name, verifier->course_path ? "--course" : NULL, verifier->course_path);
        PUSH(verifier->claims, claim);
    }
    words_free(&names);
}

static void print_verdict(bool holds, const char *claim) {
    print_coloured(stdout, holds ? GREEN : RED, holds ? "  passed" : "  FAILED");
    printf("  %s\n", claim);
}

static void print_claim(const Claim *claim) {
    print_verdict(!claim->failure, claim->claim);
    if (claim->failure) {
        Text output = {0};
        add_last_output(&output, claim->failure, SHOWN_LINES);
        printf("\n%s\n", text_string(&output));
        text_free(&output);
    }
    fflush(stdout);
}

// On every core, and printed in order.
static void try_claims(Verifier *verifier) {
    Claim *claims = verifier->claims.items;
    size_t count = verifier->claims.count, started = 0, printed = 0;
    Job *jobs = arena_allocate(&verifier->strings, count, sizeof(Job));
    for (size_t ended = 0; ended < count; ended++) {
        for (; started < count && started < ended + (size_t)processor_count(); started++)
            jobs[started] = job_start(&claims[started].command);
        Ending ending;
        Claim *claim = &claims[job_wait_any(jobs, count, &ending)];
        claim->ended = true;
        if (!ended_well(&ending))
            claim->failure = arena_copy(&verifier->strings, &ending, sizeof ending);
        for (; printed < count && claims[printed].ended; printed++)
            print_claim(&claims[printed]);
    }
}

static int status_of(const Claim *claim) {
    const Ending *failure = claim->failure;
    if (!failure)
        return STATUS_PASSED;
    return failure->how == ENDED_BY_EXIT && failure->code == STATUS_FAILED ? STATUS_FAILED
                                                                           : STATUS_TROUBLE;
}

static int verify_lab(Verifier *verifier, const Course *course, const char *name) {
    Lab lab = lab_opened(name);
    printf("Lab %s: %s\n", lab.number, lab.title);
    if (lab.may_use_mpi && !*kit_toolchain()->mpicxx) {
        printf("  It cannot be verified without Open MPI. See docs/install.md.\n");
        lab_free(&lab);
        return STATUS_TROUBLE;
    }
    plan(verifier, &lab);
    try_claims(verifier);
    int status = STATUS_PASSED;
    bool right_answers_pass = true;
    FOR_EACH (claim, verifier->claims) {
        status = status_of(claim) > status ? status_of(claim) : status;
        right_answers_pass &= !claim->of_right_answer || !claim->failure;
        free(claim->claim);
    }
    if (right_answers_pass)
        course_record_proof(course, name);
    LIST_FREE(verifier->claims);
    lab_free(&lab);
    return status;
}

static int verify_one(const char *lab, const char *course_path, const char *wanted, bool quick) {
    Answer answer = {.course = course_path};
    answer_open_lab(&answer, lab);
    Words names = proof_names(&answer.lab, true);
    bool known = false;
    Text list = {0};
    FOR_EACH (name, names) {
        known |= equal(*name, wanted);
        text_add(&list, "\n  %s", *name);
    }
    if (!known)
        give_up("lab %s has no proof '%s'. It has:%s", answer.lab.number, wanted, list.bytes);
    int status = prove(&answer.lab, wanted, quick);
    char *claim = proof_claim(wanted);
    if (status == STATUS_PASSED)
        print_verdict(true, claim);
    free(claim);
    text_free(&list);
    words_free(&names);
    answer_free(&answer);
    return status;
}

static int command_verify(int count, char **arguments) {
    static const struct option options[] = {{"all", no_argument, NULL, 'a'},
                                            {"course", required_argument, NULL, 'c'},
                                            {"mistakes", no_argument, NULL, 'm'},
                                            {"only", required_argument, NULL, 'o'},
                                            {"write", no_argument, NULL, 'w'},
                                            {"quick", no_argument, NULL, 'q'},
                                            {0}};
    Verifier verifier = {0};
    bool all = false, quick = false;
    const char *only = NULL;
    for (int option; (option = next_option(count, arguments, options, false)) != -1;) {
        if (option == 'c' || option == 'o')
            *(option == 'c' ? &verifier.course_path : &only) = optarg;
        else
            *(option == 'a'   ? &all
              : option == 'q' ? &quick
              : option == 'm' ? &verifier.mistakes
                              : &verifier.write) = true;
    }
    if (count - optind > (all ? 0 : 1))
        give_up("verify takes one lab, or --all");
    if (only && (all || verifier.write))
        give_up("--only makes one proof of one lab, so it goes with neither --all nor --write");
    if (only)
        return verify_one(arguments[optind], verifier.course_path, only, quick);
    if (quick)
        give_up("--quick needs --only");
    Words labs = all ? lab_names() : (Words){0};
    if (!all)
        ADD_WORDS(&labs, lab_required(arguments[optind]));
    if (verifier.write)
        workspace_require();
    kit_toolchain(); // without one, every proof would seem to fail
    Course *course = course_open_quietly(verifier.course_path);
    int worst = STATUS_PASSED;
    size_t passed = 0;
    FOR_EACH (lab, labs) {
        int status = verify_lab(&verifier, course, *lab);
        worst = status > worst ? status : worst;
        passed += status == STATUS_PASSED;
        printf("\n");
    }
    printf("Verified %zu of %s.\n", passed, counted(labs.count, "lab").text);
    course_free(course);
    words_free(&labs);
    arena_free(&verifier.strings);
    return worst;
}

const Subcommand verify_command = {
    "verify", command_verify,
    "NN|--all [--course FILE] [--mistakes] [--write] [--only PROOF [--quick]]",
    "Proves that a lab's skeleton fails, and that its solution passes.",
    "  --all          every lab\n"
    "  --course FILE  under this course's thresholds and machines; the default is course.yml\n"
    "  --mistakes     also prove that each of its known mistakes is caught\n"
    "  --write        make the skeleton from the solution again, unless it has been edited\n"
    "  --only PROOF   this alone: skeleton, solution, or a file such as mistakes/no-wait.patch\n"
    "  --quick        try a mistake only as far as it takes to catch it\n"
    "\nExit status: 0 proved, 1 a proof failed, 2 could not verify.\n"};

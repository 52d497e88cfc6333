#include "grader/mpirun.h"
#include "support/tests/scratch.h"

START_TEST(a_site_launcher_is_split_as_a_shell_would) {
    ck_assert(setenv("HALOLAB_MPI_LAUNCHER", "srun --ntasks={ranks} -J 'lab six'", 1) == 0);
    Command command = {0};
    ck_assert(has_site_launcher());
    add_site_launcher(&command, 6);
    ck_assert_uint_eq(command.arguments.count, 4);
    ck_assert_str_eq(command.arguments.items[1], "--ntasks=6");
    ck_assert_str_eq(command.arguments.items[3], "lab six");
    words_free(&command.arguments);
}
END_TEST

static const char *const refused[] = {"srun", "srun -n {ranks} | tee log", "srun -n {ranks} $(id)"};

START_TEST(anything_else_is_refused) {
    ck_assert(setenv("HALOLAB_MPI_LAUNCHER", refused[_i], 1) == 0);
    add_site_launcher(&(Command){0}, 2);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("all");
    tcase_add_test(tests, a_site_launcher_is_split_as_a_shell_would);
    tcase_add_loop_exit_test(tests, anything_else_is_refused, 2, 0, COUNT_OF(refused));
    return suite_of("mpirun", tests);
}

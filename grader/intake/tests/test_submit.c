// halolab submit, and that the intake reads what it packs.
#include "grader/intake/tests/downloads.h"

#include "grader/intake/manifest.h"
#include "grader/lab/lab_files.h"
#include "grader/process/job.h"
#include "grader/system/digest.h"
#include "grader/system/tree.h"

#include <unistd.h>

#define ZIP "halolab-05-openmp.zip"
#define SOURCE "thread_per_gpu.cu"
#define SUBMIT(status, ...) submit(status, (const char *const[]){__VA_ARGS__, NULL})

// Returns the output.
static const char *submit(int status, const char *const *arguments) {
    static Ending ending;
    Command command = {0};
    ADD_WORDS(&command.arguments, kit_program("halolab"), "submit", "--from", "my work");
    words_add_list(&command.arguments, arguments);
    ending = job_run(&command);
    ck_assert_msg(ending.how == ENDED_BY_EXIT && ending.code == status, "%.1000s", ending.head);
    return ending.head;
}

static void write_work(void) {
    make("my work",
         SAMPLES({SOURCE, "#include \"größe.h\" // TODO\r\n", 0}, {"Makefile", "all:", 0},
                 {"größe.h", "header", 0}, {"hello_device.cu", "no", 0}));
}

START_TEST(what_is_packed_is_read_back) {
    write_work();
    const char *output = SUBMIT(0, "5");
    ASSERT_HAS(output, "größe.h");
    ASSERT_HAS(output, "Hand in " ZIP ".\n");
    ck_assert(!strstr(output, "Warning") && !strstr(output, "hello"));
    const Submission *read = read_one(ZIP, "05");
    ck_assert_str_eq(content_of(read, SOURCE), "#include \"größe.h\" // TODO\n");
    ck_assert_str_eq(content_of(read, "Makefile"), "all:");
    ck_assert_str_eq(content_of(read, "größe.h"), "header");
    ck_assert_str_eq(notes_of(read), "");
    ASSERT_HAS(read_one(ZIP, "06")->problem, "packed for lab 05-openmp");
}
END_TEST

START_TEST(what_a_report_links_to_is_packed_or_named) {
    make("my work",
         SAMPLES(
             {"poisson.cu", "int main() {}", 0}, {"Makefile", "all:", 0}, {"job.sbatch", "srun", 0},
             {"plots/weak scaling.svg", "<svg/>", 0}, {"run.png", "picture", 0},
             {"old/poisson.cu", "old", 9},
             {"report.md",
              "![a](plots/weak%20scaling.svg \"Weak\") <img src=\"./run.png\"> [b](poisson.cu#L3) "
              "[c](https://example.org/c.png) ![d](gone.png) ![e](../e.png) [f](old/poisson.cu)",
              0}));
    const char *output = SUBMIT(0, "17");
    ASSERT_HAS(output, "  plots/weak scaling.svg");
    ASSERT_HAS(output, "  run.png");
    ASSERT_HAS(output, "gone.png, which is not packed: there is no such file");
    ASSERT_HAS(output, "../e.png, which is not packed");
    ASSERT_HAS(output, "old/poisson.cu, which is not packed");
    ck_assert(!strstr(output, "c.png") && !strstr(output, "to poisson.cu"));
    Text zip = tree_read("halolab-17-capstone.zip");
    ck_assert(memmem(zip.bytes, zip.length, "run.png", strlen("run.png")));
    text_free(&zip);
    const Submission *read = read_one("halolab-17-capstone.zip", "17");
    ck_assert_str_eq(content_of(read, "poisson.cu"), "int main() {}");
    ck_assert_str_eq(notes_of(read), "");
}
END_TEST

START_TEST(unfinished_work_is_packed_with_a_warning) {
    char *skeleton = kit_skeleton("05-openmp", "Makefile");
    make("my work",
         SAMPLES({SOURCE, "TODO(1, \"a\");\nTODO(2, \"b\");", 0}, {"Makefile", skeleton, 0}));
    const char *output = SUBMIT(0, "05");
    ASSERT_HAS(output, SOURCE " still has 2 TODOs");
    ASSERT_HAS(output, "Makefile is the skeleton");
    ck_assert_int_eq(access(ZIP, F_OK), 0);
    free(skeleton);
}
END_TEST

START_TEST(only_its_own_zip_is_replaced) {
    write_work();
    SUBMIT(0, "05");
    make("my work", SAMPLES({SOURCE, "second", 1}, {"p2p_halo.cu", "other lab", 1}));
    const char *output = SUBMIT(0, "05");
    ASSERT_HAS(output, "replaces the earlier one");
    ck_assert_str_eq(content_of(read_one(ZIP, "05"), SOURCE), "second");

    make("other.zip", SAMPLES({SOURCE, "precious", 0}));
    make("added.zip", SAMPLES({MANIFEST_NAME, "{\"format\": 1, \"lab\": \"07-p2p-halo\"}", 0},
                              {"report.pdf", "precious", 0}));
    static const char *const others[] = {ZIP, "other.zip", "added.zip", "my work/p2p_halo.cu"};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        Digest before = digest_of_path(others[i]);
        output = SUBMIT(2, "07", "--out", others[i]);
        ASSERT_HAS(output, "left alone");
        ck_assert_str_eq(digest_of_path(others[i]).hex, before.hex);
    }
}
END_TEST

START_TEST(mistakes_are_named_and_leave_no_zip) {
    write_work();
    ck_assert(strstr(SUBMIT(2, "05", "--out", "work"), "ends in .zip"));
    ck_assert(strstr(SUBMIT(2, "05", "--out", "nowhere/work.zip"), "cannot write"));
    remove("my work/Makefile");
    ck_assert(strstr(SUBMIT(2, "05"), "my work/Makefile") && access(ZIP, F_OK) != 0);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, what_is_packed_is_read_back);
    tcase_add_test(tests, what_a_report_links_to_is_packed_or_named);
    tcase_add_test(tests, unfinished_work_is_packed_with_a_warning);
    tcase_add_test(tests, only_its_own_zip_is_replaced);
    tcase_add_test(tests, mistakes_are_named_and_leave_no_zip);
    return suite_of("submit", tests);
}

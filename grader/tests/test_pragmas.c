// The warning `openmp-ignored`, from `halolab cc` and then from `halolab sim`.
#include "sim/tests/run.h"

#define MAIN(body)                                                                                 \
    "#include <cuda_runtime_api.h>\nint main(void) {\n" body                                       \
    "\nfor (int i = 0; i < 2; i++) cudaFree(0);\n}\n"
#define PARALLEL MAIN("#pragma omp parallel for // @pragma")
#define FOUND " warning openmp-ignored @pragma"

static const struct {
    const char *file, *source, *options;
    bool ignored;
} builds[] = {
    {"a.cu", PARALLEL, "-lgomp -Werror all-warnings -Xcompiler -Werror", true},
    {"a.c", PARALLEL, "-Xcompiler -pipe,-fopenmp-simd -Xlinker --gc-sections,-s", true},
    {"a.c", PARALLEL, "-Xcompiler -fopenmp,-fno-openmp", true},
    {"a b.cpp", "#define ALL _Pragma(\"omp parallel for\")\n" MAIN("ALL // @pragma"), "", true},
    {"a.cpp", "auto s = R\"x(\n#pragma omp for\n)\")x\";\n" PARALLEL, "", true},
    {"a.c", MAIN("#pragma omp simd // @pragma"), "", true},
    {"a.c", MAIN("#pragma omp simd"), "-Xcompiler -fopenmp-simd", false},
    {"a.c", PARALLEL, "--options-file options", false},
    {"a.c",
     MAIN("/*\n#pragma omp for\n*/\n#if 0\n#pragma omp for\n#endif\n#pragma ompss task\n"
          "#ifdef _OPENMP\n#pragma omp parallel for\n#endif"),
     "", false},
    {"a.c", "#include <library.h>\n" MAIN(""), "-isystem .", false},
};

START_TEST(only_ignored_pragmas_are_reported) {
    const char *file = builds[_i].file;
    write_file(file, builds[_i].source, strlen(builds[_i].source));
    Run result = run("echo -Xcompiler -fopenmp >options; "
                     "printf 'void f(void) {\\n#pragma omp barrier\\n}\\n' >library.h; "
                     "halolab cc %s '%s'",
                     builds[_i].options, file);
    const char *errors = text_string(&result.errors), *said = strstr(errors, "[openmp-ignored]");
    ck_assert_msg(result.status == 0 && (builds[_i].ignored ? said != NULL : !*errors), "%.1000s",
                  errors);
    ck_assert(!said || !strstr(said + 1, "[openmp-ignored]"));
    ck_assert_int_eq(run("halolab sim --json report.json -- ./a.out").status, 0);
    ck_assert_str_eq(reported_findings(file, NULL), builds[_i].ignored ? FOUND : "");
}
END_TEST

START_TEST(the_warning_survives_separate_linking) {
    write_file("a.cu", PARALLEL, strlen(PARALLEL));
    Run result = run("halolab cc -dc -MD a.cu && mkdir elsewhere && "
                     "(cd elsewhere && halolab cc -Xcompiler -fopenmp ../a.o -o ../a.out) && "
                     "halolab sim --json report.json -- ./a.out && head -n 1 a.d");
    ck_assert_msg(result.status == 0, "%.1000s", text_string(&result.errors));
    ck_assert(starts_with(text_string(&result.errors), "a.cu:3: warning: "));
    ck_assert(starts_with(text_string(&result.output), "a.o : a.cu"));
    ck_assert_str_eq(reported_findings("/a.cu", NULL), FOUND);
}
END_TEST

START_TEST(what_makes_no_object_is_left_alone) {
    write_file("a.cu", PARALLEL, strlen(PARALLEL));
    Run result = run("halolab cc -E a.cu | grep -c 'pragma omp' && halolab cc -M a.cu >a.d && "
                     "grep -c a.cu a.d && halolab cc -ptx a.cu && grep -c '^.target' a.ptx");
    ck_assert_str_eq(text_string(&result.errors), "");
    ck_assert_str_eq(text_string(&result.output), "1\n1\n1\n");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_loop_test(tests, only_ignored_pragmas_are_reported, 0, COUNT_OF(builds));
    tcase_add_test(tests, the_warning_survives_separate_linking);
    tcase_add_test(tests, what_makes_no_object_is_left_alone);
    return suite_of("pragmas", tests);
}

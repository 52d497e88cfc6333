// People's own programs: their builds, their libraries, and their patience.
#include "sim/tests/run.h"

#include "paths.h"

#define IN_A_COPY "export XDG_CACHE_HOME=$PWD/cache; cp -n \"$sources\"/projects/* .; "

static Run expect(Run result, int status, const char *words) {
    ck_assert_msg(result.status == status && strstr(text_string(&result.errors), words),
                  "status %d, not %d with '%s':\n%.500s\n%.1500s", result.status, status, words,
                  text_string(&result.output), text_string(&result.errors));
    return result;
}

// The race shows that the host's code is watched, and its absence that OpenMP is followed.
static void check_counter(const char *program) {
    Run result = expect(run("halolab sim -- %s", program), 0, "0 errors, 0 warnings");
    ck_assert_str_eq(text_string(&result.output), "42");
    expect(run("halolab sim -- %s race", program), 1, "main.cpp:18  host code reads it");
    expect(run("halolab sim --machine dgx1 -- %s", program), 1, "built for ");
}

START_TEST(a_makefile_that_links_with_the_hosts_compiler) {
    expect(run(IN_A_COPY "halolab env -- make"), 0, "");
    check_counter("./counter");
    expect(run(IN_A_COPY "halolab env -- make --question"), 0, "");
    // As a lab's answer, it runs wherever it is put.
    expect(run("HALOLAB_SIM_ANY_ARCHITECTURE=1 halolab sim --machine dgx1 -- ./counter"), 0, "");
}
END_TEST

START_TEST(a_makefile_that_names_the_real_nvcc) {
    expect(run(IN_A_COPY "halolab env -- make 'NVCC=" NVCC " -ccbin g++'"), 0, "");
    Run result = expect(run("halolab sim -- ./counter"), 0, "0 errors, 0 warnings");
    ck_assert_str_eq(text_string(&result.output), "42");
}
END_TEST

START_TEST(a_cmake_project) {
    expect(run(IN_A_COPY "halolab env -- '" CMAKE "' -B b && halolab env -- '" CMAKE "' --build b"),
           0, "");
    check_counter("b/counter");
}
END_TEST

START_TEST(env_passes_on_the_status) {
    expect(run(IN_A_COPY "halolab env -- sh -c 'exit 7'"), 7, "");
    expect(run(IN_A_COPY "halolab env"), 2, "needs a command");
    expect(run(IN_A_COPY "halolab env -- ./missing"), 2, "cannot run ./missing");
}
END_TEST

static const struct {
    const char *options, *targets, *code;
} architectures[] = {
    {"-arch=sm_80", "from_80_sm_80_compute_80_", "800"},
    {"-arch compute_80 -code sm_80,sm_86", "from_80_sm_80_sm_86_", "800"},
    {"-gencode arch=compute_75,code=sm_75 -gencode=arch=compute_90,code=[sm_90,compute_90]",
     "from_75_sm_75_from_90__sm_90_compute_90__", "750,900"},
    {"-gencode code=sm_75,arch=compute_75 -gencode=arch=compute_90,code=[sm_90,compute_90]",
     "from_75_sm_75_from_90__sm_90_compute_90__", "750,900"},
    {"-arch=native", NULL, "750,800,900"},
    {"-arch=all-major", NULL, "750,800,900"},
    {"", NULL, "750"},
};

START_TEST(the_architectures_that_were_asked_for_are_kept) {
    Run result =
        run("halolab cc --dryrun -c \"$sources/increment.cu\" %s", architectures[_i].options);
    const char *targets = architectures[_i].targets;
    expect(result, 0, targets ? phrase("built_for_%sonly", targets).text : "");
    expect(result, 0, phrase("__CUDA_ARCH_LIST__=%s ", architectures[_i].code).text);
    ck_assert(targets || !strstr(text_string(&result.errors), "built_for"));
}
END_TEST

// What an H100 ran, with CUDA 13.0.
static const char *const versions[][2] = {
    {"-arch=sm_90a", "900a"},
    {"-gencode arch=compute_90,code=sm_90 -gencode arch=compute_90a,code=sm_90a", "900a"},
    {"-gencode arch=compute_75,code=compute_75 -gencode arch=compute_86,code=sm_86", "750"},
    {"-gencode arch=compute_75,code=compute_75 -gencode arch=compute_86,code=compute_86", "860"},
    {"-gencode arch=compute_75,code=sm_90 -gencode arch=compute_89,code=compute_89", "750"},
    {"-gencode arch=compute_80,code=compute_80 -gencode arch=compute_100,code=compute_100", "800"},
    {"-rdc=true -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90", "900"},
};

START_TEST(a_gpu_runs_the_version_that_the_driver_would_load) {
    expect(run("halolab cc \"$sources/code_version.cu\" -o version %s", versions[_i][0]), 0, "");
    Run result = expect(run("halolab sim --machine single -- ./version"), 0, "0 errors");
    ck_assert_str_eq(text_string(&result.output), versions[_i][1]);
}
END_TEST

static const char *const builds_for_an_h100[] = {
    "echo -gencode arch=compute_90,code=sm_90 >more; halolab cc --options-file more -arch=sm_80",
    "NVCC_APPEND_FLAGS='-gencode arch=compute_90,code=sm_90' halolab cc -arch=compute_80 "
    "-code=sm_80",
    "halolab cc -arch=sm_90 -rdc=true -dlto",
};

START_TEST(other_ways_to_name_an_architecture) {
    expect(run("%s \"$sources/code_version.cu\" -o version", builds_for_an_h100[_i]), 0, "");
    Run result = expect(run("halolab sim --machine single -- ./version"), 0, "0 errors");
    ck_assert_str_eq(text_string(&result.output), "900");
}
END_TEST

START_TEST(native_suits_each_machine_as_far_as_it_compiles) {
    expect(run("halolab cc -arch=native -DOLDEST=800 \"$sources/code_version.cu\" -o version"), 0,
           "");
    Run result = expect(run("for machine in single pcie4; do "
                            "halolab sim --machine $machine -- ./version || exit; done"),
                        0, "0 errors");
    ck_assert_str_eq(text_string(&result.output), "900800");
}
END_TEST

START_TEST(a_makefile_may_also_write_out_device_code) {
    expect(run("for kind in cubin ptx; do halolab cc -arch=sm_90a -$kind "
               "\"$sources/code_version.cu\" && test -s code_version.$kind || exit; done"),
           0, "");
}
END_TEST

START_TEST(a_library_takes_the_place_of_another) {
    expect(run("for n in 1 2; do halolab cc -DNUMBER=$n -shared -Xcompiler -fPIC "
               "\"$sources/plugins.cu\" -o $n.so || exit; done; "
               "halolab cc \"$sources/plugins.cu\" -ldl -o plugins"),
           0, "");
    Run result = expect(run("halolab sim -- ./plugins ./1.so ./2.so ./1.so"), 0, "0 errors");
    ck_assert_str_eq(text_string(&result.output), "111 222 111 ");
}
END_TEST

START_TEST(a_variable_may_have_a_system_calls_name) {
    expect(
        run("echo 'int poll, shutdown;' >a.c && "
            "echo 'extern int poll, shutdown; int main(void) { return poll + shutdown; }' >b.c && "
            "halolab cc a.c b.c -o names && halolab sim -- ./names"),
        0, "0 errors");
}
END_TEST

START_TEST(the_assemblers_options_count_for_registers) {
    expect(run("halolab cc -maxrregcount=64 \"$sources/admission.cu\" -o few && "
               "halolab sim -- ./few too_many_registers_for_the_block"),
           0, "0 errors");
}
END_TEST

START_TEST(nvidias_libraries) {
    bool curand =
        run(IN_A_COPY "halolab env -- sh -c 'test -e $CUDA_HOME/include/curand.h'").status == 0;
    expect(run("halolab cc \"$sources/libraries.cu\" -o libraries -lcuda %s",
               curand ? "-DWITH_CURAND -lcurand" : ""),
           0, "");
    expect(run("halolab sim --json report.json -- ./libraries driver"), 2,
           "does not support the driver API (cuInit)");
    ck_assert_str_eq(reported_findings("/libraries.cu", NULL), " error unsupported @driver");
    if (curand)
        expect(run("halolab sim -- ./libraries generators"), 0, "0 errors, 0 warnings");
}
END_TEST

#define HIDDEN_RACE "-- \"$built/tasks\" a_lock_for_a_barrier"

START_TEST(a_second_run_needs_the_same_input) {
    expect(run("halolab sim --once " HIDDEN_RACE), 0, "0 errors");
    expect(run("echo 5 | READS=1 halolab sim " HIDDEN_RACE), 0, "only this order was checked");
    expect(run("echo 5 >input; READS=1 halolab sim " HIDDEN_RACE " <input"), 1, "second run's");
}
END_TEST

#define INTERRUPTED                                                                                \
    "env --default-signal=INT bash -c 'GRADER=$$ exec \"$@\"' - \"$0\" sim -- \"$built/tasks\" "

START_TEST(ctrl_c_reports_what_was_found) {
    expect(run(INTERRUPTED "two_tasks"), 1, "was interrupted");
    expect(run(INTERRUPTED "dependences"), 2, "checked only in part");
}
END_TEST

START_TEST(a_temporary_is_no_variable) {
    expect(run("halolab cc -O2 -ccbin mpicxx \"$sources/temporaries.cu\" -o temporaries"), 0, "");
    expect(run("halolab sim --ranks 2 -- ./temporaries"), 0, "0 errors");
}
END_TEST

START_TEST(a_small_functions_return_is_seen) {
    static const char *const cases[][2] = {{"array", " error use-after-free @array @array"},
                                           {"value", " error use-after-free @value @value"},
                                           {"argument", " error use-after-free @argument @wait"},
                                           {"block", " error use-after-free @block @wait"},
                                           {"none", ""}};
    expect(run("halolab cc -O3 -ccbin mpicxx \"$sources/small_functions.cu\" -o small"), 0, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(run("halolab sim --ranks 1 --json report.json -- ./small %s", cases[i][0]),
               *cases[i][1] != 0, "0 warnings");
        ck_assert_str_eq(reported_findings("/small_functions.cu", NULL), cases[i][1]);
    }
}
END_TEST

START_TEST(ranks_on_one_gpu) {
    expect(run("halolab sim --ranks 2 -- \"$built/sharing_ranks\" 40"), 0, "[crowded-gpu]");
    expect(run("halolab sim --ranks 2 -- \"$built/sharing_ranks\" 60"), 1, "[gpu-overfilled]");
    expect(run("halolab sim --ranks 2 -- \"$built/sharing_ranks\" 60 apart"), 0, "0 warnings");
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, a_makefile_that_links_with_the_hosts_compiler);
    tcase_add_test(tests, a_makefile_that_names_the_real_nvcc);
    tcase_add_test(tests, a_cmake_project);
    tcase_add_test(tests, env_passes_on_the_status);
    tcase_add_loop_test(tests, the_architectures_that_were_asked_for_are_kept, 0,
                        COUNT_OF(architectures));
    tcase_add_loop_test(tests, a_gpu_runs_the_version_that_the_driver_would_load, 0,
                        COUNT_OF(versions));
    tcase_add_loop_test(tests, other_ways_to_name_an_architecture, 0, COUNT_OF(builds_for_an_h100));
    tcase_add_test(tests, native_suits_each_machine_as_far_as_it_compiles);
    tcase_add_test(tests, a_makefile_may_also_write_out_device_code);
    tcase_add_test(tests, a_library_takes_the_place_of_another);
    tcase_add_test(tests, a_variable_may_have_a_system_calls_name);
    tcase_add_test(tests, the_assemblers_options_count_for_registers);
    tcase_add_test(tests, nvidias_libraries);
    tcase_add_test(tests, a_second_run_needs_the_same_input);
    tcase_add_test(tests, ctrl_c_reports_what_was_found);
    if (*MPICXX) {
        tcase_add_test(tests, a_temporary_is_no_variable);
        tcase_add_test(tests, a_small_functions_return_is_seen);
        tcase_add_test(tests, ranks_on_one_gpu);
    }
    return suite_of("projects", tests);
}

// Reading what a program imports, from this test's own program and from damaged copies of it.
#include "common/settings/random.h"
#include "grader/run/imports.h"
#include "support/tests/scratch.h"
#include "support/text.h"

#include <elf.h>
#include <unistd.h>

#define OWN_PROGRAM "/proc/self/exe"

__attribute__((weak)) void only_if_present(void);

static const char *sought;

static bool is_sought(const char *symbol) {
    return equal(symbol, sought);
}

static bool imports(const char *program, const char *symbol) {
    sought = symbol;
    return imports_any(program, is_sought);
}

START_TEST(only_what_it_needs_counts) {
    ck_assert(getppid() > 0 && imports(OWN_PROGRAM, "getppid"));
    ck_assert(!only_if_present && !imports(OWN_PROGRAM, "only_if_present"));
    ck_assert(!imports(OWN_PROGRAM, "MPI_Init"));
    ck_assert(!imports("missing", "getppid"));
}
END_TEST

START_TEST(a_damaged_program_imports_nothing_new) {
    Text program = {0};
    ck_assert(text_read_file(&program, OWN_PROGRAM, 1 << 28));
    Elf64_Ehdr header;
    memcpy(&header, program.bytes, sizeof header);
    Random random = random_for((uint64_t)_i, 0);
    for (int i = 0; i < 40; i++)
        program.bytes[header.e_shoff + random_bits(&random) % (8 * sizeof(Elf64_Shdr))] =
            (char)random_bits(&random);
    write_file("damaged", program.bytes, _i == 0 ? sizeof header / 2 : program.length);
    ck_assert(!imports("damaged", "MPI_Init"));
    text_free(&program);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = scratch_case();
    tcase_add_test(tests, only_what_it_needs_counts);
    tcase_add_loop_test(tests, a_damaged_program_imports_nothing_new, 0, 8);
    return suite_of("imports", tests);
}

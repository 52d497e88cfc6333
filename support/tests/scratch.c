#include "support/tests/scratch.h"

#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// Only a hang should reach this, however busy the computer is.
enum { MOST_SECONDS = 300 };

static char root[PATH_MAX];

static void create_root(void) {
    const char *temporary = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/halolab-test-XXXXXX", temporary ? temporary : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_root(void) {
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void enter_new_folder(void) {
    char name[] = "XXXXXX";
    ck_assert(chdir(root) == 0 && mkdtemp(name) && chdir(name) == 0);
}

TCase *scratch_case(void) {
    TCase *tests = tcase_create("all");
    tcase_add_unchecked_fixture(tests, create_root, remove_root);
    tcase_add_checked_fixture(tests, enter_new_folder, NULL);
    tcase_set_timeout(tests, MOST_SECONDS);
    return tests;
}

Suite *suite_of(const char *name, TCase *tests) {
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    return suite;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    size_t written = fwrite(bytes, 1, size, file);
    ck_assert(fclose(file) == 0 && written == size);
}

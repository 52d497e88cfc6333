// Each unit test program defines one Check suite; main.c runs it.
#ifndef HALOLAB_TESTS_SUITE_H
#define HALOLAB_TESTS_SUITE_H

#include <check.h>

Suite *test_suite(void);

#endif

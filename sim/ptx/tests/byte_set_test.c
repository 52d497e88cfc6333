#include "sim/ptx/tests/rig.h"
#include "support/tests/suite.h"

#include <string.h>

enum { LARGEST = 3000, SEEDS = 100 };

// Checks too that the pieces rise and never touch.
static void expand(const ByteRanges *ranges, uint64_t size, bool *bytes) {
    uint64_t earliest = 0;
    FOR_EACH (range, *ranges) {
        for (uint64_t i = 0; i < range->count; i++) {
            uint64_t start = range->offset + i * range->stride;
            ck_assert(range->length > 0 && start >= earliest && start + range->length <= size);
            memset(bytes + start, true, range->length);
            earliest = start + range->length + 1;
        }
    }
}

// Several rounds, because draining must leave nothing behind.
START_TEST(agrees_with_an_array_of_flags) {
    uint64_t state = (uint64_t)_i;
    uint32_t size =
        _i % 4 == 0 ? 64 * (1 + random_below(&state, 8)) : 1 + random_below(&state, LARGEST);
    ByteSet set = byte_set_create(size);
    for (int round = 0; round < 8; round++) {
        bool wanted[LARGEST] = {0}, got[LARGEST] = {0};
        uint32_t longest = 1U << random_below(&state, 10);
        for (uint32_t adds = random_below(&state, 40); adds > 0; adds--) {
            uint32_t start = random_below(&state, size), length = 1 + random_below(&state, longest);
            length = length < size - start ? length : size - start;
            byte_set_add(&set, start, length);
            memset(wanted + start, true, length);
        }
        uint64_t count = 0;
        for (uint32_t i = 0; i < size; i++)
            count += wanted[i];
        ByteRanges ranges = {0};
        ck_assert_uint_eq(byte_set_drain(&set, &ranges), count);
        expand(&ranges, size, got);
        ck_assert(memcmp(got, wanted, size) == 0);
        LIST_FREE(ranges);
    }
    byte_set_free(&set);
}
END_TEST

START_TEST(a_face_of_a_grid_is_one_range) {
    ByteSet set = byte_set_create(100 * 260);
    for (uint64_t row = 100; row-- > 0;)
        byte_set_add(&set, 256 + 260 * row, 4);
    ByteRanges ranges = {0};
    ck_assert_uint_eq(byte_set_drain(&set, &ranges), 400);
    ck_assert_uint_eq(ranges.count, 1);
    ck_assert_mem_eq(ranges.items, (&(ByteRange){256, 4, 260, 100}), sizeof(ByteRange));
    LIST_FREE(ranges);
    byte_set_free(&set);
}
END_TEST

START_TEST(holds_offsets_beyond_32_bits) {
    const uint64_t size = 80ULL << 30;
    ByteSet set = byte_set_create(size);
    byte_set_add(&set, size - 200, 200);
    ByteRanges ranges = {0};
    ck_assert_uint_eq(byte_set_drain(&set, &ranges), 200);
    ck_assert_uint_eq(ranges.count, 1);
    ck_assert_uint_eq(ranges.items->offset, size - 200);
    LIST_FREE(ranges);
    byte_set_free(&set);
}
END_TEST

START_TEST(says_whether_a_byte_was_there) {
    for (uint64_t byte = 0; byte < 300; byte++) {
        ByteSet set = byte_set_create(300);
        ck_assert(!byte_set_add(&set, byte, 1));
        ck_assert_int_eq(byte_set_add(&set, 10, 260), byte >= 10 && byte < 270);
        byte_set_free(&set);
    }
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create("byte set");
    tcase_add_loop_test(tests, agrees_with_an_array_of_flags, 0, SEEDS);
    tcase_add_test(tests, a_face_of_a_grid_is_one_range);
    tcase_add_test(tests, holds_offsets_beyond_32_bits);
    tcase_add_test(tests, says_whether_a_byte_was_there);
    Suite *suite = suite_create("ptx");
    suite_add_tcase(suite, tests);
    return suite;
}

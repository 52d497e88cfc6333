// The bytes that loads and stores move, the footprints that they leave and the traffic they count.
#include "sim/ptx/forms/forms.h"
#include "sim/ptx/tests/rig.h"
#include "support/tests/suite.h"
#include "support/text.h"

// Three warps, because the first to use an instruction takes another path than the rest.
enum { WARP = 32, WARPS = 3, THREADS = WARPS * WARP, SECTOR = 32, IDLE = -1, SEEDS = 24 };
// In the buffer IN, each thread's offset lies at the end. The data is below it.
enum { TABLE = BUFFER_BYTES - 4 * THREADS };

typedef struct {
    const char *type, *registers;
    int width;
} AccessShape;

static const AccessShape SHAPES[] = {{"u32", "%r2", 4},
                                     {"u8", "%r2", 1},
                                     {"u16", "%r2", 2},
                                     {"u64", "%rd5", 8},
                                     {"v2.u32", "{%r2, %r3}", 8},
                                     {"v4.u32", "{%r2, %r3, %r4, %r5}", 16},
                                     {"v2.u64", "{%rd5, %rd6}", 16}};

#define LOOK_UP_OFFSET                                                                             \
    ".loc 1 1 0\n mad.wide.u32 %rd2, %r0, 4, %rd0; ld.global.u32 %r1, [%rd2+7808];"                \
    "setp.eq.u32 %p0, %r1, -1; @%p0 bra done;"                                                     \
    "cvt.u64.u32 %rd2, %r1; add.u64 %rd3, %rd0, %rd2; add.u64 %rd4, %rd1, %rd2;\n.loc 1 2 0\n"
_Static_assert(TABLE == 7808, "as in LOOK_UP_OFFSET");

static Rig *prepare(const int32_t *offsets) {
    Rig *rig = rig_create();
    uint64_t state = 1;
    for (int i = 0; i < TABLE; i++)
        rig->bytes[IN][i] = (uint8_t)(1 + random_below(&state, 255));
    memcpy(rig->bytes[IN] + TABLE, offsets, THREADS * sizeof *offsets);
    return rig;
}

// On line 2, each thread copies from its offset in IN to the same in OUT.
static void run_copy(Rig *rig, const char *space, AccessShape shape) {
    static const char before[] = KERNEL(LOOK_UP_OFFSET "$");
    char *text = format_string("%.*s ld%s.%s %s, [%%rd3]; st.%s [%%rd4], %s; done: ret; }",
                               (int)strcspn(before, "$"), before, space, shape.type,
                               shape.registers, shape.type, shape.registers);
    ck_assert_msg(rig_run(rig, text, THREADS), "%s", rig->error);
    ck_assert_int_eq(rig->outcome.status, PTX_FINISHED);
    free(text);
}

static void expect_traffic(const Rig *rig, bool write, uint64_t bytes, uint64_t sectors) {
    PtxTraffic sum = {0};
    FOR_EACH (traffic, rig->outcome.traffic) {
        if (traffic->line.line == 2 && traffic->write == write) {
            sum.bytes += traffic->bytes;
            sum.sectors += traffic->sectors;
        }
    }
    ck_assert_uint_eq(sum.bytes, bytes);
    ck_assert_uint_eq(sum.sectors, sectors);
}

static void expect_footprint(ByteSet *set, const bool *wanted) {
    bool got[BUFFER_BYTES] = {0};
    ByteRanges ranges = {0};
    byte_set_drain(set, &ranges);
    FOR_EACH (range, ranges)
        for (uint64_t i = 0; i < range->count; i++)
            memset(got + range->offset + i * range->stride, true, range->length);
    LIST_FREE(ranges);
    ck_assert(memcmp(got, wanted, TABLE) == 0);
}

// Lane i of each warp uses word first + i % period * step, if its bit is set in `active`.
static const struct {
    int first, step, period;
    uint32_t active;
    uint64_t bytes, sectors; // for one warp
} PATTERNS[] = {
    {0, 1, WARP, ~0U, 128, 4},       // coalesced
    {1, 1, WARP, ~0U, 128, 5},       // shifted by a word
    {31, -1, WARP, ~0U, 128, 4},     // reversed
    {0, 2, WARP, ~0U, 128, 8},       // every other word
    {0, 16, WARP, ~0U, 128, 32},     // down a column
    {5, 0, WARP, ~0U, 32, 1},        // broadcast
    {0, 64, 2, ~0U, 64, 2},          // two words in turn
    {0, 1, 16, ~0U, 64, 2},          // both halves alike
    {0, 1, WARP, 0x3ff, 40, 2},      // the first ten lanes
    {0, 1, WARP, 0x55555555, 64, 4}, // the even lanes
    {0, 1, WARP, 1U << 31, 4, 1},    // the last lane
};

static Rig *prepare_pattern(int index) {
    int32_t offsets[THREADS];
    for (int thread = 0; thread < THREADS; thread++) {
        int lane = thread % WARP;
        int word = PATTERNS[index].first + lane % PATTERNS[index].period * PATTERNS[index].step;
        offsets[thread] = PATTERNS[index].active >> lane & 1 ? 4 * word : IDLE;
    }
    return prepare(offsets);
}

START_TEST(counts_the_traffic_of_known_patterns) {
    Rig *rig = prepare_pattern(_i);
    run_copy(rig, ".global", SHAPES[0]);
    expect_traffic(rig, false, WARPS * PATTERNS[_i].bytes, WARPS * PATTERNS[_i].sectors);
    expect_traffic(rig, true, WARPS * PATTERNS[_i].bytes, WARPS * PATTERNS[_i].sectors);
    rig_free(rig);
}
END_TEST

// As at the edges of a stencil. Shifted by seven words, only the first lies in a fifth sector.
START_TEST(a_row_may_repeat_its_end_words) {
    int lowest = _i % 2, highest = WARP - 1 - _i / 2 % 2, shift = _i / 4 * 7;
    int32_t offsets[THREADS];
    bool read[BUFFER_BYTES] = {0};
    for (int thread = 0; thread < THREADS; thread++) {
        int lane = thread % WARP, word = lane < lowest ? lowest : lane > highest ? highest : lane;
        offsets[thread] = 4 * (thread / WARP * 2 * WARP + shift + word);
        memset(read + offsets[thread], true, 4);
    }
    Rig *rig = prepare(offsets);
    ck_assert(
        rig_run(rig,
                KERNEL(LOOK_UP_OFFSET "ld.global.u32 %r2, [%rd3];"
                                      "mad.wide.u32 %rd4, %r0, 4, %rd1; st.u32 [%rd4], %r2; done:"),
                THREADS));
    for (size_t thread = 0; thread < THREADS; thread++)
        ck_assert_mem_eq(rig->bytes[OUT] + 4 * thread, rig->bytes[IN] + offsets[thread], 4);
    expect_footprint(&rig->regions[IN].read, read);
    expect_traffic(rig, false, 4ULL * THREADS, WARPS * (shift && !lowest ? 5ULL : 4ULL));
    rig_free(rig);
}
END_TEST

START_TEST(counts_an_atomic_as_a_store) {
    Rig *rig = prepare_pattern(_i);
    ck_assert(rig_run(rig, KERNEL(LOOK_UP_OFFSET "red.global.add.u32 [%rd4], 1; done:"), THREADS));
    expect_traffic(rig, false, 0, 0);
    expect_traffic(rig, true, WARPS * PATTERNS[_i].bytes, WARPS * PATTERNS[_i].sectors);
    rig_free(rig);
}
END_TEST

START_TEST(constant_memory_is_no_traffic) {
    Rig *rig = prepare_pattern(_i);
    rig->regions[IN].read_only = true;
    run_copy(rig, _i % 2 ? ".const" : "", SHAPES[0]);
    expect_traffic(rig, false, 0, 0);
    expect_traffic(rig, true, WARPS * PATTERNS[_i].bytes, WARPS * PATTERNS[_i].sectors);
    rig_free(rig);
}
END_TEST

START_TEST(shared_and_local_memory_are_no_traffic) {
    Rig *rig = rig_create();
    ck_assert(rig_run(rig,
                      KERNEL(".shared .u32 tile[96]; .local .u32 own;"
                             "cvta.shared.u64 %rd2, tile; mad.wide.u32 %rd2, %r0, 4, %rd2;"
                             "cvta.local.u64 %rd3, own; st.u32 [%rd2], %r0;"
                             "ld.u32 %r1, [%rd2]; st.u32 [%rd3], %r1;"),
                      THREADS));
    ck_assert_int_eq(rig->outcome.status, PTX_FINISHED);
    ck_assert_uint_eq(rig->bad_accesses, 0);
    ck_assert_uint_eq(rig->outcome.traffic.count, 0);
    rig_free(rig);
}
END_TEST

START_TEST(only_the_lanes_past_the_end_are_bad) {
    Rig *rig = rig_create();
    ck_assert(rig_run(
        rig, KERNEL("mad.wide.u32 %rd2, %r0, 4, %rd1; st.global.u32 [%rd2+7820], %r0;"), THREADS));
    ck_assert_uint_eq(rig->bad_accesses, 3);
    ByteRanges ranges = {0};
    ck_assert_uint_eq(byte_set_drain(&rig->regions[OUT].written, &ranges), BUFFER_BYTES - 7820);
    LIST_FREE(ranges);
    rig_free(rig);
}
END_TEST

// Stretches of lanes that go up, stand still, go down, stride or idle. Some fill a whole warp.
static void draw_offsets(uint64_t *state, int width, int32_t *offsets) {
    static const int steps[] = {1, 1, 1, 0, -1, 3};
    uint32_t places = (uint32_t)(TABLE / width - 4 * WARP) >> random_below(state, 6);
    for (int thread = 0; thread < THREADS;) {
        int lanes = random_below(state, 3) ? 1 + (int)random_below(state, 20) : WARP;
        int place = WARP + (int)random_below(state, places), step = steps[random_below(state, 6)];
        bool idle = random_below(state, 6) == 0;
        do {
            offsets[thread++] = idle ? IDLE : place * width;
            place += step;
        } while (--lanes > 0 && thread % WARP != 0);
    }
}

static PtxTraffic traffic_of(const int32_t *offsets, int width) {
    PtxTraffic sum = {0};
    for (const int32_t *warp = offsets; warp < offsets + THREADS; warp += WARP) {
        bool seen[BUFFER_BYTES / SECTOR] = {0};
        uint64_t bytes = 0, sectors = 0;
        for (int lane = 0; lane < WARP; lane++) {
            if (warp[lane] != IDLE) {
                bytes += (uint64_t)width;
                sectors += !seen[warp[lane] / SECTOR];
                seen[warp[lane] / SECTOR] = true;
            }
        }
        sum.bytes += bytes < SECTOR * sectors ? bytes : SECTOR * sectors;
        sum.sectors += sectors;
    }
    return sum;
}

START_TEST(agrees_with_one_thread_at_a_time) {
    AccessShape shape = SHAPES[_i];
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        int32_t offsets[THREADS];
        draw_offsets(&(uint64_t){seed * 977}, shape.width, offsets);
        Rig *rig = prepare(offsets);
        run_copy(rig, seed % 2 ? ".global" : "", shape);

        bool touched[BUFFER_BYTES] = {0}, untouched[BUFFER_BYTES] = {0};
        uint8_t copy[BUFFER_BYTES] = {0};
        for (const int32_t *offset = offsets; offset < offsets + THREADS; offset++) {
            if (*offset != IDLE) {
                memset(touched + *offset, true, (size_t)shape.width);
                memcpy(copy + *offset, rig->bytes[IN] + *offset, (size_t)shape.width);
            }
        }
        ck_assert(memcmp(rig->bytes[OUT], copy, BUFFER_BYTES) == 0);
        expect_footprint(&rig->regions[IN].read, touched);
        expect_footprint(&rig->regions[IN].written, untouched);
        expect_footprint(&rig->regions[OUT].read, untouched);
        expect_footprint(&rig->regions[OUT].written, touched);
        PtxTraffic wanted = traffic_of(offsets, shape.width);
        expect_traffic(rig, false, wanted.bytes, wanted.sectors);
        expect_traffic(rig, true, wanted.bytes, wanted.sectors);
        rig_free(rig);
    }
}
END_TEST

START_TEST(one_warp_may_use_two_buffers) {
    Rig *rig = rig_create();
    ck_assert(rig_run(rig,
                      KERNEL("and.b32 %r1, %r0, 31; setp.lt.u32 %p0, %r1, 10;"
                             "selp.u64 %rd2, %rd0, %rd1, %p0; mad.wide.u32 %rd2, %r0, 4, %rd2;"
                             "st.global.u32 [%rd2], 7;"),
                      THREADS));
    bool wanted[BUFFERS][BUFFER_BYTES] = {0};
    for (int byte = 0; byte < 4 * THREADS; byte++)
        wanted[byte / 4 % WARP < 10 ? IN : OUT][byte] = true;
    expect_footprint(&rig->regions[IN].written, wanted[IN]);
    expect_footprint(&rig->regions[OUT].written, wanted[OUT]);
    rig_free(rig);
}
END_TEST

START_TEST(each_line_has_its_reach) {
    Rig *rig = rig_create();
    ck_assert(rig_run(rig,
                      KERNEL("mad.wide.u32 %rd2, %r0, 4, %rd1;\n"
                             ".loc 1 5 0\n ld.global.u32 %r1, [%rd2+8];"
                             "ld.global.u32 %r1, [%rd2+1024]; st.global.u32 [%rd2+2048], 7;\n"
                             ".loc 1 6 0\n red.global.add.u32 [%rd1+4096], 1;"),
                      THREADS));
    const PtxReach wanted[] = {{{.line = 5}, false, 8, 1024 + 4 * THREADS},
                               {{.line = 5}, true, 2048, 2048 + 4 * THREADS},
                               {{.line = 6}, true, 4096, 4100}};
    ck_assert_uint_eq(rig->regions[IN].reaches.count, 0);
    ck_assert_uint_eq(rig->regions[OUT].reaches.count, COUNT_OF(wanted));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        const PtxReach *reach = &rig->regions[OUT].reaches.items[i];
        ck_assert_int_eq(reach->line.line, wanted[i].line.line);
        ck_assert_int_eq(reach->write, wanted[i].write);
        ck_assert_uint_eq(reach->start, wanted[i].start);
        ck_assert_uint_eq(reach->end, wanted[i].end);
    }
    rig_free(rig);
}
END_TEST

Suite *test_suite(void) {
    TCase *tests = tcase_create(ptx_vector_level());
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, counts_the_traffic_of_known_patterns, 0, COUNT_OF(PATTERNS));
    tcase_add_loop_test(tests, a_row_may_repeat_its_end_words, 0, 8);
    tcase_add_loop_test(tests, counts_an_atomic_as_a_store, 0, COUNT_OF(PATTERNS));
    tcase_add_loop_test(tests, constant_memory_is_no_traffic, 0, COUNT_OF(PATTERNS));
    tcase_add_test(tests, shared_and_local_memory_are_no_traffic);
    tcase_add_test(tests, only_the_lanes_past_the_end_are_bad);
    tcase_add_loop_test(tests, agrees_with_one_thread_at_a_time, 0, COUNT_OF(SHAPES));
    tcase_add_test(tests, one_warp_may_use_two_buffers);
    tcase_add_test(tests, each_line_has_its_reach);
    Suite *suite = suite_create("ptx accesses");
    suite_add_tcase(suite, tests);
    return suite;
}

#include "sim/ptx/tests/random_kernel.h"

#include "sim/ptx/tests/rig.h"
#include "support/text.h"

#define PICK(seed, ...)                                                                            \
    (((const u32[]){__VA_ARGS__})[random_below(seed, COUNT_OF(((const u32[]){__VA_ARGS__})))])

static void draw_access(u64 *seed, Step *step, u32 centre) {
    step->access =
        (AccessKind)PICK(seed, ACCESS_READ, ACCESS_READ, ACCESS_READ, ACCESS_WRITE, ACCESS_WRITE,
                         ACCESS_WRITE, ACCESS_STRONG_READ, ACCESS_STRONG_WRITE, ACCESS_ATOMIC);
    step->is_volatile =
        step->access <= (step->shared ? ACCESS_WRITE : ACCESS_READ) && random_below(seed, 3) == 0;
    step->width = step->access == ACCESS_ATOMIC ? 4 : PICK(seed, 1, 2, 4, 4, 4, 8, 16);
    step->stride = step->width * PICK(seed, 0, 1, 1, 1, 1, 2);
    step->offset = (96 / step->width + random_below(seed, 4)) * step->width;
    step->same_value = random_below(seed, step->stride ? 4 : 2) == 0;
    step->first = (centre + PICK(seed, 0, 0, 0, 1, 5, 16, 32, BLOCK_THREADS)) % THREADS;
    step->count = PICK(seed, 1, 1, 2, 9, 32, 32, 80);
}

void draw_steps(u64 *seed, Step steps[STEPS]) {
    // Steps crowd around one thread and one space, or few would meet.
    u32 centre = random_below(seed, THREADS / 16) * 16, shared = random_below(seed, 2);
    for (Step *step = steps; step < steps + STEPS; step++) {
        *step = (Step){.shared = shared != (random_below(seed, 8) == 0)};
        step->kind = PICK(seed, STEP_ACCESS, STEP_ACCESS, STEP_ACCESS, STEP_ACCESS, STEP_ACCESS,
                          STEP_BLOCK_BARRIER, STEP_WARP_BARRIER, STEP_WARP_BARRIER, STEP_SHUFFLE,
                          STEP_NAMED_BARRIER, STEP_SIGNAL, STEP_SIGNAL);
        draw_access(seed, step, centre);
        step->lanes = PICK(seed, ALL_LANES, 0xffff, 0xffff0000, 0x00ffff00, 0x00230023);
        step->from = (centre / LANES + PICK(seed, 0, 0, 1, BLOCK_WARPS)) % (THREADS / LANES);
        step->setter = (centre + PICK(seed, 0, 0, 1, 16)) % LANES;
        step->waiters =
            PICK(seed, ALL_LANES, ALL_LANES, 0xffff, 0xffff0000, 0x00010001, 0x00220022);
        step->meets_first = random_below(seed, 3) == 0;
        step->wait = PICK(seed, WAIT_VOLATILE, WAIT_RELAXED, WAIT_RELAXED, WAIT_ACQUIRING);
        step->in_halves = random_below(seed, 2);
        u32 among = step->kind == STEP_SIGNAL ? THREADS / LANES : BLOCK_WARPS;
        step->to =
            step->from / among * among + (step->from + 1 + random_below(seed, among - 1)) % among;
    }
}

u8 stored_byte(const Step *step, u32 index, u32 thread) {
    return (u8)(step->same_value ? 1 : 2 + (index * 41 + thread) % 250);
}

static void add_access(Text *text, const Step *step, u32 index) {
    text_add(text, "sub.u32 %%r2, %%r1, %u; setp.lt.u32 %%p0, %%r2, %u;", step->first, step->count);
    text_add(text, "mad.lo.u32 %%r2, %%r2, %u, %u; cvt.u64.u32 %%rd2, %%r2;", step->stride,
             step->offset);
    text_add(text, "add.u64 %%rd2, %%rd2, %s;", step->shared ? "%rd3" : "%rd1");
    text_add(text, "add.u32 %%r3, %%r1, %u; rem.u32 %%r3, %%r3, %d; add.u32 %%r3, %%r3, %d;",
             index * 41, step->same_value ? 1 : 250, step->same_value ? 1 : 2);
    text_add(text, "mul.lo.u32 %%r3, %%r3, 0x01010101; @%%p0 ");

    const char *space = step->shared ? "shared" : "global";
    const char *strong = step->is_volatile                   ? ".volatile"
                         : step->access < ACCESS_STRONG_READ ? ""
                         : step->shared                      ? ".relaxed.cta"
                         : only_reads(step->access)          ? ".relaxed.gpu"
                                                             : ".volatile";
    static const char *const types[] = {"u8", "u16", "u32", "v2.u32", "v4.u32"};
    const char *type = types[__builtin_ctz(step->width)];
    const char *values = step->width == 16  ? "{%r3, %r3, %r3, %r3}"
                         : step->width == 8 ? "{%r3, %r3}"
                                            : "%r3";
    if (step->access == ACCESS_ATOMIC)
        text_add(text, "red.%s.add.u32 [%%rd2], %%r9;", space);
    else if (only_reads(step->access))
        text_add(text, "ld%s.%s.%s %s, [%%rd2];", strong, space, type, values);
    else
        text_add(text, "st%s.%s.%s [%%rd2], %s;", strong, space, type, values);
}

// Sets %p0 in those lanes of the warp.
static void choose_lanes(Text *text, u32 warp, u32 lanes) {
    text_add(text, "setp.eq.u32 %%p0, %%r4, %u; selp.b32 %%r2, %u, 0, %%p0;", warp, lanes);
    text_add(text, "and.b32 %%r2, %%r2, %%r5; setp.ne.u32 %%p0, %%r2, 0;");
}

static void add_signal(Text *text, const Step *step, u32 index) {
    static const char *const waits[] = {"volatile", "relaxed.gpu", "acquire.gpu"};
    if (step->meets_first)
        text_add(text, "@%%p1 bar.warp.sync -1;");
    choose_lanes(text, step->from, step->lanes);
    text_add(text, "@%%p0 membar.gl;");
    choose_lanes(text, step->from, 1U << step->setter);
    text_add(text, "@%%p0 st.volatile.global.u32 [%%rd0+%u], 1;", 4 * index);
    choose_lanes(text, step->to, step->waiters);
    text_add(text,
             "@!%%p0 bra done%u; spin%u: ld.%s.global.u32 %%r2, [%%rd0+%u];"
             "setp.eq.u32 %%p0, %%r2, 0; @%%p0 bra spin%u; done%u:",
             index, index, waits[step->wait], 4 * index, index, index);
}

static void add_step(Text *text, const Step *step, u32 index) {
    text_add(text, "\n.loc 1 %u 0\n setp.eq.u32 %%p1, %%r4, %u; setp.eq.u32 %%p2, %%r4, %u;",
             index + 1, step->from, step->to);
    switch (step->kind) {
    case STEP_ACCESS:
        add_access(text, step, index);
        break;
    case STEP_BLOCK_BARRIER:
        text_add(text, "bar.sync 0;");
        break;
    case STEP_WARP_BARRIER:
        text_add(text, "and.b32 %%r2, %%r5, %u; setp.ne.u32 %%p0, %%r2, 0; @%%p0 bar.warp.sync %u;",
                 step->lanes, step->lanes);
        break;
    case STEP_SHUFFLE:
        text_add(text, "setp.le.u32 %%p0, %%r5, 0xffff; selp.b32 %%r2, 0xffff, 0xffff0000, %%p0;");
        text_add(text, "shfl.sync.bfly.b32 %%r2, %%r1, 1, 31, %s;", step->in_halves ? "%r2" : "-1");
        break;
    case STEP_NAMED_BARRIER:
        text_add(text, "@%%p1 bar.warp.sync -1; @%%p1 bar.arrive %u, 64; @%%p2 bar.sync %u, 64;",
                 index + 1, index + 1);
        break;
    case STEP_SIGNAL:
        add_signal(text, step, index);
        break;
    }
}

char *kernel_text(const Step steps[STEPS]) {
    // %r1 is the thread, %r4 its warp and %r5 the bit of its lane.
    Text text = {0};
    text_add(&text, "%s", KERNEL(""));
    text.length -= strlen("}\n");
    text_add(&text,
             ".shared .align 16 .b8 tile[%d]; mov.u64 %%rd3, tile; mov.u32 %%r1, %%ctaid.x;"
             "mad.lo.u32 %%r1, %%r1, %d, %%r0; shr.u32 %%r4, %%r1, 5; mov.u32 %%r5, %%lanemask_eq; "
             "mov.u32 %%r9, 0;",
             MEMORY_BYTES, BLOCK_THREADS);
    for (u32 index = 0; index < STEPS; index++)
        add_step(&text, &steps[index], index);
    text_add(&text, "\nret;\n}\n");
    return text_take(&text);
}

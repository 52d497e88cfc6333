// A clock is a binary trie without one-way branches, whose nodes never change and count their
// owners. Each function that returns a node gives the caller a share in it.
#include "sim/ptx/state/vector_clock.h"

struct VectorClock {
    u64 key; // in a branch, the bits above `bit`, which all its keys have
    u64 bit; // the highest in which its keys differ; 0 in a leaf
    VectorClock *sides[2];
    u32 time; // in a branch, a digest of its sides
    u32 owners;
};

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow the counts
static VectorClock *share(VectorClock *node) {
    if (node)
        node->owners++;
    return node;
}

static void drop(VectorClock *node) {
    if (!node || --node->owners > 0)
        return;
    drop(node->sides[0]);
    drop(node->sides[1]);
    free(node);
}

static u32 digest_of(const VectorClock *node) {
    return node->bit ? node->time : (u32)((node->key + 1) * 0x9e3779b97f4a7c15U >> 32) * node->time;
}

static VectorClock *create(VectorClock contents) {
    contents.owners = 1;
    if (contents.sides[0] && contents.sides[1])
        contents.time = digest_of(contents.sides[0]) + digest_of(contents.sides[1]);
    return memcpy(reallocate(NULL, sizeof contents), &contents, sizeof contents);
}

static u64 bits_above(u64 key, u64 bit) {
    return key & ~(bit | (bit - 1));
}

static bool spans(const VectorClock *branch, const VectorClock *node) {
    return branch->bit > node->bit && bits_above(node->key, branch->bit) == branch->key;
}

// A branch like `a` with these sides, whose shares it takes. It is `a` or `b` itself, if it can be.
static VectorClock *with_sides(VectorClock *a, VectorClock *b, VectorClock *sides[2]) {
    VectorClock *same = a->sides[0] == sides[0] && a->sides[1] == sides[1]   ? a
                        : b->sides[0] == sides[0] && b->sides[1] == sides[1] ? b
                                                                             : NULL;
    if (!same)
        return create((VectorClock){.key = a->key, .bit = a->bit, .sides = {sides[0], sides[1]}});
    drop(sides[0]);
    drop(sides[1]);
    return share(same);
}

static VectorClock *joined(VectorClock *a, VectorClock *b);

static VectorClock *joined_sides(VectorClock *a, VectorClock *b) {
    VectorClock *sides[] = {joined(a->sides[0], b->sides[0]), joined(a->sides[1], b->sides[1])};
    return with_sides(a, b, sides);
}

// Threads that pass through one counter in turn each join much the same two clocks, which may
// differ everywhere. So the joins of large branches are remembered, with a share in each node.
enum { REMEMBERED_BITS = 12, LEAST_REMEMBERED_BIT = 64 };

typedef struct {
    VectorClock *a, *b, *result;
} Join;

static Join remembered[1 << REMEMBERED_BITS];
static bool remembers_any;

static void replace_join(Join *slot, Join join) {
    Join old = *slot;
    *slot = (Join){share(join.a), share(join.b), share(join.result)};
    drop(old.a);
    drop(old.b);
    drop(old.result);
}

static VectorClock *joined_or_remembered(VectorClock *a, VectorClock *b) {
    u64 digest = ((uintptr_t)a * 31 + (uintptr_t)b) * 0x9e3779b97f4a7c15U;
    Join *slot = &remembered[digest >> (64 - REMEMBERED_BITS)];
    if (slot->a == a && slot->b == b)
        return share(slot->result);
    VectorClock *result = joined_sides(a, b);
    replace_join(slot, (Join){a, b, result});
    remembers_any = true;
    return result;
}

void vector_clocks_forget_joins(void) {
    for (size_t i = 0; remembers_any && i < COUNT_OF(remembered); i++)
        replace_join(&remembered[i], (Join){0});
    remembers_any = false;
}

// Where the two agree it takes the nodes of `a`.
static VectorClock *joined(VectorClock *a, VectorClock *b) {
    if (a == b || !a || !b)
        return share(a ? a : b);
    VectorClock *sides[2];
    if (a->bit == b->bit && a->key == b->key) {
        if (!a->bit)
            return share(a->time >= b->time ? a : b);
        bool differs_widely = a->bit >= LEAST_REMEMBERED_BIT && a->sides[0] != b->sides[0] &&
                              a->sides[1] != b->sides[1];
        return differs_widely ? joined_or_remembered(a, b) : joined_sides(a, b);
    }
    if (spans(a, b) || spans(b, a)) {
        VectorClock *outer = a->bit > b->bit ? a : b, *inner = outer == a ? b : a;
        bool side = inner->key & outer->bit;
        sides[side] = outer == a ? joined(a->sides[side], b) : joined(a, b->sides[side]);
        sides[!side] = share(outer->sides[!side]);
        return with_sides(outer, outer, sides);
    }
    u64 bit = 1ULL << (63 - __builtin_clzll(a->key ^ b->key));
    VectorClock branch = {.key = bits_above(a->key, bit), .bit = bit};
    branch.sides[(a->key & bit) != 0] = share(a);
    branch.sides[(b->key & bit) != 0] = share(b);
    return create(branch);
}

u32 vector_clock_time(const VectorClock *clock, u64 key) {
    while (clock && clock->bit)
        clock = clock->sides[(key & clock->bit) != 0];
    return clock && clock->key == key ? clock->time : 0;
}

bool vector_clock_has_any(const VectorClock *clock, u64 first, u64 count) {
    while (clock && clock->bit >= count)
        clock = clock->sides[(first & clock->bit) != 0];
    return clock && clock->key - first < count;
}

// The keys alone decide a trie's shape.
bool vector_clocks_equal(const VectorClock *a, const VectorClock *b) {
    return a == b || (a && b && a->time == b->time && a->key == b->key && a->bit == b->bit &&
                      vector_clocks_equal(a->sides[0], b->sides[0]) &&
                      vector_clocks_equal(a->sides[1], b->sides[1]));
}

bool vector_clock_includes(VectorClock *clock, VectorClock *part) {
    VectorClock *both = joined(clock, part);
    bool includes = both == clock;
    drop(both);
    return includes;
}

void vector_clock_join(VectorClock **clock, VectorClock *other) {
    VectorClock *old = *clock;
    *clock = joined(other, old);
    drop(old);
}

void vector_clock_raise(VectorClock **clock, u64 key, u32 time) {
    if (time <= vector_clock_time(*clock, key))
        return;
    VectorClock *leaf = create((VectorClock){.key = key, .time = time});
    vector_clock_join(clock, leaf);
    drop(leaf);
}

static VectorClock *without(VectorClock *node, u64 first, u64 count) {
    if (!node || node->bit < count)
        return node && node->key - first < count ? NULL : share(node);
    bool side = first & node->bit;
    VectorClock *sides[2];
    sides[side] = without(node->sides[side], first, count);
    sides[!side] = share(node->sides[!side]);
    return sides[side] ? with_sides(node, node, sides) : sides[!side];
}

void vector_clock_remove(VectorClock **clock, u64 first, u64 count) {
    VectorClock *old = *clock;
    *clock = without(old, first, count);
    drop(old);
}

void vector_clock_copy(VectorClock **clock, VectorClock *other) {
    VectorClock *old = *clock;
    *clock = share(other);
    drop(old);
}
// NOLINTEND(clang-analyzer-unix.Malloc)

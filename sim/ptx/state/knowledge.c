#include "sim/ptx/state/knowledge.h"

static void keep_acquired(Knowledge *knowledge) {
    if (!knowledge->has_glimpsed)
        vector_clock_copy(&knowledge->acquired, knowledge->past);
    knowledge->has_glimpsed = true;
}

static void join_unacquired(Knowledge *knowledge, const Knowledge *other) {
    vector_clock_join(&knowledge->past, other->past);
    for (int cover = 0; cover < COVERS; cover++)
        if (other->covered[cover] != knowledge->covered[cover])
            vector_clock_join(&knowledge->covered[cover], other->covered[cover]);
}

void knowledge_join(Knowledge *knowledge, const Knowledge *other) {
    if (other->has_glimpsed)
        keep_acquired(knowledge);
    if (knowledge->has_glimpsed)
        vector_clock_join(&knowledge->acquired, past_for(other, true));
    join_unacquired(knowledge, other);
}

void knowledge_glimpse(Knowledge *knowledge, const Knowledge *other) {
    keep_acquired(knowledge);
    join_unacquired(knowledge, other);
}

void knowledge_acquire(Knowledge *knowledge) {
    vector_clock_copy(&knowledge->acquired, NULL);
    knowledge->has_glimpsed = false;
}

void knowledge_copy(Knowledge *knowledge, const Knowledge *other) {
    vector_clock_copy(&knowledge->past, other->past);
    vector_clock_copy(&knowledge->acquired, other->acquired);
    knowledge->has_glimpsed = other->has_glimpsed;
    for (int cover = 0; cover < COVERS; cover++)
        vector_clock_copy(&knowledge->covered[cover], other->covered[cover]);
}

void knowledge_clear(Knowledge *knowledge) {
    knowledge_copy(knowledge, &(Knowledge){0});
}

LaneGroup *group_take(LaneGroups *groups, u32 *lanes) {
    if (groups->count == 0)
        PUSH(*groups, {.lanes = ALL_LANES});
    LaneGroup *whole = groups->items;
    while (!(whole->lanes >> first_lane(*lanes) & 1))
        whole++;
    LaneGroup part = {.lanes = whole->lanes & *lanes};
    *lanes &= ~part.lanes;
    if (part.lanes == whole->lanes)
        return whole;
    whole->lanes &= ~part.lanes;
    knowledge_copy(&part.knowledge, &whole->knowledge);
    memcpy(part.own_until, whole->own_until, sizeof part.own_until);
    PUSH(*groups, part);
    return &LAST(*groups);
}

static bool know_the_same(const LaneGroup *a, const LaneGroup *b) {
    bool same = memcmp(a->own_until, b->own_until, sizeof a->own_until) == 0 &&
                a->knowledge.has_glimpsed == b->knowledge.has_glimpsed &&
                vector_clocks_equal(a->knowledge.past, b->knowledge.past) &&
                vector_clocks_equal(a->knowledge.acquired, b->knowledge.acquired);
    for (int cover = 0; cover < COVERS && same; cover++)
        same = vector_clocks_equal(a->knowledge.covered[cover], b->knowledge.covered[cover]);
    return same;
}

static void drop_group(LaneGroups *groups, LaneGroup *group) {
    knowledge_clear(&group->knowledge);
    *group = groups->items[--groups->count];
}

void group_give_back(LaneGroups *groups, LaneGroup *group) {
    FOR_EACH (other, *groups) {
        if (other != group && know_the_same(other, group)) {
            other->lanes |= group->lanes;
            return drop_group(groups, group);
        }
    }
}

void groups_remove(LaneGroups *groups, u32 lanes) {
    for (size_t i = groups->count; i-- > 0;)
        if (!(groups->items[i].lanes &= ~lanes))
            drop_group(groups, &groups->items[i]);
}

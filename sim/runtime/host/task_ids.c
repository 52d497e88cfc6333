#include "sim/runtime/host/task_ids.h"

#include "sim/runtime/base/finding.h"

enum { MOST_SLOTS = 2048 };

typedef struct {
    int id;
    uint32_t tasks; // that have had it
} Slot;

static _Thread_local LIST(Slot) slots;

static void lengthen(TaskClock *clock, size_t count) {
    while (clock->count < count)
        PUSH(*clock, 0);
}

void task_clock_join(TaskClock *clock, const TaskClock *other) {
    lengthen(clock, other->count);
    for (size_t i = 0; i < other->count; i++)
        clock->items[i] = other->items[i] > clock->items[i] ? other->items[i] : clock->items[i];
}

int task_slot_take(const TaskClock *clock) {
    static _Thread_local bool has_said_so;
    size_t slot = 0;
    while (slot < clock->count && clock->items[slot] != slots.items[slot].tasks)
        slot++;
    slot = slot < clock->count ? slot : slots.count;
    if (slot == MOST_SLOTS) {
        if (!has_said_so)
            report_unchecked("a thread made over 2,048 OpenMP tasks that may all run at once, and "
                             "the further ones were not checked for races with it or each other",
                             "Check the program with fewer tasks, or with a taskwait among them.");
        has_said_so = true;
        return NO_SLOT;
    }
    if (slot == slots.count)
        PUSH(slots, {0});
    slots.items[slot].tasks++;
    return (int)slot;
}

int *task_slot_id(int slot) {
    return &slots.items[slot].id;
}

void task_slot_end(int slot, TaskClock *clock) {
    lengthen(clock, (size_t)slot + 1);
    clock->items[slot] = slots.items[slot].tasks;
}

#include "sim/analysis/amendments.h"

static int compare_amendments(const void *first, const void *second) {
    const Amendment *a = first, *b = second;
    int order = (a->id > b->id) - (a->id < b->id);
    order = order ? order : (int)a->kind - (int)b->kind;
    return order ? order : (a->other > b->other) - (a->other < b->other);
}

static void sort_without_repeats(AmendmentList *list) {
    if (list->count > 0)
        qsort(list->items, list->count, sizeof(Amendment), compare_amendments);
    size_t kept = 0;
    FOR_EACH (each, *list)
        if (kept == 0 || compare_amendments(each, &list->items[kept - 1]) != 0)
            list->items[kept++] = *each;
    list->count = kept;
}

void amendments_sort(Amendments *amendments) {
    sort_without_repeats(&amendments->all);
    FOR_EACH (each, amendments->all)
        if (each->other)
            PUSH(amendments->meetings, {each->other, each->id, each->kind});
    sort_without_repeats(&amendments->meetings);
}

void amendments_free(Amendments *amendments) {
    LIST_FREE(amendments->all);
    LIST_FREE(amendments->meetings);
}

// A part of the list, which the caller does not own.
static AmendmentList those_of(const AmendmentList *list, OperationId id) {
    size_t low = COUNT_WHILE(each, *list, each->id < id), high = low;
    while (high < list->count && list->items[high].id == id)
        high++;
    return (AmendmentList){high > low ? list->items + low : NULL, high - low, 0};
}

static bool misses(AmendmentList own, OperationId other) {
    FOR_EACH (each, own)
        if (each->kind == AMEND_MISSES && each->other == other)
            return true;
    return false;
}

OperationIds amend(const Amendments *amendments, Operation *operation) {
    AmendmentList own = those_of(&amendments->all, operation->id);
    OperationIds met = operation->met;
    if (own.count == 0)
        return met;
    operation->met = (OperationIds){0};
    FOR_EACH (id, met)
        if (!misses(own, *id))
            PUSH(operation->met, *id);
    FOR_EACH (each, own) {
        operation->is_contested |= each->kind == AMEND_CONTESTED;
        operation->is_overtaken |= each->kind == AMEND_OVERTAKEN;
        if (each->kind == AMEND_MEETS)
            PUSH(operation->met, each->other);
    }
    return met;
}

void undo_amendments(Operation *operation, OperationIds met) {
    if (operation->met.items != met.items)
        LIST_FREE(operation->met);
    operation->met = met;
    operation->is_contested = operation->is_overtaken = false;
}

uint32_t amended_meetings(const Amendments *amendments, OperationId id, uint32_t meetings) {
    AmendmentList changes = those_of(&amendments->meetings, id);
    FOR_EACH (change, changes)
        if (meetings != UINT32_MAX)
            meetings += change->kind == AMEND_MEETS ? 1 : -(meetings > 0);
    return meetings;
}

OperationId last_added_meeting(const Amendments *amendments, OperationId id) {
    AmendmentList changes = those_of(&amendments->meetings, id);
    return changes.items && LAST(changes).kind == AMEND_MEETS ? LAST(changes).other : 0;
}

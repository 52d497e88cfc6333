#include "sim/runtime/recording/live_contention.h"

#include "support/table.h"

#include <math.h>
#include <string.h>

// A thread that runs further ahead than this forgets its earliest bookings.
enum { MOST_BOOKINGS = 2048 };

typedef enum { OF_ENGINE, OF_CHANNEL, OF_GPU, OF_GPU_IF_URGENT } DiaryKind;

typedef struct {
    double start, end;
} Booking;

typedef LIST(Booking) Diary; // in order, and apart

static Table diaries;

static size_t first_ending_after(const Diary *diary, double time) {
    return COUNT_WHILE(each, *diary, each->end < time);
}

static Diary *diary_of(const Operation *operation, DiaryKind kind, int number, double now) {
    int key[] = {operation->thread, (int)kind, number};
    Diary *diary = TABLE_AT(&diaries, key, Diary);
    size_t past =
        diary->count >= MOST_BOOKINGS ? MOST_BOOKINGS / 2 : first_ending_after(diary, now);
    if (past > 0 && past >= diary->count / 4) {
        diary->count -= past;
        memmove(diary->items, diary->items + past, diary->count * sizeof(Booking));
    }
    return diary;
}

// Fills the gaps from `from` on with that many seconds, and returns when the last of them is over.
static double fill(Diary *diary, double from, double seconds) {
    if (seconds <= 0)
        return from;
    size_t first = first_ending_after(diary, from), next = first;
    Booking joined = {from, from};
    for (; next < diary->count && diary->items[next].start < joined.end + seconds; next++) {
        seconds -= fmax(diary->items[next].start - joined.end, 0);
        joined = (Booking){fmin(joined.start, diary->items[next].start), diary->items[next].end};
    }
    joined.end += seconds;
    size_t later = diary->count - next;
    PUSH(*diary, {0});
    memmove(diary->items + first + 1, diary->items + next, later * sizeof(Booking));
    diary->items[first] = joined;
    diary->count = first + 1 + later;
    return joined.end;
}

double end_with_contention(const Operation *operation, const Demand *demand, double now,
                           double ready) {
    double end = ready + demand->latency + demand->seconds;
    if (demand->places == 1)
        end = fill(diary_of(operation, OF_ENGINE, demand->engine, now), ready,
                   demand->latency + demand->seconds);
    double from = demand->places == 1 ? end - demand->seconds : ready + demand->latency;
    for (const Load *load = demand->loads; load < demand->loads + demand->load_count; load++)
        end = fmax(end, fill(diary_of(operation, OF_CHANNEL, load->channel, now), from,
                             load->share * demand->seconds));
    if (!demand->gpu)
        return end;
    // An urgent kernel waits only for its like, but still takes its time from the others.
    double work = demand->gpu_share * demand->seconds;
    double served = fill(diary_of(operation, OF_GPU, demand->gpu, now), from, work);
    if (operation->priority < 0)
        served = fill(diary_of(operation, OF_GPU_IF_URGENT, demand->gpu, now), from, work);
    return fmax(end, served);
}

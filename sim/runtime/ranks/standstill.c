#include "sim/runtime/ranks/standstill.h"

#include "sim/runtime/base/finding.h"
#include "sim/runtime/base/process.h"
#include "sim/runtime/ranks/commons.h"
#include "support/text.h"

#include <linux/futex.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_BLOCKAGES = FINDING_LOCATIONS,
    NAP_NANOSECONDS = 2000000,
    HURRIED_NAP_NANOSECONDS = 100000, // while a rank waits for a turn
    // Another rank's step may change what a job waits for, and then need a look to be noticed.
    LOOKS_IN_VAIN = 3,
    MOST_NAPS_AT_END = 2000,
    MOST_PASSES_IN_A_ROW = 64, // so that threads which poll leave something for the others
    LONGEST_DELAY = 1 << 10,
};

typedef struct {
    bool has_jobs, ended;
    bool rests, threads_wait;
    Wants wants;
    uint32_t poll_is_due;
    uint32_t seen;
    uint64_t looks;
    int blockage_count;
    Blockage blockages[MOST_BLOCKAGES];
} Notice;

typedef struct {
    _Atomic uint32_t changes, sleepers;
    bool reported;
    _Atomic uint32_t hurried_at; // the count of changes
    bool turn_is_open;
    _Atomic uint32_t turns, rounds, passes;
    _Atomic uint32_t grants, grants_at_pass; // rounds and turns, by which a poll comes due
    int passes_in_a_row;
    int turn;           // the rank that had the latest
    _Atomic int ending; // ranks that have yet to write out what they printed
    Notice notices[];
} Board;

static Board *board;
static void (*look_at_mpi)(MessageWait *waits);

static Board *the_board(void) {
    if (!board)
        board = commons_open("standstill", sizeof(Board) + (size_t)rank_count() * sizeof(Notice));
    return board;
}

static Notice *own_notice(void) {
    return &the_board()->notices[this_rank() % rank_count()];
}

uint32_t changes_so_far(void) {
    return the_board()->changes;
}

void note_change(void) {
    the_board()->changes++;
    if (board->sleepers > 0)
        syscall(SYS_futex, &board->changes, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void await_change(uint32_t seen) {
    board->sleepers++;
    long nap = board->hurried_at == seen ? HURRIED_NAP_NANOSECONDS : NAP_NANOSECONDS;
    syscall(SYS_futex, &board->changes, FUTEX_WAIT, seen, &(struct timespec){.tv_nsec = nap}, NULL,
            0);
    board->sleepers--;
}

void hurry_standstill(void) {
    uint32_t now = the_board()->changes;
    if (board->hurried_at == now)
        return;
    board->hurried_at = now;
    if (board->sleepers > 0)
        syscall(SYS_futex, &board->changes, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

void note_jobs_pending(bool pending) {
    own_notice()->has_jobs = pending;
}

bool is_resting_at(uint32_t seen, bool threads_wait) {
    const Notice *own = own_notice();
    return own->rests && own->seen == seen && own->threads_wait == threads_wait;
}

void rest_at(uint32_t seen, bool threads_wait, const Blockages *blockages) {
    HOLD_COMMONS();
    Notice *own = own_notice();
    own->looks++;
    if (is_resting_at(seen, threads_wait))
        return;
    own->rests = true;
    own->threads_wait = threads_wait;
    own->seen = seen;
    own->blockage_count = 0;
    own->wants = 0;
    own->poll_is_due = UINT32_MAX;
    FOR_EACH (blockage, *blockages) {
        own->wants |= blockage->wants;
        if (blockage->wants & WANTS_TO_POLL && blockage->ticket.due < own->poll_is_due)
            own->poll_is_due = blockage->ticket.due;
        if (own->blockage_count < MOST_BLOCKAGES)
            own->blockages[own->blockage_count++] = *blockage;
    }
}

void note_rank_ended(void) {
    if (board)
        own_notice()->ended = true;
}

void set_message_waits(void (*look)(MessageWait *waits)) {
    look_at_mpi = look;
}

void look_at_message_waits(MessageWait *waits) {
    memset(waits, 0, (size_t)rank_count() * sizeof *waits);
    if (look_at_mpi)
        look_at_mpi(waits);
}

static bool is_current(const Notice *notice) {
    return !notice->ended && notice->rests && notice->seen == board->changes;
}

static bool waits_here(const Notice *notice) {
    return is_current(notice) && notice->threads_wait;
}

static bool all_rest(const MessageWait *waits) {
    for (int rank = 0; rank < rank_count(); rank++) {
        const Notice *notice = &board->notices[rank];
        if (!notice->ended && !waits_here(notice) &&
            !(waits[rank].at_rest && (!notice->has_jobs || is_current(notice))))
            return false;
    }
    return true;
}

static bool is_proved(const MessageWait *waits) {
    static bool counting;
    static uint32_t since;
    static uint64_t looks_then[MOST_RANKS];
    bool goes_on = counting && since == board->changes, proved = true;
    since = board->changes;
    counting = all_rest(waits);
    for (int rank = 0; rank < rank_count(); rank++) {
        const Notice *notice = &board->notices[rank];
        if (!goes_on)
            looks_then[rank] = notice->looks;
        proved &= !is_current(notice) || notice->looks >= looks_then[rank] + LOOKS_IN_VAIN;
    }
    return goes_on && counting && proved;
}

static void give_turn(void) {
    for (int step = 1; step <= rank_count(); step++) {
        int rank = (board->turn + step) % rank_count();
        if (is_current(&board->notices[rank]) && board->notices[rank].wants & WANTS_TURN) {
            board->turn = rank;
            board->turn_is_open = true;
            board->turns++;
            return;
        }
    }
}

// Returns false if nobody wants anything.
static bool end_standstill(void) {
    Wants wants = 0;
    bool poll_is_due = false;
    for (const Notice *notice = board->notices; notice < board->notices + rank_count(); notice++) {
        wants |= is_current(notice) ? notice->wants : 0;
        poll_is_due |= is_current(notice) && notice->poll_is_due <= board->grants;
    }
    if (!wants)
        return false;
    if (wants == WANTS_TO_POLL || (poll_is_due && board->passes_in_a_row < MOST_PASSES_IN_A_ROW)) {
        board->grants += poll_is_due ? 0 : LONGEST_DELAY;
        board->passes_in_a_row += wants != WANTS_TO_POLL;
        board->grants_at_pass = board->grants;
        board->passes++;
    } else {
        if (wants & WANTS_ROUND)
            board->rounds++;
        else
            give_turn();
        board->grants++;
        board->passes_in_a_row = 0;
    }
    note_change();
    return true;
}

uint32_t rounds_so_far(void) {
    return the_board()->rounds;
}

PollTicket poll_ticket(uint32_t delay) {
    return (PollTicket){the_board()->passes, board->grants + delay};
}

bool may_poll_again(PollTicket ticket) {
    return board->passes != ticket.passes && board->grants_at_pass >= ticket.due;
}

bool take_turn(void) {
    HOLD_COMMONS();
    bool taken = the_board()->turn_is_open && board->turn == this_rank() % rank_count();
    board->turn_is_open &= !taken;
    return taken;
}

uint32_t changes_besides_turns(void) {
    HOLD_COMMONS();
    return the_board()->changes - board->turns;
}

typedef struct {
    Finding finding;
    Arena notes;
    const Blockage *first, *unsure;
} Listing;

static void list_blockages(Listing *listing, int rank, bool effects) {
    const Notice *notice = &board->notices[rank];
    Phrase whose = rank_count() > 1 ? phrase("rank %d: ", rank) : (Phrase){""};
    for (int i = 0; is_current(notice) && i < notice->blockage_count; i++) {
        const Blockage *blockage = &notice->blockages[i];
        if (blockage->is_effect != effects)
            continue;
        const char *note =
            arena_format(&listing->notes, "%s%s %s", whose.text, blockage->who, blockage->what);
        if (*blockage->file)
            locate(&listing->finding, (Site){.file = blockage->file, .line = blockage->line}, note);
        locate(&listing->finding, site_of(&blockage->place),
               *blockage->file ? "launched here" : note);
        listing->unsure = blockage->may_give_up ? blockage : listing->unsure;
        bool leads = !listing->first || (blockage->is_root && !listing->first->is_root);
        listing->first = leads ? blockage : listing->first;
        if ((leads || !listing->finding.advice) && *blockage->advice)
            listing->finding.advice = blockage->advice;
    }
}

static bool has_cause(const Notice *notice) {
    for (int i = 0; is_current(notice) && i < notice->blockage_count; i++)
        if (!notice->blockages[i].is_effect)
            return true;
    return false;
}

// The finding names the rank that reports it, so that is rather one which has a cause to show.
static int reporter(void) {
    int found = -1;
    for (int rank = rank_count() - 1; rank >= 0; rank--)
        if (waits_here(&board->notices[rank]) &&
            (found < 0 || has_cause(&board->notices[rank]) || !has_cause(&board->notices[found])))
            found = rank;
    return found;
}

static void report_deadlock(const MessageWait *waits) {
    Listing listing = {.finding = {.kind = "deadlock", .severity = SEVERITY_ERROR}};
    int ranks = rank_count();
    for (int i = 0; i < ranks; i++)
        list_blockages(&listing, (this_rank() + i) % ranks, false);
    for (int rank = 0; rank < ranks; rank++)
        if (waits[rank].at_rest)
            locate(&listing.finding, site_of(&waits[rank].place),
                   arena_format(&listing.notes, "rank %d waits in %s %s", rank, waits[rank].call,
                                waits[rank].what));
    for (int i = 0; i < ranks; i++)
        list_blockages(&listing, (this_rank() + i) % ranks, true);
    if (listing.unsure) {
        listing.finding.advice = "Unless it gives up in the end, this is a deadlock.";
        stop_unsupported(&listing.finding,
                         "a wait as long as that of %s, which has polled millions of times while "
                         "nothing else could go on",
                         listing.unsure->who);
    }
    const Blockage *first =
        listing.first ? listing.first : &(Blockage){.who = "the program", .what = "waits"};
    report(&listing.finding, "%s %s, and nothing else can go on: a deadlock", first->who,
           first->what);
}

// When one rank ends, mpirun ends the others.
static _Noreturn void end_together(void) {
    commons_unlock();
    fflush(stdout);
    board->ending--;
    for (int nap = 0; board->ending > 0 && nap < MOST_NAPS_AT_END; nap++)
        await_change(board->changes);
    _exit(1);
}

void end_if_at_standstill(const MessageWait *waits) {
    HOLD_COMMONS();
    if (!the_board()->reported && is_proved(waits) && reporter() == this_rank() % rank_count() &&
        !end_standstill()) {
        report_deadlock(waits);
        board->reported = true;
        for (int rank = 0; rank < rank_count(); rank++)
            board->ending += waits_here(&board->notices[rank]);
    }
    if (board->reported)
        end_together();
}

#include "sim/runtime/nvshmem/meeting.h"

#include "sim/runtime/memory/address_map.h"
#include "sim/runtime/nvshmem/symmetric.h"
#include "sim/runtime/queue/waiting.h"
#include "sim/runtime/ranks/commons.h"
#include "sim/runtime/work/allocator.h"
#include "sim/trace/nvshmem_notes.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    char call[64], file[sizeof((Blockage){0}).file];
    int line;
    PortableSite place;
    Purpose purpose;
    Card card;
} Word;

// A member is at most one meeting ahead of any other.
typedef struct {
    BufferName workspace;
    _Atomic enum { ABSENT, SEATED, KNOWS_ALL } stage;
    Word words[2];
} Seat;

typedef struct Venue {
    Seat *seats;
    void *workspaces[MOST_RANKS];
    uint64_t meetings; // that this PE has come to
    const void *holder;
    Word word; // the holder's
} Venue;

const char meeting_advice[] =
    "Every PE of the team must make the same collective calls in the same order. nvshmem_malloc, "
    "nvshmem_free and nvshmem_finalize are collective too.";

static Phrase venue_name(const Team *team) {
    return phrase("%s-%" PRIx64, world.name.text, team->key);
}

// The first member that has not come as far as this one, or the team's size.
static int first_behind(const Team *team) {
    const Seat *seats = team->venue->seats;
    int member = 0;
    while (member < team->members.size && seats[member].stage >= seats[team->members.me].stage)
        member++;
    return member;
}

static bool all_keep_up(void *team) {
    return first_behind(team) == ((Team *)team)->members.size;
}

static void explain_seats(const void *state, Blockage *blockage) {
    const Team *team = state;
    snprintf(blockage->what, sizeof blockage->what, "waits for PE %d to make the team too",
             team->members.pes[first_behind(team) % team->members.size]);
}

static void reach_stage(Team *team, int stage) {
    team->venue->seats[team->members.me].stage = stage;
    note_change();
    wait_until(&(Condition){all_keep_up, explain_seats}, team);
}

// Each member opens the others' flags now, since one that ends early takes its own away.
void venue_open(Team *team) {
    Venue *venue = team->venue = NEW(Venue);
    venue->seats = commons_open(venue_name(team).text, (size_t)team->members.size * sizeof(Seat));
    Allocation *own = allocation_create(MEMORY_VARIABLE, own_device(), sizeof(HalolabWorkspace));
    memset(own->region.bytes, 0, sizeof(HalolabWorkspace));
    own->permanent = true;
    note_purpose(own, TEAM_WORKSPACE);
    venue->seats[team->members.me].workspace = allocation_export(own);
    reach_stage(team, SEATED);
    for (int member = 0; member < team->members.size; member++) {
        Allocation *workspace =
            member == team->members.me ? own : allocation_import(venue->seats[member].workspace);
        venue->workspaces[member] = allocation_pointer(workspace);
        HOLD_FLAGS();
        flag_in(workspace, 0, sizeof(uint64_t));
    }
    reach_stage(team, KNOWS_ALL);
}

void venue_close(Team *team) {
    for (int member = 0; member < team->members.size; member++)
        if (workspace_of(team, member))
            allocation_free(workspace_of(team, member));
    commons_close(team->venue->seats);
    commons_remove(venue_name(team).text);
    free(team->venue);
}

Allocation *workspace_of(const Team *team, int member) {
    return allocation_at(team->venue->workspaces[member]);
}

bool team_enter(Team *team, const void *holder, const Origin *origin, Purpose purpose, Card card) {
    Venue *venue = team->venue;
    if (!workspace_of(team, team->members.me)) {
        complain(origin, MISUSE, "Call nvshmem_finalize first.", "is called after cudaDeviceReset");
        end_this_pe();
    }
    if (venue->holder)
        return false;
    if (purpose.kind == HALOLAB_BROADCAST &&
        (purpose.detail < 0 || purpose.detail >= team->members.size))
        complain(origin, "invalid-pe", "The root is counted within the team.",
                 "is given root %d, but the team's PEs are 0 to %d", purpose.detail,
                 team->members.size - 1);
    if (purpose.kind >= HALOLAB_BROADCAST && purpose.kind <= HALOLAB_ALLTOALL) {
        purpose.count *= size_of_type(purpose.type);
        purpose.type = HALOLAB_UNSIGNED + 1;
    }
    venue->holder = holder;
    venue->word = (Word){.line = origin->in_kernel.line,
                         .place = portable_site_of(origin->host),
                         .purpose = purpose,
                         .card = card};
    snprintf(venue->word.call, sizeof venue->word.call, "%s", origin->name);
    snprintf(venue->word.file, sizeof venue->word.file, "%s",
             origin->in_kernel.file ? origin->in_kernel.file : "");
    return true;
}

const void *meeting_holder(const Team *team) {
    return team->venue->holder;
}

void team_leave(Team *team) {
    team->venue->holder = NULL;
    note_change();
}

static Word *word_of(const Team *team, int member) {
    return &team->venue->seats[member].words[team->venue->meetings % 2];
}

uint64_t team_arrive(Team *team) {
    flag_prepare(flag_in(workspace_of(team, team->members.me), 0, sizeof(uint64_t)), FLAG_IS_SET);
    team->venue->meetings++;
    *word_of(team, team->members.me) = team->venue->word;
    return team->venue->meetings;
}

// The others read the root's source between the two meetings.
bool meeting_follows(const Team *team, int member, bool is_last) {
    const Purpose *purpose = &team->venue->word.purpose;
    int me = team->members.me;
    return member != me &&
           (purpose->kind != HALOLAB_BROADCAST || purpose->detail == (is_last ? me : member));
}

Comparison meeting_comparison(const Team *team) {
    return (Comparison){HALOLAB_UNSIGNED + sizeof(uint64_t), NVSHMEM_CMP_GE, team->venue->meetings};
}

Card meeting_card(const Team *team, int member) {
    return word_of(team, member)->card;
}

static int first_absent(const Team *team) {
    int member = 0;
    while (member < team->members.size &&
           ((HalolabWorkspace *)workspace_of(team, member)->region.bytes)->arrivals >=
               team->venue->meetings)
        member++;
    return member;
}

static void locate_word(Finding *finding, const Word *word, const char *note) {
    locate(finding,
           *word->file ? (Site){.file = word->file, .line = word->line} : site_of(&word->place),
           note);
}

static void report_disagreement(const Word *own, const Word *first, int pe) {
    const Purpose *a = &own->purpose, *b = &first->purpose;
    bool of_memory = a->kind == b->kind && (a->kind == MEET_TO_ALLOCATE || a->kind == MEET_TO_FREE);
    Finding finding = {.kind = of_memory ? "unequal-allocation" : "mismatched-collective",
                       .severity = SEVERITY_ERROR,
                       .advice = meeting_advice};
    if (of_memory)
        finding.advice = "The heap is symmetric only if all PEs allocate and free alike. Where "
                         "their parts differ in size, each must allocate the largest.";
    Phrase note = phrase("PE %d called it here", pe);
    locate_word(&finding, own, "called here");
    locate_word(&finding, first, note.text);
    if (a->kind != b->kind ||
        (a->kind != MEET_TO_SPLIT &&
         (a->type != b->type || (a->detail != b->detail && a->kind != HALOLAB_BROADCAST))))
        report(&finding, "%s meets PE %d's %s", own->call, pe, first->call);
    else if (a->kind == MEET_TO_FREE)
        report(&finding, "%s frees another object than PE %d does", own->call, pe);
    else if (a->kind == MEET_TO_SPLIT)
        report(&finding, "%s asks for other teams than PE %d does", own->call, pe);
    else if (a->detail != b->detail)
        report(&finding, "%s has root %d, but PE %d's has root %d", own->call, a->detail, pe,
               b->detail);
    else
        report(&finding, "%s is for %s, but PE %d's is for %" PRIu64, own->call,
               counted(a->count, size_of_type(a->type) > 1 ? "element" : "byte").text, pe,
               b->count);
}

// The first member that differs says so, and ends. The others wait for that.
static bool all_agree(const Team *team) {
    const Purpose *first = &word_of(team, 0)->purpose;
    for (int member = 1; member < team->members.size; member++) {
        const Purpose *other = &word_of(team, member)->purpose;
        if (other->kind == first->kind && other->type == first->type &&
            other->detail == first->detail && other->count == first->count)
            continue;
        if (member != team->members.me)
            return false;
        report_disagreement(word_of(team, member), word_of(team, 0), team->members.pes[0]);
        end_this_pe();
    }
    return true;
}

bool meeting_is_complete(const Team *team) {
    return first_absent(team) == team->members.size && all_agree(team);
}

void explain_meeting(const Team *team, const void *holder, char *text, size_t size) {
    if (team->venue->holder != holder)
        snprintf(text, size, "waits for this PE's %s to end", team->venue->word.call);
    else
        snprintf(text, size, "waits for PE %d to call it too",
                 team->members.pes[first_absent(team) % team->members.size]);
}

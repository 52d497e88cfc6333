#include "sim/runtime/work/fatbin.h"

#include <ctype.h>
#include <fatbinary_section.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// How a container begins.
typedef struct {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t body_bytes;
} Header;

typedef struct {
    const char *start;
    size_t length;
    long target;
} Candidate;

typedef LIST(Candidate) Candidates;

static long target_of(const char *text, size_t length) {
    static const char opening[] = "\n.target sm_";
    const char *at = memmem(text, length, opening, sizeof opening - 1), *end = text + length;
    long target = 0;
    for (at = at ? at + sizeof opening - 1 : end;
         at < end && isdigit((unsigned char)*at) && target < 1000; at++)
        target = 10 * target + *at - '0';
    return target;
}

static bool fits_better(long target, long other, long capability) {
    return other > capability ? target < other : target > other && target <= capability;
}

static void add_best(Candidates *chosen, const void *container, long capability) {
    static const char opening[] = "\n.version ";
    const Header *header = container;
    const char *at = (const char *)container + header->header_bytes, *end = at + header->body_bytes;
    Candidate best = {0};
    while ((at = memmem(at, (size_t)(end - at), opening, sizeof opening - 1))) {
        size_t length = strnlen(at, (size_t)(end - at));
        long target = target_of(at, length);
        if (!best.start || fits_better(target, best.target, capability))
            best = (Candidate){at, length, target};
        at += length;
    }
    if (best.start)
        PUSH(*chosen, best);
}

static Candidates choose(const __fatBinC_Wrapper_t *fatbin, long capability) {
    Candidates chosen = {0};
    if (fatbin->version != FATBINC_LINK_VERSION)
        add_best(&chosen, fatbin->data, capability);
    else
        for (const void *const *part = fatbin->filename_or_fatbins; part && *part; part++)
            add_best(&chosen, *part, capability);
    return chosen;
}

PtxTexts fatbin_texts(const void *wrapper, long capability) {
    Candidates chosen = choose(wrapper, capability);
    PtxTexts texts = {0};
    FOR_EACH (text, chosen)
        PUSH(texts, strndup(text->start, text->length));
    LIST_FREE(chosen);
    return texts;
}

long fatbin_target(const void *wrapper, long capability) {
    Candidates chosen = choose(wrapper, capability);
    long newest = 0;
    FOR_EACH (text, chosen)
        newest = text->target > newest ? text->target : newest;
    LIST_FREE(chosen);
    return newest;
}

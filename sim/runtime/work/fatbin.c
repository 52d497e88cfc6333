#include "sim/runtime/work/fatbin.h"

#include "support/text.h"

#include <ctype.h>
#include <fatbinary_section.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

// How a container begins.
typedef struct {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t body_bytes;
} Header;

// The letters, digits and underscores that follow the opening, if it is there.
static char *name_after(PtxText text, const char *opening) {
    const char *at = memmem(text.start, text.length, opening, strlen(opening));
    const char *end = text.start + text.length, *start = at ? at + strlen(opening) : end;
    for (at = start; at < end && (isalnum((unsigned char)*at) || *at == '_');)
        at++;
    return format_string("%.*s", (int)(at - start), start);
}

// Higher for a text that suits the GPU better.
static long fitness(PtxText text, const Architecture *gpu) {
    char *name = name_after(text, "\n.target sm_"), *targets = name_after(text, BUILT_FOR_START);
    CodeVersion version = code_version_at(name), picked = architecture_picks(gpu, targets);
    free(name);
    free(targets);
    long rank = code_version_rank(version);
    if (rank == code_version_rank(picked))
        return LONG_MAX;
    return version.number <= 10L * gpu->major + gpu->minor ? rank : -rank;
}

static void add_best(PtxTexts *chosen, const void *container, const Architecture *gpu) {
    static const char opening[] = "\n.version ";
    const Header *header = container;
    const char *at = (const char *)container + header->header_bytes, *end = at + header->body_bytes;
    PtxText best = {0};
    for (const char *before = at;
         (at = memmem(at, (size_t)(end - at), opening, sizeof opening - 1)); before = at) {
        PtxText text = {at, strnlen(at, (size_t)(end - at)), before};
        if (!best.start || fitness(text, gpu) > fitness(best, gpu))
            best = text;
        at += text.length;
    }
    if (best.start)
        PUSH(*chosen, best);
}

PtxTexts fatbin_texts(const void *wrapper, const Architecture *gpu) {
    const __fatBinC_Wrapper_t *fatbin = wrapper;
    PtxTexts chosen = {0};
    if (fatbin->version != FATBINC_LINK_VERSION)
        add_best(&chosen, fatbin->data, gpu);
    else
        for (const void *const *part = fatbin->filename_or_fatbins; part && *part; part++)
            add_best(&chosen, *part, gpu);
    return chosen;
}

static bool has(PtxText text, const char *words) {
    return memmem(text.start, text.length, words, strlen(words)) != NULL;
}

// They are the last string before the text, if there are any.
static const char *options_for(PtxText text) {
    const char *end = text.start;
    while (end > text.before && (end[-1] == '\n' || !end[-1]))
        end--;
    const char *start = end;
    while (start > text.before && start[-1])
        start--;
    return end > start && end[-1] == ' ' && !*end ? start : "";
}

KernelSource fatbin_source_of(const void *wrapper, const Architecture *gpu, const char *symbol) {
    KernelSource source = {0};
    PtxTexts texts = fatbin_texts(wrapper, gpu);
    char *entry = format_string(".entry %s(", symbol);
    FOR_EACH (text, texts) {
        if (!has(*text, entry))
            continue;
        char *target = name_after(*text, "\n.target ");
        source = (KernelSource){*text, phrase("%s", target), options_for(*text)};
        free(target);
    }
    free(entry);
    LIST_FREE(texts);
    return source;
}

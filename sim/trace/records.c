#include "sim/trace/records.h"

#include "sim/machine/machine.h"

#include <string.h>

#define NUMBER(field) ((field) = (__typeof__(field))code_number(coder, field))
#define BELOW(field, limit) ((field) = (__typeof__(field))code_below(coder, field, limit))
#define INT(field) ((field) = code_int(coder, field))
#define STRING(field) ((field) = code_string(coder, field))

// No address or size is as large, so sums of them cannot overflow.
#define ADDRESS_LIMIT (1ULL << 60)

static void code_frames(Coder *coder, Site *site) {
    Blob frames = code_blob(coder, (Blob){(const char *)site->frames,
                                          (size_t)site->frame_count * sizeof site->frames[0]});
    coder->failed |= frames.size > sizeof site->frames;
    if (coder->reading && !coder->failed) {
        memcpy(site->frames, frames.bytes, frames.size);
        site->frame_count = (int)(frames.size / sizeof site->frames[0]);
    }
}

static void code_site(Coder *coder, Site *site) {
    if (code_number(coder, site->file != NULL)) {
        STRING(site->file);
        INT(site->line);
    } else {
        code_frames(coder, site);
    }
}

// Many footprints have the same few sites, so they are kept as blobs, which are shared.
static const Site *code_shared_site(Coder *coder, const Site *site) {
    Blob blob = code_blob(coder, (Blob){(const char *)site, sizeof *site});
    site = (const Site *)blob.bytes;
    coder->failed |= blob.size != sizeof *site || site->file || site->frame_count < 0 ||
                     site->frame_count > SITE_FRAMES;
    return coder->failed ? NULL : site;
}

void code_object(Coder *coder, LoadedObject *object) {
    STRING(object->path);
    NUMBER(object->start);
    NUMBER(object->end);
    NUMBER(object->bias);
}

void code_buffer(Coder *coder, Buffer *buffer) {
    NUMBER(buffer->id);
    BELOW(buffer->kind, MEMORY_KINDS);
    BELOW(buffer->device, MOST_GPUS);
    BELOW(buffer->address, ADDRESS_LIMIT);
    BELOW(buffer->size, ADDRESS_LIMIT);
    code_site(coder, &buffer->site);
    NUMBER(buffer->is_alias);
    BELOW(buffer->owner, MOST_RANKS);
    NUMBER(buffer->owners_id);
}

// A host address is long, but lies near the one before it.
static void code_range(Coder *coder, ByteRange *range, uint64_t *previous) {
    uint64_t step = range->offset - *previous;
    step = code_number(coder, step << 1 ^ -(step >> 63));
    *previous = range->offset = *previous + (step >> 1 ^ -(step & 1));
    NUMBER(range->length);
    NUMBER(range->count);
    if (range->count > 1)
        NUMBER(range->stride);
    unsigned __int128 end =
        (unsigned __int128)range->stride * (range->count - 1) + range->offset + range->length;
    coder->failed |=
        coder->reading && (range->length == 0 || range->count == 0 || end > ADDRESS_LIMIT ||
                           (range->count > 1 && range->stride < range->length));
}

static void code_footprint(Coder *coder, Footprint *footprint, size_t buffers, uint64_t *previous) {
    bool has_site = footprint->site;
    bool *flags[] = {
        &footprint->write, &footprint->atomic,      &footprint->in_call, &footprint->allocation,
        &has_site,         &footprint->system_wide, &footprint->afar,    &footprint->by_return};
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        bits |= (uint64_t)*flags[i] << i;
    NUMBER(bits);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        *flags[i] = bits >> i & 1;
    BELOW(footprint->buffer, buffers);
    NUMBER(footprint->bytes);
    if (has_site)
        footprint->site = code_shared_site(coder, footprint->site);
    CODE_EACH (coder, range, footprint->ranges)
        code_range(coder, range, previous);
    coder->failed |= coder->reading && footprint->ranges.count == 0;
}

static void code_earlier(Coder *coder, OperationIds *ids, OperationId own) {
    CODE_EACH (coder, id, *ids)
        *id = own - 1 - (OperationId)code_below(coder, own - 1 - *id, own - 1);
}

static void code_order(Coder *coder, Operation *operation) {
    code_earlier(coder, &operation->after, operation->id);
    code_earlier(coder, &operation->met, operation->id);
    CODE_EACH (coder, use, operation->queues) {
        BELOW(use->kind, QUEUE_KINDS);
        INT(use->number);
        NUMBER(use->adds);
    }
    CODE_EACH (coder, stamp, operation->remote) {
        INT(stamp->rank);
        NUMBER(stamp->operation);
    }
    NUMBER(operation->unpromised);
    NUMBER(operation->by_caller);
    NUMBER(operation->one_way);
    NUMBER(operation->in_graph);
    BELOW(operation->request, operation->id);
}

static void code_job(Coder *coder, Operation *operation) {
    NUMBER(operation->is_job);
    if (operation->is_job)
        BELOW(operation->library, LIBRARIES);
    if (operation->kind == OPERATION_PIECE) {
        BELOW(operation->job, operation->id);
        NUMBER(operation->by_luck);
        NUMBER(operation->is_whole);
    }
    CODE_EACH (coder, shipment, operation->shipments) {
        BELOW(shipment->node, MOST_NODES);
        BELOW(shipment->device, MOST_GPUS);
        NUMBER(shipment->inward);
        NUMBER(shipment->bytes);
    }
}

static void code_place(Coder *coder, FlagPlace *word, size_t buffers) {
    BELOW(word->buffer, buffers);
    NUMBER(word->offset);
}

static void code_completion(Coder *coder, Operation *operation, size_t buffers) {
    if (!code_number(coder, operation->open.count || operation->quiets || operation->fences ||
                                operation->signalled || operation->signals.count))
        return;
    BELOW(operation->quiets, BOTH_SIDES + 1);
    BELOW(operation->fences, BOTH_SIDES + 1);
    NUMBER(operation->signalled);
    uint64_t previous = 0;
    CODE_EACH (coder, transfer, operation->open) {
        code_footprint(coder, &transfer->footprint, buffers, &previous);
        BELOW(transfer->kind, OPEN_KINDS);
        BELOW(transfer->sides, BOTH_SIDES + 1);
        BELOW(transfer->target, MOST_RANKS);
        code_place(coder, &transfer->signal, buffers);
    }
    CODE_EACH (coder, use, operation->signals) {
        code_place(coder, &use->word, buffers);
        BELOW(use->kind, SIGNAL_KINDS);
        NUMBER(use->value);
        NUMBER(use->span);
        NUMBER(use->is_repeat);
    }
}

static void code_kernel_lines(Coder *coder, Operation *operation, size_t buffers) {
    CODE_EACH (coder, line, operation->traffic) {
        STRING(line->file);
        INT(line->line);
        NUMBER(line->write);
        NUMBER(line->bytes);
        NUMBER(line->sectors);
    }
    CODE_EACH (coder, reach, operation->reaches) {
        STRING(reach->file);
        INT(reach->line);
        BELOW(reach->buffer, buffers);
        NUMBER(reach->write);
        NUMBER(reach->start);
        NUMBER(reach->end);
    }
}

void code_operation(Coder *coder, Operation *operation, size_t buffers) {
    BELOW(operation->kind, OPERATION_KINDS);
    STRING(operation->name);
    code_site(coder, &operation->site);
    INT(operation->thread);
    INT(operation->team_thread);
    INT(operation->pthread);
    BELOW(operation->device, MOST_GPUS);
    INT(operation->stream);
    INT(operation->stream_number);
    operation->start = code_double(coder, operation->start);
    operation->end = code_double(coder, operation->end);
    operation->cost.seconds = code_double(coder, operation->cost.seconds);
    operation->cost.share = code_double(coder, operation->cost.share);
    if (code_number(coder, operation->busy != 0))
        operation->busy = code_double(coder, operation->busy);
    operation->priority =
        -(int)code_below(coder, (uint64_t)-operation->priority, 1 - HIGHEST_PRIORITY);
    BELOW(operation->peer, MOST_RANKS);
    if (operation->kind == OPERATION_SEND) {
        NUMBER(operation->buffered_bytes);
        NUMBER(operation->attached_bytes);
    }
    BELOW(operation->route, ROUTES);
    code_order(coder, operation);
    code_job(coder, operation);
    uint64_t previous = 0;
    CODE_EACH (coder, footprint, operation->footprints)
        code_footprint(coder, footprint, buffers, &previous);
    code_completion(coder, operation, buffers);
    code_kernel_lines(coder, operation, buffers);
    coder->failed |=
        coder->reading && operation->kind == OPERATION_COPY && operation->footprints.count != 2;
}

void code_finding(Coder *coder, Finding *finding) {
    STRING(finding->kind);
    BELOW(finding->severity, SEVERITIES);
    STRING(finding->message);
    STRING(finding->advice);
    INT(finding->thread);
    BELOW(finding->location_count, FINDING_LOCATIONS + 1);
    for (int i = 0; i < finding->location_count; i++) {
        code_site(coder, &finding->locations[i].site);
        STRING(finding->locations[i].note);
    }
}

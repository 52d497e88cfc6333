#include "sim/mpi/variables.h"

#include "sim/mpi/debug_entries.h"

#include <link.h>
#include <threads.h>
#include <unwind.h>

enum { MOST_LINKS = 32, MOST_STACK_BYTES = 1 << 30 };

typedef struct {
    const char *name;
    int64_t location;
    uint64_t size;
    const DebugEntry *type;
    const DebugEntry *function, *scope; // NULL for a static one
    const DebugEntry *varying;          // the type of an array of variable length
} Variable;

static DebugEntries debug;
static LIST(Variable) variables;
static uintptr_t bias, image_start = UINTPTR_MAX, image_end;

static const DebugEntry *at(uint32_t offset) {
    return debug_entry_at(&debug, offset);
}

static uint64_t word_in_frame(uintptr_t top, int64_t location) {
    return *(const uint64_t *)(top + (uintptr_t)location);
}

static uint64_t length_of(const DebugEntry *axis, uintptr_t top) {
    return top && axis->whereabouts == TOLD_IN_FRAME ? word_in_frame(top, axis->location) + 1
                                                     : axis->size;
}

// With the top of its frame, or 0.
static uint64_t size_of(const DebugEntry *type, uintptr_t top) {
    uint64_t elements = 1;
    for (int links = 0; type && links < MOST_LINKS; links++, type = at(type->type)) {
        if (type->size > 0)
            return elements * type->size;
        const DebugEntry *axis = type + 1;
        for (;
             type->tag == TAG_ARRAY && axis <= &LAST(debug.entries) && axis->parent == type->offset;
             axis++)
            elements *= length_of(axis, top);
    }
    return 0;
}

// Arrays, typedefs and qualifiers have no size of their own.
static const DebugEntry *element_of(const DebugEntry *type) {
    for (int links = 0; type && !type->size && links < MOST_LINKS; links++)
        type = at(type->type);
    return type && type->size ? type : NULL;
}

static bool is_struct(const DebugEntry *type) {
    return type && (type->tag == TAG_STRUCT || type->tag == TAG_CLASS);
}

static NumberType number_in(const DebugEntry *type, uint64_t offset, int depth);

// An empty base lies where a member does. A bit field has a size of its own, and may have no place.
static NumberType number_in_struct(const DebugEntry *type, uint64_t offset, int depth) {
    NumberType found = {"padding", 0, false};
    for (const DebugEntry *member = type + 1;
         member <= &LAST(debug.entries) && member->parent >= type->offset; member++) {
        if (member->parent != type->offset ||
            (member->tag != TAG_MEMBER && member->tag != TAG_BASE_CLASS))
            continue;
        uint64_t within = offset - (uint64_t)member->location, size = size_of(at(member->type), 0);
        bool is_placed = member->whereabouts == LIES_IN_STRUCT && size > 0;
        if (is_placed && within >= size)
            continue;
        NumberType number = is_placed && !member->size
                                ? number_in(at(member->type), within, depth + 1)
                                : (NumberType){0};
        if (number.size > 0)
            return number;
        found = number.name ? found : number;
    }
    return found;
}

static NumberType number_in(const DebugEntry *type, uint64_t offset, int depth) {
    if (!(type = element_of(type)) || depth == MOST_LINKS)
        return (NumberType){0};
    if (is_struct(type))
        return number_in_struct(type, offset % type->size, depth);
    if (type->tag == TAG_POINTER)
        return (NumberType){"a pointer", (unsigned)type->size, false};
    bool is_too_wide = type->encoding != ENCODING_REAL && type->size > sizeof(int64_t); // for MPI
    if (type->tag != TAG_BASIC_TYPE || is_too_wide ||
        (type->encoding != ENCODING_REAL && type->encoding != ENCODING_SIGNED &&
         type->encoding != ENCODING_UNSIGNED))
        return (NumberType){0};
    return (NumberType){type->name, (unsigned)type->size, type->encoding == ENCODING_REAL};
}

NumberType number_held_at(const Holder *holder, uintptr_t address) {
    uint64_t offset = address - (uintptr_t)holder->bytes.start;
    return offset < holder->bytes.bytes ? number_in(holder->type, offset, 0) : (NumberType){0};
}

bool are_whole_structs(const Holder *holder, HostBytes span) {
    const DebugEntry *type = element_of(holder->type);
    return is_struct(type) && span.bytes % type->size == 0 &&
           ((uintptr_t)span.start - (uintptr_t)holder->bytes.start) % type->size == 0;
}

static void add_variable(const DebugEntry *entry) {
    Variable variable = {.location = entry->location};
    const DebugEntry *said = entry;
    for (int links = 0; said && links < MOST_LINKS; links++, said = at(said->original)) {
        variable.name = variable.name ? variable.name : said->name;
        variable.type = variable.size ? variable.type : at(said->type);
        variable.size = variable.size ? variable.size : size_of(at(said->type), 0);
    }
    variable.varying = entry->whereabouts == TOLD_IN_FRAME ? at(entry->type) : NULL;
    bool in_frame = entry->whereabouts != LIES_AT_ADDRESS;
    for (const DebugEntry *outer = at(entry->parent); in_frame && outer && !variable.function;
         outer = at(outer->parent)) {
        variable.scope = variable.scope || !outer->range_count ? variable.scope : outer;
        variable.function = outer->tag == TAG_FUNCTION ? outer : NULL;
    }
    bool has_size = entry->whereabouts == TOLD_IN_FRAME ? variable.varying && !variable.size
                                                        : variable.size > 0;
    if (variable.name && has_size && (!in_frame || (variable.function && variable.scope)))
        PUSH(variables, variable);
}

static void read_variables(void) {
    debug = debug_entries_read("/proc/self/exe");
    FOR_EACH (entry, debug.entries)
        if (entry->whereabouts && (entry->tag == TAG_VARIABLE || entry->tag == TAG_PARAMETER))
            add_variable(entry);
}

// The first object is the executable.
static int note_image(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size, (void)unused;
    bias = info->dlpi_addr;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD) {
            image_start = image_end ? image_start : bias + part->p_vaddr;
            image_end = bias + part->p_vaddr + part->p_memsz;
        }
    return true;
}

__attribute__((constructor)) static void find_image(void) {
    dl_iterate_phdr(note_image, NULL);
}

static bool is_in_image(uintptr_t address) {
    return address >= image_start && address < image_end;
}

typedef struct {
    uintptr_t sought;
    uintptr_t code, top; // of the frame that holds it
} Frame;

// At each step the unwinder has the canonical frame address of the frame before.
static _Unwind_Reason_Code climb(struct _Unwind_Context *context, void *argument) {
    Frame *frame = argument;
    if (_Unwind_GetCFA(context) > frame->sought) {
        frame->top = _Unwind_GetCFA(context);
        return _URC_END_OF_STACK;
    }
    frame->code = _Unwind_GetIP(context) - 1;
    return _URC_NO_REASON;
}

// `top` is 0 unless the address is on the calling thread's stack.
static Frame frame_holding(uintptr_t address) {
    Frame frame = {.sought = address};
    if (address - (uintptr_t)&frame < MOST_STACK_BYTES)
        _Unwind_Backtrace(climb, &frame);
    return frame;
}

static bool covers(const DebugEntry *scope, uintptr_t code) {
    const CodeRange *first = debug.ranges.items + scope->first_range;
    for (const CodeRange *range = first; range < first + scope->range_count; range++)
        if (code - bias >= range->start && code - bias < range->end)
            return true;
    return false;
}

// An array of variable length whose declaration is still to come has whatever was in the frame.
static HostBytes bytes_of(const Variable *variable, uintptr_t base) {
    if (!variable->varying)
        return (HostBytes){(void *)(base + (uintptr_t)variable->location), variable->size};
    uint64_t start = word_in_frame(base, variable->location),
             size = size_of(variable->varying, base);
    bool is_in_frame = start < base && base - start < MOST_STACK_BYTES && size <= base - start;
    return (HostBytes){(void *)start, is_in_frame ? size : 0};
}

// Variables of different blocks may share their bytes, and the compiler may have merged the blocks'
// calls. So any one that holds the whole span acquits it.
Holder variable_holding(HostBytes span) {
    static once_flag once = ONCE_FLAG_INIT;
    bool is_static = is_in_image((uintptr_t)span.start);
    Frame frame =
        is_static ? (Frame){.sought = (uintptr_t)span.start} : frame_holding((uintptr_t)span.start);
    Holder found = {0};
    InnerScope scope = {0};
    size_t candidates = 0, in_scope = 0;
    bool is_held = false;
    if (!is_static && !(frame.top && is_in_image(frame.code)))
        return found;
    call_once(&once, read_variables);
    uintptr_t ceiling = frame.top;
    FOR_EACH (variable, variables) {
        if (is_static != !variable->function ||
            (!is_static && !covers(variable->function, frame.code)))
            continue;
        HostBytes bytes = bytes_of(variable, is_static ? bias : frame.top);
        uintptr_t start = (uintptr_t)bytes.start;
        if (!variable->varying && start > frame.sought && start < ceiling)
            ceiling = start;
        if (frame.sought - start >= bytes.bytes)
            continue;
        is_held |= span.bytes <= start + bytes.bytes - frame.sought;
        candidates++;
        if (!is_static && !covers(variable->scope, frame.code))
            continue;
        found = (Holder){
            {bytes, .name = variable->name}, variable->name, bytes, .type = variable->type};
        // A result that is built in its caller's variable has both names.
        bool is_inner = in_scope++ == 0 && variable->scope != variable->function;
        scope = (InnerScope){is_inner ? variable->scope : NULL, variable->name, start, frame.top};
    }
    // An optimiser keeps no record of an array of variable length, but it ends before the next
    // variable of its frame begins.
    if (candidates == 0 && !is_static && span.bytes > ceiling - frame.sought)
        found.overrun.bytes = (HostBytes){span.start, ceiling - frame.sought};
    if (!is_held)
        return (Holder){.overrun = found.overrun};
    return candidates == 1 ? (Holder){.name = found.name,
                                      .bytes = found.bytes,
                                      .type = found.type,
                                      .scope = scope}
                           : (Holder){.scope = scope};
}

bool has_left(const InnerScope *scope) {
    if (!scope->code)
        return false;
    Frame frame = frame_holding(scope->address);
    return frame.top == scope->frame_top && !covers(scope->code, frame.code);
}

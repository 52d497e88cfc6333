#include "sim/mpi/debug_entries.h"

#include "support/text.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_LOW_PC = 0x11,
    AT_HIGH_PC = 0x12,
    AT_UPPER_BOUND = 0x2f,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_ENCODING = 0x3e,
    AT_SPECIFICATION = 0x47,
    AT_TYPE = 0x49,
    AT_RANGES = 0x55,
    OP_ADDRESS = 0x03,
    OP_LOAD = 0x06,
    OP_FROM_FRAME = 0x91,
};

// Reading past its end gives zeros.
typedef struct {
    const uint8_t *at, *end;
} Bytes;

static Bytes take(Bytes *bytes, uint64_t count) {
    const uint8_t *start = bytes->at;
    if (start)
        bytes->at = count < (uint64_t)(bytes->end - start) ? start + count : bytes->end;
    return (Bytes){start, bytes->at};
}

static Bytes from(Bytes bytes, uint64_t offset) {
    take(&bytes, offset);
    return bytes;
}

static uint64_t fixed(Bytes *bytes, size_t size) {
    Bytes taken = take(bytes, size);
    uint64_t value = 0;
    for (int shift = 0; taken.at < taken.end; shift += 8)
        value |= (uint64_t)*taken.at++ << shift;
    return value;
}

static uint64_t leb128(Bytes *bytes, bool is_signed) {
    uint64_t value = 0, byte = 0x80;
    int shift = 0;
    for (; byte & 0x80; shift += 7) {
        byte = fixed(bytes, 1);
        value |= shift < 64 ? (byte & 0x7f) << shift : 0;
    }
    return is_signed && byte & 0x40 && shift < 64 ? value | ~0ULL << shift : value;
}

static const char *string(Bytes *bytes) {
    const char *start = (const char *)bytes->at;
    const uint8_t *end = start ? memchr(start, 0, (size_t)(bytes->end - bytes->at)) : NULL;
    bytes->at = end ? end + 1 : bytes->end;
    return end ? start : NULL;
}

static Bytes section(Bytes file, const char *name) {
    Elf64_Ehdr header;
    Elf64_Shdr names, each;
    if (file.end - file.at < (ptrdiff_t)sizeof header)
        return (Bytes){0};
    memcpy(&header, file.at, sizeof header);
    Bytes table = from(file, header.e_shoff);
    if ((size_t)(table.end - table.at) < header.e_shnum * sizeof each ||
        header.e_shstrndx >= header.e_shnum)
        return (Bytes){0};
    memcpy(&names, table.at + header.e_shstrndx * sizeof names, sizeof names);
    for (size_t i = 0; i < header.e_shnum; i++) {
        memcpy(&each, table.at + i * sizeof each, sizeof each);
        Bytes title = from(file, names.sh_offset + each.sh_name), body = from(file, each.sh_offset);
        const char *found = string(&title);
        if (found && equal(found, name) && !(each.sh_flags & SHF_COMPRESSED))
            return take(&body, each.sh_size);
    }
    return (Bytes){0};
}

typedef struct {
    Bytes info, abbreviations, strings, ranges;
    DebugEntries all;
    // Of the unit in hand:
    Bytes unit;
    uint64_t unit_offset, code_base;
    LIST(Bytes) layouts; // by abbreviation code, less one
} Reader;

typedef struct {
    enum { UNKNOWN, CONSTANT, ADDRESS, REFERENCE, STRING, BLOCK } class;
    uint64_t number;
    const char *text;
    Bytes block;
} Value;

// The forms are numbered as in section 7.5.4 of the standard. An unknown one ends the unit.
static Value read_value(Reader *reader, uint64_t form) {
    static const uint8_t constants[] = {
        [0x05] = 2, [0x06] = 4, [0x07] = 8, [0x0b] = 1, [0x0c] = 1, [0x17] = 4};
    Bytes *unit = &reader->unit, text;
    if (form < COUNT_OF(constants) && constants[form])
        return (Value){CONSTANT, .number = fixed(unit, constants[form])};
    switch (form) {
    case 0x01:
        return (Value){ADDRESS, .number = fixed(unit, 8)};
    case 0x0d:
    case 0x0f:
        return (Value){CONSTANT, .number = leb128(unit, form == 0x0d)};
    case 0x08:
        return (Value){STRING, .text = string(unit)};
    case 0x0e:
        text = from(reader->strings, fixed(unit, 4));
        return (Value){STRING, .text = string(&text)};
    case 0x03:
    case 0x04:
    case 0x0a:
        return (Value){BLOCK, .block = take(unit, fixed(unit, form == 3 ? 2 : form == 4 ? 4 : 1))};
    case 0x09:
    case 0x18:
        return (Value){BLOCK, .block = take(unit, leb128(unit, false))};
    case 0x10:
        return (Value){REFERENCE, .number = fixed(unit, 4)};
    case 0x11 ... 0x14:
        return (Value){REFERENCE, .number = reader->unit_offset + fixed(unit, 1U << (form - 0x11))};
    case 0x15:
        return (Value){REFERENCE, .number = reader->unit_offset + leb128(unit, false)};
    case 0x19:
        return (Value){CONSTANT, .number = 1};
    default:
        take(unit, form == 0x20 ? 8 : UINT64_MAX);
        return (Value){UNKNOWN, .number = 0};
    }
}

// gcc makes every function's frame base its canonical frame address.
static void locate(DebugEntry *entry, Bytes expression) {
    uint64_t operation = fixed(&expression, 1);
    entry->location =
        (int64_t)(operation == OP_ADDRESS ? fixed(&expression, 8) : leb128(&expression, true));
    if (expression.at == expression.end && (operation == OP_ADDRESS || operation == OP_FROM_FRAME))
        entry->whereabouts = operation == OP_ADDRESS ? LIES_AT_ADDRESS : LIES_IN_FRAME;
    else if (operation == OP_FROM_FRAME && fixed(&expression, 1) == OP_LOAD &&
             expression.at == expression.end)
        entry->whereabouts = TOLD_IN_FRAME;
}

static void place_member(DebugEntry *entry, uint64_t offset) {
    entry->whereabouts = LIES_IN_STRUCT;
    entry->location = (int64_t)offset;
}

static void add_ranges(Reader *reader, Bytes list) {
    uint64_t base = reader->code_base;
    for (;;) {
        uint64_t start = fixed(&list, 8), end = fixed(&list, 8);
        if (start == 0 && end == 0)
            return;
        if (start == UINT64_MAX)
            base = end;
        else
            PUSH(reader->all.ranges, {base + start, base + end});
    }
}

static void read_attributes(Reader *reader, DebugEntry *entry, Bytes layout) {
    uint64_t low = 0;
    entry->first_range = (uint32_t)reader->all.ranges.count;
    for (uint64_t name; (name = leb128(&layout, false));) {
        Value value = read_value(reader, leb128(&layout, false));
        if (name == AT_NAME)
            entry->name = value.text;
        else if (name == AT_TYPE && value.class == REFERENCE)
            entry->type = (uint32_t)value.number;
        else if ((name == AT_ABSTRACT_ORIGIN || name == AT_SPECIFICATION) &&
                 value.class == REFERENCE)
            entry->original = (uint32_t)value.number;
        else if ((name == AT_BYTE_SIZE || name == AT_COUNT || name == AT_UPPER_BOUND) &&
                 value.class == CONSTANT)
            entry->size = value.number + (name == AT_UPPER_BOUND);
        else if (name == AT_ENCODING && value.class == CONSTANT)
            entry->encoding = (uint8_t)value.number;
        else if ((name == AT_LOCATION || name == AT_UPPER_BOUND) && value.class == BLOCK)
            locate(entry, value.block);
        else if (name == AT_MEMBER_LOCATION && value.class == CONSTANT)
            place_member(entry, value.number);
        else if (name == AT_LOW_PC)
            low = value.number;
        else if (name == AT_HIGH_PC)
            PUSH(reader->all.ranges, {low, value.number + (value.class == ADDRESS ? 0 : low)});
        else if (name == AT_RANGES && entry->parent)
            add_ranges(reader, from(reader->ranges, value.number));
    }
    entry->range_count = (uint32_t)reader->all.ranges.count - entry->first_range;
    if (!entry->parent)
        reader->code_base = low;
}

// Compilers number them in order.
static void read_layouts(Reader *reader, Bytes table) {
    reader->layouts.count = 0;
    while (leb128(&table, false) == reader->layouts.count + 1) {
        PUSH(reader->layouts, table);
        leb128(&table, false);
        take(&table, 1);
        for (uint64_t name = 1; name; leb128(&table, false))
            name = leb128(&table, false);
    }
}

static void read_unit(Reader *reader) {
    Bytes *unit = &reader->unit;
    uint64_t version = fixed(unit, 2), layouts = fixed(unit, 4), address_size = fixed(unit, 1);
    if (version != 4 || address_size != 8)
        return;
    read_layouts(reader, from(reader->abbreviations, layouts));
    for (uint32_t parent = 0; unit->at < unit->end;) {
        DebugEntry entry = {(uint32_t)(unit->at - reader->info.at), .parent = parent};
        uint64_t code = leb128(unit, false);
        if (code > reader->layouts.count || (code == 0 && !parent))
            return;
        if (code == 0) {
            parent = debug_entry_at(&reader->all, parent)->parent;
            continue;
        }
        Bytes layout = reader->layouts.items[code - 1];
        entry.tag = (uint32_t)leb128(&layout, false);
        parent = fixed(&layout, 1) ? entry.offset : parent;
        read_attributes(reader, &entry, layout);
        PUSH(reader->all.entries, entry);
    }
}

DebugEntries debug_entries_read(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return (DebugEntries){0};
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    const uint8_t *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (start == MAP_FAILED)
        return (DebugEntries){0};
    Bytes file = {start, start + size};
    Reader reader = {section(file, ".debug_info"), section(file, ".debug_abbrev"),
                     section(file, ".debug_str"), .ranges = section(file, ".debug_ranges")};
    for (Bytes rest = reader.info; rest.at < rest.end;) {
        reader.unit_offset = (uint64_t)(rest.at - reader.info.at);
        reader.unit = take(&rest, fixed(&rest, 4));
        read_unit(&reader);
    }
    LIST_FREE(reader.layouts);
    return reader.all;
}

static int by_offset(const void *offset, const void *entry) {
    uint32_t one = *(const uint32_t *)offset, other = ((const DebugEntry *)entry)->offset;
    return (one > other) - (one < other);
}

const DebugEntry *debug_entry_at(const DebugEntries *all, uint32_t offset) {
    if (!all->entries.items)
        return NULL;
    return bsearch(&offset, all->entries.items, all->entries.count, sizeof(DebugEntry), by_offset);
}

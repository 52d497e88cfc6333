// This folder holds a module in memory: its symbols, and each function's code as a list of
// operations.
//
// An operation works on all 32 lanes of a warp. A register is an array of 32 lanes, each of 4
// bytes (predicates, as 0 or all ones, and everything up to 32 bits) or, if "wide", of 8.
#ifndef HALOLAB_SIM_PTX_PROGRAM_PROGRAM_H
#define HALOLAB_SIM_PTX_PROGRAM_PROGRAM_H

#include "sim/ptx/program/interface.h"

enum { LANES = 32, MOST_INPUTS = 5, MOST_OUTPUTS = 4 };

// The lower-case names let macros paste them. Untyped bits (.b32) count as unsigned.
typedef enum {
    TYPE_none,
    TYPE_pred,
    TYPE_u8,
    TYPE_s8,
    TYPE_u16,
    TYPE_s16,
    TYPE_u32,
    TYPE_s32,
    TYPE_u64,
    TYPE_s64,
    TYPE_u16x2,
    TYPE_s16x2,
    TYPE_f16,
    TYPE_f16x2,
    TYPE_bf16,
    TYPE_bf16x2,
    TYPE_f32,
    TYPE_f64,
} Type;

typedef struct {
    const char *name;
    unsigned size;
    bool is_signed, is_float;
} TypeInfo;

extern const TypeInfo TYPES[];

// TYPE_none if `name` (without its dot) is no type.
Type type_named(const char *name, size_t length);

static inline bool is_wide(Type type) {
    return TYPES[type].size == 8;
}

static inline bool is_real(Type type) {
    return type == TYPE_f32 || type == TYPE_f64;
}

typedef enum {
    SPACE_GENERIC,
    SPACE_GLOBAL,
    SPACE_CONST,
    SPACE_SHARED,
    SPACE_LOCAL, // also the parameters of device functions and of calls
    SPACE_PARAM, // a kernel's parameters
    SPACE_CODE,
} StateSpace;

// Shared, local, parameter and code addresses start at 0. As generic addresses they lie in
// windows of 4 GiB, numbered by StateSpace, which no pointer of the host or a device can fall into.
#define WINDOWS 0x0100000000000000ULL

static inline uint64_t window_of(StateSpace space) {
    return space <= SPACE_CONST ? 0 : WINDOWS + ((uint64_t)space << 32);
}

static inline StateSpace space_of(uint64_t address) {
    uint64_t window = (address - WINDOWS) >> 32;
    return window >= SPACE_SHARED && window <= SPACE_PARAM ? (StateSpace)window : SPACE_GLOBAL;
}

static inline bool has_wide_addresses(StateSpace space) {
    return space <= SPACE_CONST;
}

static inline bool same_line(PtxLine a, PtxLine b) {
    return a.file == b.file && a.line == b.line;
}

typedef struct Symbol Symbol;
typedef struct Function Function;
typedef struct Op Op;
typedef struct Warp Warp;

// A place in a variable's first value that holds an address.
typedef struct {
    size_t offset, size;
    const char *name;
    int64_t addend;
    int shift; // a byte-sized place takes the address shifted right by this
} Relocation;

struct Symbol {
    const char *name;
    size_t unit;
    bool visible, external, managed;
    bool reserved; // shared memory that belongs to the system, and not to the kernel's allowance
    bool may_be_written; // by a function that has been decoded
    StateSpace space;
    size_t size, alignment;
    size_t offset; // within its space; for global and constant variables and functions, an index
    LIST(uint8_t) first_value; // may be shorter than the variable; the rest is zero
    LIST(Relocation) relocations;
    Function *function;
};

// Runs one operation and returns the next, or NULL after handing the lanes to the scheduler.
// `out` stands in for the first output.
typedef const Op *Handler(Warp *warp, const Op *op, char *registers, void *out);

#define UNUSED __attribute__((unused))
// The parameters of a Handler.
#define HANDLER UNUSED Warp *warp, UNUSED const Op *op, UNUSED char *registers, UNUSED void *out
#define INPUT(type, index) ((const type *)(registers + op->in[index]))

typedef struct {
    PtxRegion *region; // where the instruction pointed last time
    size_t reach;      // which of that region's is this line's
    PtxTraffic traffic;
    size_t parameter_offset;           // for a pure load
    const PtxRegion *unwritten_region; // where it last loaded never-written bytes
    Mark origin;                       // of those
    // See check/real_numbers.h. For a load there is a bit for each element.
    uint8_t loads_reals;
    bool stores_reals;
} AccessSite;

// How an operation's result depends on its inputs (check/taint.c).
typedef enum {
    FLOW_COMPUTE,
    FLOW_MOVE,
    FLOW_SELECT,
    FLOW_AND,
    FLOW_OR_TRUTH,
    FLOW_OR_BITS,
    FLOW_MERGE,    // of parts of two words
    FLOW_SUBTRACT, // integers
    // For a jump or an address, once a marked value has come to it:
    FLOW_BRANCH,
    FLOW_INSIDE_FUNCTION, // part of computing one value, as in sinf
} Flow;

// A line, and the calls through which the compiler has inlined it, as far as the PTX names them.
typedef struct SourcePlace {
    PtxLine line;
    const struct SourcePlace *inlined_at;
    bool is_outermost;
} SourcePlace;

typedef struct {
    const SourcePlace *place; // NULL in a function of the toolchain's
    Function *callee;         // NULL for a call through a pointer
    const PtxParameter *arguments;
    size_t argument_count;
    PtxParameter result;
} Call;

// What a GPU spends on an instruction (decode/effort.h).
typedef struct {
    uint8_t slots, cycles; // to issue it, and until its result is ready
    bool on_doubles : 1, on_predicates : 1;
    bool on_cache : 1;  // it takes a turn of the first cache, though it is no access
    bool read_only : 1; // a load that no store can affect
} Price;

// What the checks need to tell apart, without knowing the handlers.
typedef enum __attribute__((packed)) {
    ROLE_OTHER,
    ROLE_ATOMIC,
    ROLE_BARRIER,
    ROLE_CALL,
    ROLE_COPY,
    ROLE_EXTREME,   // gives the least or the greatest of its inputs
    ROLE_MEETING,   // a shuffle, a vote or the like, with its WarpCollective in `detail`
    ROLE_SELECT,    // gives its first or second input, as the third says
    ROLE_LEAVE,     // the function, or the kernel
    ROLE_SYMBOL,    // gives the address of the Symbol in `detail`
    ROLE_WORKSPACE, // gives a half of the address of the grid's barrier
} OpRole;

// Ways in which accesses race though neither is a plain write.
enum {
    TRAIT_COUNT = 1,  // an atomic addition, or a plain read that races with those
    TRAIT_NARROW = 2, // a strong access whose scope is its block
    TRAIT_DATA = 4,   // a strong store, or a read that races with those: see check/hint_reads.h
    TRAIT_FRESH = 8,  // a strong read, which no cache answers, even where it races as a plain one
};

// While a function is decoded, `in` and `out` number its registers from 1. Afterwards they are
// byte offsets into a frame.
struct Op {
    Handler *run;
    Handler *run_whole; // for a whole warp with no marks; it may do the next operation too
    uint32_t in[MOST_INPUTS], out[MOST_OUTPUTS];
    bool pure : 1;        // the result depends only on the inputs and the launch
    bool fills_lanes : 1; // writes inactive lanes too, so the scheduler must blend the result in
    bool wide_result : 1;
    bool ends_block : 1;    // other lanes may run before the next operation does
    bool jumps : 1;         // `value` is the index of an operation
    bool strong : 1;        // a load or store that is meant for other threads to see
    bool system_wide : 1;   // a strong access whose scope includes other GPUs and the host
    bool is_volatile : 1;   // or else strong only by a hint for the caches
    bool result_unused : 1; // of an atomic, which therefore acquires nothing
    bool glimpses : 1;      // a read that the program has told not to acquire
    bool is_fence : 1;      // of a wider scope than the block
    // See check/flag_accesses.h. At first the decoder says only that an access may be these.
    bool on_flag : 1, acquires : 1, signals : 1;
    bool as_data : 1;     // in shared memory it races, though it is strong: see check/polls.h
    bool is_librarys : 1; // from the inner code of a toolchain header
    bool takes_reals : 1, gives_real : 1; // it does arithmetic on floats or doubles
    uint8_t space, size, count, flow, traits;
    Price price;
    OpRole role;
    int64_t value;
    const void *detail;
    AccessSite *site;
    PtxLine line;
    uint32_t effort_before[PTX_EFFORT_KINDS];
};

struct Function {
    Symbol *symbol;
    PtxModule *module;
    bool is_kernel;
    const char *body; // the text from the opening brace; NULL if only declared
    LIST(Symbol) parameters;
    Symbol result;
    size_t parameter_bytes;
    unsigned max_threads;

    bool decoded, calls_through_pointer;
    bool orders_in_part;              // it has a fence or a named barrier
    bool uses_flags, has_flag_access; // the first counts only in a kernel that also has the second
    bool polls_without_acquiring;
    LIST(Op) prologue; // runs once for a new frame: constants, and all that follows from them
    LIST(Op) code;
    LIST(Symbol *) uses; // the functions and shared variables that the code names
    size_t register_bytes, local_bytes;
    size_t locals_start, locals_end; // within those bytes: its variables, without calls' arguments
    unsigned gpu_registers;          // an estimate, for a thread
    uint64_t store_targets;          // for a kernel: the parameters that its stores go through

    PtxKernel *kernel;          // once asked for
    LIST(Symbol *) reachable;   // for a kernel: itself, and `uses` followed to the end
    struct Frame *spare_frames; // during a launch
};

typedef struct {
    const char *path;    // NULL for the toolchain's own headers
    bool has_algorithms; // it is CUB's or Thrust's
} SourceFile;

typedef struct {
    LIST(SourceFile) files; // by the number in .loc
    int target;
} Unit;

struct PtxModule {
    Arena arena;
    LIST(Unit) units;
    LIST(Symbol *) symbols;
    LIST(Symbol *) variables;
    LIST(Function *) functions;
};

// The definition that `name` means in `unit`, else a declaration, else NULL.
Symbol *module_find(const PtxModule *module, size_t unit, const char *name);

// Places the symbol at the end of a space that is `*used` bytes full.
void place_symbol(Symbol *symbol, size_t *used);

// Gives the shared variables of a kernel their offsets. Returns where dynamic memory starts.
size_t kernel_place_shared(Function *kernel);

#endif

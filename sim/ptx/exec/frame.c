#include "sim/ptx/exec/frame.h"

#include "sim/ptx/check/taint.h"
#include "sim/ptx/exec/builtins.h"
#include "sim/ptx/exec/library_calls.h"
#include "sim/ptx/exec/warp.h"
#include "support/text.h"

enum { STACK_ALIGNMENT = 16, MOST_STACK_BYTES = 512 << 10, DEEPEST_CALL = 4096 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static void grow_stack(Warp *warp, size_t needed) {
    size_t size = round_up(needed > 2 * warp->stack_size ? needed : 2 * warp->stack_size, 64);
    uint8_t *stack = memset(allocate_aligned(2 * (LANES * size)), 0xff, LANES * size);
    if (warp->tainted)
        memset(stack + LANES * size, 0, LANES * size);
    // The lanes' marks follow their stacks, as if they were further lanes.
    for (int lane = 0; warp->stack && lane < (warp->tainted ? 2 : 1) * LANES; lane++)
        memcpy(stack + (size_t)lane * size, lane_stack(warp, lane), warp->stack_size);
    free(warp->stack);
    warp->stack = stack;
    warp->stack_size = size;
}

static void make_room(Warp *warp, const Frame *frame, const Op *op, u32 lanes) {
    if (stack_top(frame) > MOST_STACK_BYTES || frame->depth > DEEPEST_CALL)
        stop_launch(warp, op, first_lane(lanes), PTX_BAD_CALL, "overflows its stack, %u calls deep",
                    frame->depth);
    if (stack_top(frame) > warp->stack_size)
        grow_stack(warp, stack_top(frame));
}

static size_t taint_bytes(const Function *function) {
    return function->register_bytes / REGISTER_UNIT * sizeof(Taint);
}

static Frame *create_frame(Warp *warp, Function *function) {
    size_t size = sizeof(Frame) + function->register_bytes + taint_bytes(function);
    Frame *frame = memset(allocate_aligned(size), 0, size);
    frame->function = function;
    frame->taints = (Taint *)(frame->registers + function->register_bytes);
    PUSH(warp->grid->frames, frame);

    Frame *running_frame = warp->frame;
    u32 running_lanes = warp->active;
    warp->frame = frame;
    warp->active = ALL_LANES;
    FOR_EACH (op, function->prologue)
        op->run(warp, op, frame->registers, frame->registers + op->out[0]);
    warp->frame = running_frame;
    warp->active = running_lanes;
    return frame;
}

Frame *frame_enter(Warp *warp, Function *function, const Op *call, u32 lanes) {
    Frame *frame = function->spare_frames;
    if (frame)
        function->spare_frames = frame->caller;
    else
        frame = create_frame(warp, function);
    if (frame->has_taints)
        memset(frame->taints, 0, taint_bytes(function));
    frame->has_taints = false;
    Frame *caller = warp->frame;
    frame->caller = caller;
    frame->call = call;
    frame->lanes = lanes;
    frame->allocated = 0;
    if (caller) {
        frame->depth = caller->depth + 1;
        frame->stack_base = round_up(stack_top(caller), STACK_ALIGNMENT);
    }
    make_room(warp, frame, call, lanes);
    if (function->locals_end > 0)
        taint_start_frame(warp, frame);
    return frame;
}

// Every lane gets as much as the most that any asks for, so that all share one address.
const Op *run_stack_allocate(HANDLER) {
    Frame *frame = warp->frame;
    u64 size = 0, address = round_up(stack_top(frame), (size_t)op->value);
    FOR_LANES_IN (lane, warp->active)
        size = INPUT(u64, 0)[lane] > size ? INPUT(u64, 0)[lane] : size;
    frame->allocated += address - stack_top(frame) + smaller(size, MOST_STACK_BYTES + 1);
    make_room(warp, frame, op, warp->active);
    fill_lanes(out, true, address);
    return op + 1;
}

// Gives nothing back while lanes that are elsewhere may still be using it.
const Op *run_stack_restore(HANDLER) {
    Frame *frame = warp->frame;
    u64 top = 0;
    FOR_LANES_IN (lane, warp->active)
        top = INPUT(u64, 0)[lane] > top ? INPUT(u64, 0)[lane] : top;
    if (warp->active == frame->lanes && stack_top(frame) - top <= frame->allocated)
        frame->allocated -= stack_top(frame) - top;
    return op + 1;
}

void frame_leave(Frame *frame, u32 lanes) {
    frame->lanes &= ~lanes;
    if (!frame->lanes) {
        frame->caller = frame->function->spare_frames;
        frame->function->spare_frames = frame;
    }
}

static void copy_on_stack(const Warp *warp, uint8_t *to, const uint8_t *from, size_t size) {
    memcpy(to, from, size);
    if (warp->tainted)
        memcpy(stack_marks(warp, to), stack_marks(warp, from), size);
}

static void call_builtin(Warp *warp, const Op *op, const Function *callee, u32 lanes) {
    Builtin *builtin = builtin_named(callee->symbol->name);
    if (!builtin)
        stop_launch(warp, op, first_lane(lanes), PTX_UNSUPPORTED, "the device function %s",
                    callee->symbol->name);
    FOR_LANES_IN (lane, lanes) {
        u64 arguments[PTX_MOST_ARGUMENTS];
        take_arguments(warp, op, lane, arguments);
        give_result(warp, op, lane, builtin(warp, op, lane, arguments));
    }
    warp_add_group(warp, (Group){warp->frame, op + 1, lanes, GROUP_READY});
}

static void call_function(Warp *warp, const Op *op, Function *callee, u32 lanes) {
    if (starts_with(callee->symbol->name, PTX_LIBRARY_PREFIX)) {
        call_library(warp, op, callee->symbol->name, lanes);
        return;
    }
    if (!callee->body) {
        call_builtin(warp, op, callee, lanes);
        return;
    }
    const Call *call = op->detail;
    Frame *frame = frame_enter(warp, callee, op, lanes);
    for (size_t i = 0; i < smaller(call->argument_count, callee->parameters.count); i++) {
        const Symbol *parameter = &callee->parameters.items[i];
        FOR_LANES_IN (lane, lanes)
            copy_on_stack(warp, lane_stack(warp, lane) + frame->stack_base + parameter->offset,
                          lane_stack(warp, lane) + warp->frame->stack_base +
                              call->arguments[i].offset,
                          smaller(parameter->size, call->arguments[i].size));
    }
    warp_add_group(warp, (Group){frame, callee->code.items, lanes, GROUP_READY});
}

static Function *function_at(Warp *warp, const Op *op, int lane, u64 address) {
    const PtxModule *module = warp->frame->function->module;
    u64 index = address - window_of(SPACE_CODE);
    if (index >= module->functions.count || module->functions.items[index]->is_kernel)
        stop_launch(warp, op, lane, PTX_BAD_CALL,
                    "calls through the pointer %#llx, which is no device function",
                    (unsigned long long)address);
    return module->functions.items[index];
}

const Op *run_call(HANDLER) {
    const Call *call = op->detail;
    if (call->callee) {
        call_function(warp, op, call->callee, warp->active);
        return NULL;
    }
    const u64 *targets = INPUT(u64, 0);
    for (u32 left = warp->active; left;) {
        int first = first_lane(left);
        u32 same = 0;
        FOR_LANES_IN (lane, left)
            same |= (u32)(targets[lane] == targets[first]) << lane;
        call_function(warp, op, function_at(warp, op, first, targets[first]), same);
        left &= ~same;
    }
    return NULL;
}

const Op *run_return(HANDLER) {
    Frame *frame = warp->frame;
    const Symbol *result = &frame->function->result;
    const Call *call = frame->call->detail;
    size_t size = smaller(result->size, call->result.size);
    FOR_LANES_IN (lane, size ? warp->active : 0)
        copy_on_stack(warp,
                      lane_stack(warp, lane) + frame->caller->stack_base + call->result.offset,
                      lane_stack(warp, lane) + frame->stack_base + result->offset, size);
    warp_add_group(warp, (Group){frame->caller, frame->call + 1, warp->active, GROUP_READY});
    frame_leave(frame, warp->active);
    return NULL;
}

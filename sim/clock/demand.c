#include "sim/clock/demand.h"

#include "sim/clock/network.h"

#include <math.h>

enum { CONCURRENT_KERNELS = 128, CONCURRENT_SENDS = 8 };

// Each GPU has one of each, and each rank has an outbox. Slices share those to and from the host.
typedef enum { KERNELS, URGENT_KERNELS, COPIES_UP, COPIES_DOWN, COPIES_ACROSS, OUTBOX } EngineKind;

// The first of each kind of channel in a node.
enum {
    LINK_UP = 0,
    LINK_DOWN = LINK_UP + MOST_GPUS,
    LINK_BOTH_WAYS = LINK_DOWN + MOST_GPUS,
    LINK_ACROSS = LINK_BOTH_WAYS + MOST_GPUS,
    HOST_MEMORY = LINK_ACROSS + MOST_GPUS * MOST_GPUS,
    NETWORK_OUT = HOST_MEMORY + 1,
    NETWORK_IN = NETWORK_OUT + 1,
    FROM_RANK = NETWORK_IN + 1, // to others of its node
};

// Until the demand is finished, a load's share holds the seconds that its channel is needed for.
typedef struct {
    const Machine *machine;
    const Operation *operation;
    const Home *homes;
    Demand demand;
} Draft;

Home home_of(const Buffer *buffer) {
    return (Home)(on_device(buffer->kind)           ? buffer->device
                  : buffer->kind == MEMORY_PAGEABLE ? HOME_PAGEABLE
                  : buffer->kind == MEMORY_MANAGED  ? HOME_MANAGED
                                                    : HOME_PINNED);
}

// A damaged trace may hold any number, or name a GPU that has no rates.
static double sane(double seconds) {
    return seconds > 0 && seconds < 1e9 ? seconds : 0;
}

static void use_engine(Draft *draft, EngineKind kind, int index, int places, double latency) {
    draft->demand.engine =
        1 + draft->operation->node * ENGINES_PER_NODE + (int)kind * MOST_GPUS + index;
    draft->demand.places = places;
    draft->demand.latency = latency;
}

static void take_at_least(Draft *draft, double seconds) {
    draft->demand.seconds = fmax(draft->demand.seconds, sane(seconds));
}

static void cross_in(Draft *draft, int node, int channel, double bytes, double rate) {
    Demand *demand = &draft->demand;
    double seconds = sane(bytes * draft->machine->scale / rate);
    if (seconds == 0)
        return;
    channel += 1 + node * CHANNELS_PER_NODE;
    Load *load = demand->loads;
    while (load < demand->loads + demand->load_count && load->channel != channel)
        load++;
    if (load == demand->loads + MOST_LOADS)
        return take_at_least(draft, seconds);
    demand->load_count += load == demand->loads + demand->load_count;
    *load = (Load){channel, load->share + seconds};
    take_at_least(draft, load->share);
}

static void cross(Draft *draft, int channel, double bytes, double rate) {
    cross_in(draft, draft->operation->node, channel, bytes, rate);
}

static void cross_host_link(Draft *draft, int node, int direction, int gpu, double bytes) {
    if (gpu < 0)
        return;
    int link = first_slice(draft->machine, gpu);
    const Gpu *owner = &draft->machine->gpus[link];
    cross_in(draft, node, direction + link, bytes, owner->host_rate);
    if (owner->host_both_rate > 0)
        cross_in(draft, node, LINK_BOTH_WAYS + link, bytes, owner->host_both_rate);
}

static void cross_host(Draft *draft, int from, int to, int to_node, double bytes) {
    cross_host_link(draft, draft->operation->node, LINK_DOWN, from, bytes);
    cross_host_link(draft, to_node, LINK_UP, to, bytes);
}

static bool are_linked(const Machine *machine, int from, int to) {
    return from >= 0 && to >= 0 && machine->link_rate[from][to] > 0;
}

static void cross_best_route(Draft *draft, int from, int to, double bytes) {
    double rate = from >= 0 && to >= 0 ? draft->machine->link_rate[from][to] : 0;
    if (rate > 0)
        cross(draft, LINK_ACROSS + from * MOST_GPUS + to, bytes, rate);
    else if (from != to)
        cross_host(draft, from, to, draft->operation->node, bytes);
}

static void use_multiprocessors(Draft *draft, int gpu, KernelCost cost, double latency) {
    use_engine(draft, draft->operation->priority < 0 ? URGENT_KERNELS : KERNELS, gpu,
               CONCURRENT_KERNELS,
               draft->operation->in_graph ? draft->machine->overheads.node_latency : latency);
    draft->demand.gpu = 1 + draft->operation->node * MOST_GPUS + gpu;
    draft->demand.gpu_share = cost.share > 0 && cost.share < 1 ? cost.share : 1;
    take_at_least(draft, cost.seconds);
}

static void ship(Draft *draft, const Shipment *shipment) {
    const Operation *operation = draft->operation;
    int own = operation->device, other = shipment->device;
    double bytes = (double)shipment->bytes, rate = draft->machine->between_nodes.rate;
    if (shipment->node == operation->node)
        return cross_best_route(draft, shipment->inward ? other : own,
                                shipment->inward ? own : other, bytes);
    cross(draft, shipment->inward ? NETWORK_IN : NETWORK_OUT, bytes, rate);
    cross_in(draft, shipment->node, shipment->inward ? NETWORK_OUT : NETWORK_IN, bytes, rate);
    cross_host_link(draft, operation->node, shipment->inward ? LINK_UP : LINK_DOWN, own, bytes);
    cross_host_link(draft, shipment->node, shipment->inward ? LINK_DOWN : LINK_UP, other, bytes);
}

static void cross_links(Draft *draft) {
    const Operation *kernel = draft->operation;
    FOR_EACH (footprint, kernel->footprints) {
        int home = (int)draft->homes[footprint->buffer], own = kernel->device;
        if (home != HOME_MANAGED && !footprint->afar)
            cross_best_route(draft, footprint->write ? own : home, footprint->write ? home : own,
                             (double)footprint->bytes);
    }
    FOR_EACH (shipment, kernel->shipments)
        ship(draft, shipment);
}

// Blocks that wait for their bytes to leave use none of the GPU meanwhile.
static void yield_to_links(Draft *draft, KernelCost cost) {
    Demand *demand = &draft->demand;
    demand->yields_gpu = demand->gpu && demand->load_count > 0;
    if (demand->yields_gpu)
        demand->gpu_share *= fmax(sane(cost.seconds) / demand->seconds, 1e-9);
}

static void draft_kernel(Draft *draft) {
    const Operation *kernel = draft->operation;
    use_multiprocessors(draft, kernel->device, kernel->in_pieces ? (KernelCost){0} : kernel->cost,
                        draft->machine->overheads.kernel_latency);
    if (kernel->in_pieces)
        return;
    cross_links(draft);
    // Its puts to another node are messages, where its stores over a link would stall.
    if (kernel->shipments.count > 0)
        yield_to_links(draft, kernel->cost);
}

// Its job has been through the engine already.
static void draft_piece(Draft *draft) {
    const Operation *piece = draft->operation;
    if (piece->cost.seconds > 0)
        use_multiprocessors(draft, piece->device, piece->cost, 0);
    draft->demand.engine = draft->demand.places = 0;
    draft->demand.latency = sane(piece->busy);
    cross_links(draft);
    yield_to_links(draft, piece->cost);
}

static void use_host_thread(Draft *draft, double seconds) {
    const Machine *machine = draft->machine;
    take_at_least(draft, seconds);
    cross(draft, HOST_MEMORY, seconds * machine->host.thread / machine->scale,
          machine->host.memory);
}

static void stage_pageable(Draft *draft, PageableRates rates, double bytes) {
    double scaled = bytes * draft->machine->scale, first = fmin(scaled, PAGEABLE_FIRST_BYTES);
    take_at_least(draft, first / rates.first + (scaled - first) / rates.rest);
    cross(draft, HOST_MEMORY, 2 * bytes, draft->machine->host.memory);
}

static bool stays_in_one_gpu(const Machine *machine, const Operation *copy, const Home *homes) {
    int from = (int)homes[copy->footprints.items[0].buffer];
    int to = (int)homes[copy->footprints.items[1].buffer];
    return (from >= 0 && from == to) || (are_linked(machine, from, to) &&
                                         first_slice(machine, from) == first_slice(machine, to));
}

static void draft_copy(Draft *draft) {
    const Machine *machine = draft->machine;
    const Operation *copy = draft->operation;
    int from = (int)draft->homes[copy->footprints.items[0].buffer];
    int to = (int)draft->homes[copy->footprints.items[1].buffer];
    double bytes = (double)copy->footprints.items[1].bytes;
    double latency = machine->overheads.copy_latency;
    bool pageable = from == HOME_PAGEABLE || to == HOME_PAGEABLE;
    draft->demand.blocks = pageable && !copy->in_graph;
    if (from < 0 && to < 0) {
        use_host_thread(draft, host_code_seconds(machine, 2 * bytes));
    } else if (from == to) {
        use_multiprocessors(draft, to, fill_cost(machine, to, 2 * bytes), latency);
    } else if (stays_in_one_gpu(machine, copy, draft->homes)) {
        use_multiprocessors(draft, copy->device, (KernelCost){.share = 1}, latency);
        cross_best_route(draft, from, to, bytes);
    } else if (copy->route == ROUTE_PEER && from >= 0) {
        use_engine(draft, COPIES_ACROSS, from, 1, latency);
        cross_best_route(draft, from, to, bytes);
    } else {
        use_engine(draft, from < 0 ? COPIES_UP : COPIES_DOWN,
                   first_slice(machine, from < 0 ? to : from), 1,
                   copy->route == ROUTE_STAGED ? machine->overheads.staged_latency : latency);
        cross_host(draft, from, to, copy->node, bytes);
        if (pageable)
            stage_pageable(draft, from < 0 ? machine->host.up : machine->host.down, bytes);
    }
}

static void draft_send(Draft *draft, Destination to) {
    const Machine *machine = draft->machine;
    const Operation *send = draft->operation;
    int from = send->footprints.count ? (int)draft->homes[send->footprints.items[0].buffer]
                                      : HOME_PAGEABLE;
    double bytes = bytes_moved(send), rate = network_between(machine, send->node, to.node)->rate;
    use_engine(draft, OUTBOX, send->rank, CONCURRENT_SENDS, 0);
    if (to.node == send->node) {
        cross(draft, FROM_RANK + send->rank, bytes, rate);
        cross_best_route(draft, from, to.home, bytes);
    } else {
        cross(draft, NETWORK_OUT, bytes, rate);
        cross_in(draft, to.node, NETWORK_IN, bytes, rate);
        cross_host(draft, from, to.home, to.node, bytes);
    }
}

Demand demand_of(const Machine *machine, const Operation *operation, const Home *homes,
                 Destination destination) {
    Draft draft = {.machine = machine, .operation = operation, .homes = homes};
    if (operation->kind == OPERATION_KERNEL || operation->kind == OPERATION_FILL)
        draft_kernel(&draft);
    else if (operation->kind == OPERATION_PIECE)
        draft_piece(&draft);
    else if (operation->kind == OPERATION_COPY)
        draft_copy(&draft);
    else if (operation->kind == OPERATION_SEND)
        draft_send(&draft, destination);
    else if (operation->kind == OPERATION_HOST)
        use_host_thread(&draft, operation->busy);
    else if (operation->kind == OPERATION_CALLBACK)
        draft.demand.latency = machine->overheads.wake;
    for (int i = 0; i < draft.demand.load_count; i++)
        draft.demand.loads[i].share /= draft.demand.seconds;
    return draft.demand;
}

// MPI's waits are free, so that the order in which MPI_Waitany finds its messages does not matter.
double call_seconds(const Machine *machine, const Operation *operation, const Home *homes) {
    const Overheads *overheads = &machine->overheads;
    if (operation->in_graph && !operation->job)
        return operation->kind == OPERATION_COPY && !stays_in_one_gpu(machine, operation, homes)
                   ? overheads->graph_launch
                   : sane(operation->busy);
    switch (operation->kind) {
    case OPERATION_KERNEL:
    case OPERATION_FILL:
    case OPERATION_CALLBACK:
        return overheads->launch;
    case OPERATION_COPY:
        return stays_in_one_gpu(machine, operation, homes) ? overheads->local_copy_call
                                                           : overheads->copy_call;
    case OPERATION_SEND:
    case OPERATION_RECEIVE:
    case OPERATION_COLLECTIVE:
        return overheads->call;
    case OPERATION_PIECE:
        return 0;
    case OPERATION_NOTE:
        return sane(operation->busy);
    default:
        return operation->queues.count > 0 ? overheads->call : 0;
    }
}

double host_code_seconds(const Machine *machine, double bytes) {
    return bytes * machine->scale / machine->host.thread;
}

double allocation_seconds(const Machine *machine, MemoryKind kind, double bytes) {
    bool pins = kind == MEMORY_PINNED || kind == MEMORY_REGISTERED;
    return machine->overheads.allocate + (pins ? bytes * machine->scale / machine->host.pin : 0);
}

KernelCost fill_cost(const Machine *machine, int device, double bytes) {
    return (KernelCost){.seconds = bytes * machine->scale / machine->gpus[device].memory_rate,
                        .share = 1};
}

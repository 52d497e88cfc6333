// The machine, with the bytes on each link. A node is a host above a row of GPUs.
#include "grader/report/figures.h"

#include "grader/timeline/flows.h"

#include <math.h>

enum { PITCH = 124, BOX = 88, BOX_HEIGHT = 32, GPU_TOP = 104, ARC = 26, NETWORK = 130, GAP = 24 };
enum { NARROWEST = 3 * PITCH, CORNER = 6, MOST_TABLE_ROWS = 96 };

static const struct {
    const char *style, *name;
} means[] = {[BY_COPY] = {"peer", "copy"},
             [BY_STAGED_COPY] = {"staged", "copy through the host"},
             [BY_KERNEL] = {"kernel", "a kernel's loads and stores"},
             [BY_NCCL] = {"kernel", "NCCL"},
             [BY_MESSAGE] = {"mpi", "MPI messages"},
             [BY_COLLECTIVE] = {"mpi", "MPI collectives"}};

typedef struct {
    double up[MOST_GPUS], down[MOST_GPUS];
    double between[MOST_GPUS][MOST_GPUS][MEANS]; // both ways, at [lower][higher]
    double within_host, sent, received;
} Loads;

static void add_inner_load(Loads *loads, const Flow *flow) {
    int from = flow->from.device, to = flow->to.device;
    bool by_host = from == HOST || to == HOST || flow->means == BY_STAGED_COPY;
    if (from == HOST && to == HOST)
        loads->within_host += flow->in_phase;
    if (by_host && from != HOST)
        loads->down[from] += flow->in_phase;
    if (by_host && to != HOST)
        loads->up[to] += flow->in_phase;
    if (from != HOST && to != HOST)
        loads->between[from < to ? from : to][from < to ? to : from][flow->means] += flow->in_phase;
}

static void add_loads(Loads *loads, const Flows *flows, int node) {
    FOR_EACH (flow, *flows) {
        if (flow->means == BY_COLLECTIVE || flow->from.device >= MOST_GPUS ||
            flow->to.device >= MOST_GPUS)
            continue;
        if (flow->from.node == node && flow->to.node == node)
            add_inner_load(loads, flow);
        else if (flow->from.node == node)
            loads->sent += flow->in_phase;
        else if (flow->to.node == node)
            loads->received += flow->in_phase;
    }
}

typedef struct {
    Panel *panel;
    Panel labels; // which go on top
    const Machine *machine;
    int nodes, left, width, top;
    bool shows[MEANS], shows_host_link;
} Drawing;

static int x_of(const Drawing *drawing, int gpu) {
    return drawing->left +
           (drawing->width + (2 * gpu + 1 - drawing->machine->gpu_count) * PITCH) / 2;
}

static void add_amount(Drawing *drawing, int x, int y, const char *arrow, double bytes) {
    int width = *arrow ? 80 : 66;
    if (bytes <= 0)
        return;
    draw_box(&drawing->labels, "backing", x - width / 2.0, y - 13, width, 18);
    draw_label(&drawing->labels, "middle", x, y, "%s%s", arrow, human_bytes(bytes).text);
}

static void add_gpu(Drawing *drawing, const Loads *loads, int index) {
    const Gpu *gpu = &drawing->machine->gpus[index];
    int x = x_of(drawing, index), top = drawing->top;
    bool used = loads->up[index] + loads->down[index] > 0;
    drawing->shows_host_link |= used;
    Shape *link = draw_path(drawing->panel, used ? "link up" : "link unused", "M%d %dV%d", x,
                            top + BOX_HEIGHT, top + GPU_TOP);
    text_add(&link->tip, "Host link, %.3g GB/s", gpu->host_rate / 1e9);
    Shape *box = draw_box(drawing->panel, "box", x - BOX / 2.0, top + GPU_TOP, BOX, BOX_HEIGHT);
    box->radius = CORNER;
    text_add(&box->tip, "%s", gpu->name);
    draw_label(drawing->panel, "strong middle", x, top + GPU_TOP + 20, "GPU %d", index);
    add_amount(drawing, x, top + BOX_HEIGHT + 31, "↓ ", loads->up[index]);
    add_amount(drawing, x, top + BOX_HEIGHT + 49, "↑ ", loads->down[index]);
}

// In the colour of what carries most. Returns how far below the GPUs it reaches.
static int add_arc(Drawing *drawing, const double bytes[MEANS], int a, int b) {
    Means most = BY_COPY;
    double total = 0, rate = drawing->machine->link_rate[a][b];
    for (Means by = 0; by < MEANS; by++) {
        total += bytes[by];
        most = bytes[by] > bytes[most] ? by : most;
    }
    if (total == 0 && rate == 0)
        return 0;
    drawing->shows[most] |= total > 0;
    int inset = (4 - (b - a)) * BOX / 24, from = x_of(drawing, a) + inset,
        to = x_of(drawing, b) - inset;
    int y = drawing->top + GPU_TOP + BOX_HEIGHT, depth = ARC * (b - a);
    Shape *arc = draw_path(
        drawing->panel, phrase("link %s", total > 0 ? means[most].style : "unused").text,
        "M%d %dC%d %d %d %d %d %d", from, y, from, y + depth * 4 / 3, to, y + depth * 4 / 3, to, y);
    text_add(&arc->tip, "GPUs %d and %d: %s", a, b,
             rate > 0 ? phrase("linked at %.3g GB/s", rate / 1e9).text : "no link");
    add_amount(drawing, (from + to) / 2, y + depth + 15, "", total);
    return depth + (total > 0 ? 20 : 4);
}

static void add_network(Drawing *drawing, const Loads *loads, int node, int previous_top) {
    enum { SPINE = 8 };
    int y = drawing->top + BOX_HEIGHT / 2;
    bool used = loads->sent + loads->received > 0;
    drawing->shows[BY_MESSAGE] |= used;
    Shape *link = draw_path(drawing->panel, used ? "link mpi" : "link unused", "M%d %dH%dV%d",
                            NETWORK, y, SPINE, node > 0 ? previous_top + BOX_HEIGHT / 2 : y);
    text_add(&link->tip, "Network, %.3g GB/s", drawing->machine->between_nodes.rate / 1e9);
    add_amount(drawing, NETWORK / 2, y - 8, "← ", loads->sent);
    add_amount(drawing, NETWORK / 2, y + 17, "→ ", loads->received);
}

static void add_node(Drawing *drawing, const Loads *loads, int node) {
    draw_box(drawing->panel, "box", drawing->left + 1, drawing->top, drawing->width - 2, BOX_HEIGHT)
        ->radius = CORNER;
    draw_label(drawing->panel, "strong", drawing->left + 12, drawing->top + 20, "%s",
               drawing->nodes > 1 ? phrase("Node %d's host", node).text : "Host");
    if (loads->within_host > 0)
        draw_label(drawing->panel, "end", drawing->left + drawing->width - 12, drawing->top + 20,
                   "MPI inside it: %s", human_bytes(loads->within_host).text);
    double depth = 0;
    for (int a = 0; a < drawing->machine->gpu_count; a++) {
        add_gpu(drawing, loads, a);
        for (int b = a + 1; b < drawing->machine->gpu_count; b++)
            depth = fmax(depth, add_arc(drawing, loads->between[a][b], a, b));
    }
    drawing->top += GPU_TOP + BOX_HEIGHT + (int)depth + GAP;
}

static Phrase name_of(Memory place, int nodes) {
    Phrase node = nodes > 1 ? phrase("node %d ", place.node) : (Phrase){""};
    return place.device == HOST ? phrase("%shost", node.text)
                                : phrase("%sGPU %d", node.text, place.device);
}

static json_t *transfers_json(const Flows *flows, int nodes, bool has_phase) {
    json_t *rows = json_array();
    for (size_t i = 0; i < flows->count && i < MOST_TABLE_ROWS; i++) {
        const Flow *flow = &flows->items[i];
        Phrase in_phase = flow->in_phase > 0 ? human_bytes(flow->in_phase) : phrase("–");
        Phrase to = flow->means == BY_COLLECTIVE ? phrase("other ranks") : name_of(flow->to, nodes);
        json_array_append_new(rows,
                              json_pack("{ss ss ss ss ss}", "from", name_of(flow->from, nodes).text,
                                        "to", to.text, "by", means[flow->means].name, "in_phase",
                                        has_phase ? in_phase.text : "", "in_run",
                                        human_bytes(flow->in_run).text));
    }
    return json_pack("{sb so si}", "has_phase", has_phase, "rows", rows, "more",
                     (int)(flows->count - json_array_size(rows)));
}

static void add_caption(Figure *figure, const Drawing *drawing, const Flows *flows,
                        bool has_phase) {
    double total = 0, collective = 0;
    FOR_EACH (flow, *flows)
        *(flow->means == BY_COLLECTIVE ? &collective : &total) += flow->in_phase;
    if (drawing->shows_host_link)
        figure_add_key(figure, "up", "host link");
    for (Means by = 0; by < MEANS; by++)
        if (drawing->shows[by])
            figure_add_key(figure, means[by].style,
                           by == BY_COPY      ? "peer copy"
                           : by == BY_MESSAGE ? "MPI messages, and the network"
                                              : means[by].name);
    figure_add_key(figure, "unused", "unused link");
    text_add(&figure->note,
             total > 0 ? "Bytes over all of %s. An arc adds up both directions."
                       : "No copy, kernel or message crossed a link during %s.",
             has_phase ? "the timed work" : "the run");
    if (drawing->shows[BY_STAGED_COPY])
        text_add(&figure->note, " A copy through the host also counts on both host links.");
    if (collective > 0)
        text_add(&figure->note, " Not drawn: %s given to MPI collectives.",
                 human_bytes(collective).text);
}

json_t *topology_figure(const Trial *trial, const char *phase) {
    Flows flows = flows_of(&trial->trace, phase);
    if (flows.count == 0)
        return NULL;
    Figure figure = {0};
    Panel *panel = figure_add_panel(&figure, "Bytes on each link", 0, 0);
    Drawing drawing = {.panel = panel, .machine = &trial->machine, .nodes = 1, .top = 6};
    FOR_EACH (operation, trial->trace.operations)
        drawing.nodes = operation->node < drawing.nodes ? drawing.nodes : operation->node + 1;
    drawing.left = drawing.nodes > 1 ? NETWORK : 0;
    drawing.width = (int)fmax(NARROWEST, trial->machine.gpu_count * PITCH);
    for (int node = 0, previous_top = 0; node < drawing.nodes; node++) {
        Loads loads = {0};
        add_loads(&loads, &flows, node);
        if (drawing.nodes > 1)
            add_network(&drawing, &loads, node, previous_top);
        previous_top = drawing.top;
        add_node(&drawing, &loads, node);
    }
    panel->width = drawing.left + drawing.width;
    panel->height = drawing.top - GAP + 2;
    FOR_EACH (label, drawing.labels.shapes)
        PUSH(panel->shapes, *label);
    LIST_FREE(drawing.labels.shapes);
    add_caption(&figure, &drawing, &flows, phase);
    json_t *json = figure_json(&figure);
    json_object_set_new(json, "transfers", transfers_json(&flows, drawing.nodes, phase));
    LIST_FREE(flows);
    return json;
}

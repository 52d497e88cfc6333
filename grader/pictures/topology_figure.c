// The machine, with the bytes on each link. A node is a host above a row of GPUs.
#include "grader/pictures/figures.h"

#include "grader/pictures/flows.h"

#include <math.h>

enum { PITCH = 124, BOX = 88, BOX_HEIGHT = 32, GPU_TOP = 104, ARC = 26, NETWORK = 130, GAP = 24 };
enum { NARROWEST = 3 * PITCH, MOST_TABLE_ROWS = 96 };

static const struct {
    const char *style, *name;
} means[] = {[BY_COPY] = {"peer", "copy"},
             [BY_STAGED_COPY] = {"staged", "copy through the host"},
             [BY_KERNEL] = {"kernel", "a kernel's loads and stores"},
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
    Text svg, labels; // which go on top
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
    if (bytes > 0)
        html_add(&drawing->labels,
                 "<rect class='backing' x='%d' y='%d' width='%d' height='18'/>"
                 "<text class='middle' x='%d' y='%d'>%s%s</text>\n",
                 x - width / 2, y - 13, width, x, y, arrow, human_bytes(bytes).text);
}

static void add_gpu(Drawing *drawing, const Loads *loads, int index) {
    const Gpu *gpu = &drawing->machine->gpus[index];
    int x = x_of(drawing, index), top = drawing->top;
    bool used = loads->up[index] + loads->down[index] > 0;
    drawing->shows_host_link |= used;
    html_add(&drawing->svg,
             "<path class='link %s' d='M%d %dV%d'><title>Host link, %.3g GB/s</title></path>"
             "<rect class='box' x='%d' y='%d' width='%d' height='%d' rx='6'><title>%s</title>"
             "</rect><text class='strong middle' x='%d' y='%d'>GPU %d</text>\n",
             used ? "up" : "unused", x, top + BOX_HEIGHT, top + GPU_TOP, gpu->host_rate / 1e9,
             x - BOX / 2, top + GPU_TOP, BOX, BOX_HEIGHT, gpu->name, x, top + GPU_TOP + 20, index);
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
    html_add(&drawing->svg,
             "<path class='link %s' d='M%d %dC%d %d %d %d %d %d'>"
             "<title>GPUs %d and %d: %s</title></path>\n",
             total > 0 ? means[most].style : "unused", from, y, from, y + depth * 4 / 3, to,
             y + depth * 4 / 3, to, y, a, b,
             rate > 0 ? phrase("linked at %.3g GB/s", rate / 1e9).text : "no link");
    add_amount(drawing, (from + to) / 2, y + depth + 15, "", total);
    return depth + (total > 0 ? 20 : 4);
}

static void add_network(Drawing *drawing, const Loads *loads, int node, int previous_top) {
    enum { SPINE = 8 };
    int y = drawing->top + BOX_HEIGHT / 2;
    bool used = loads->sent + loads->received > 0;
    drawing->shows[BY_MESSAGE] |= used;
    html_add(&drawing->svg,
             "<path class='link %s' d='M%d %dH%dV%d'><title>Network, %.3g GB/s</title></path>",
             used ? "mpi" : "unused", NETWORK, y, SPINE,
             node > 0 ? previous_top + BOX_HEIGHT / 2 : y,
             drawing->machine->between_nodes.rate / 1e9);
    add_amount(drawing, NETWORK / 2, y - 8, "← ", loads->sent);
    add_amount(drawing, NETWORK / 2, y + 17, "→ ", loads->received);
}

static void add_node(Drawing *drawing, const Loads *loads, int node) {
    html_add(&drawing->svg,
             "<rect class='box' x='%d' y='%d' width='%d' height='%d' rx='6'/>"
             "<text class='strong' x='%d' y='%d'>%s</text>\n",
             drawing->left + 1, drawing->top, drawing->width - 2, BOX_HEIGHT, drawing->left + 12,
             drawing->top + 20, drawing->nodes > 1 ? phrase("Node %d's host", node).text : "Host");
    if (loads->within_host > 0)
        html_add(&drawing->svg, "<text class='end' x='%d' y='%d'>MPI inside it: %s</text>",
                 drawing->left + drawing->width - 12, drawing->top + 20,
                 human_bytes(loads->within_host).text);
    double depth = 0;
    for (int a = 0; a < drawing->machine->gpu_count; a++) {
        add_gpu(drawing, loads, a);
        for (int b = a + 1; b < drawing->machine->gpu_count; b++)
            depth = fmax(depth, add_arc(drawing, loads->between[a][b], a, b));
    }
    drawing->top += GPU_TOP + BOX_HEIGHT + (int)depth + GAP;
}

static Phrase name_of(Place place, int nodes) {
    Phrase node = nodes > 1 ? phrase("node %d ", place.node) : (Phrase){""};
    return place.device == HOST ? phrase("%shost", node.text)
                                : phrase("%sGPU %d", node.text, place.device);
}

static void add_table(Text *html, const Flows *flows, int nodes, bool has_phase) {
    html_add(html, "<details><summary>Every transfer, by direction</summary><div class='scrolls'>"
                   "<table><tr><th>From<th>To<th>By");
    html_add(html, has_phase ? "<th>Timed work<th>Whole run\n" : "<th>Whole run\n");
    for (size_t i = 0; i < flows->count && i < MOST_TABLE_ROWS; i++) {
        const Flow *flow = &flows->items[i];
        html_add(html, "<tr><td>%s<td>%s<td>%s", name_of(flow->from, nodes).text,
                 flow->means == BY_COLLECTIVE ? "other ranks" : name_of(flow->to, nodes).text,
                 means[flow->means].name);
        if (has_phase)
            html_add(html, "<td>%s", flow->in_phase > 0 ? human_bytes(flow->in_phase).text : "–");
        html_add(html, "<td>%s\n", human_bytes(flow->in_run).text);
    }
    if (flows->count > MOST_TABLE_ROWS)
        html_add(html, "<tr><td colspan='4'>and %zu more", flows->count - MOST_TABLE_ROWS);
    html_add(html, "</table></div></details>\n");
}

static void add_caption(Text *html, const Drawing *drawing, const Flows *flows, bool has_phase) {
    double total = 0, collective = 0;
    FOR_EACH (flow, *flows)
        *(flow->means == BY_COLLECTIVE ? &collective : &total) += flow->in_phase;
    html_add(html, "<p class='legend'>");
    if (drawing->shows_host_link)
        html_add_key(html, "up", "host link");
    for (Means by = 0; by < MEANS; by++)
        if (drawing->shows[by])
            html_add_key(html, means[by].style, by == BY_COPY ? "peer copy" : means[by].name);
    html_add_key(html, "unused", "unused link");
    html_add(html,
             total > 0 ? "</p><p class='note'>Bytes over all of %s. An arc adds up both directions."
                       : "</p><p class='note'>No copy, kernel or message crossed a link during %s.",
             has_phase ? "the timed work" : "the run");
    if (drawing->shows[BY_STAGED_COPY])
        html_add(html, " A copy through the host also counts on both host links.");
    if (collective > 0)
        html_add(html, " Not drawn: %s given to MPI collectives.", human_bytes(collective).text);
    html_add(html, "</p>\n");
}

void draw_topology(Text *html, const Trial *trial, const char *phase) {
    Flows flows = flows_of(&trial->trace, phase);
    if (flows.count == 0)
        return;
    Drawing drawing = {.machine = &trial->machine, .nodes = 1, .top = 6};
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
    svg_open(html, "Bytes on each link", drawing.left + drawing.width, drawing.top - GAP + 2);
    html_include(html, &drawing.svg);
    html_include(html, &drawing.labels);
    svg_close(html);
    add_caption(html, &drawing, &flows, phase);
    add_table(html, &flows, drawing.nodes, phase);
    text_free(&drawing.svg);
    text_free(&drawing.labels);
    LIST_FREE(flows);
}

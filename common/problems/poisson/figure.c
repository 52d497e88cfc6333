#include "figure.h"

#include <math.h>

enum { MOST_ACROSS = 64, SIDE = 224, MARGIN = 24 };

typedef enum { RIGHT_FIELD, WRITTEN_FIELD, ERROR } Content;

static int shade_of(const Figure *figure, double value) {
    if (isnan(value))
        return NOT_A_NUMBER;
    double share = (value - figure->low) / (figure->high - figure->low);
    return (int)fmin(fmax(share * SHADES, 0), SHADES - 1);
}

static int colour_of(const Figure *figure, const Verdict *verdict, Content content, size_t cell) {
    const Jacobi *right = &verdict->right;
    if (content != ERROR)
        return shade_of(figure, content == RIGHT_FIELD ? right->now[cell] : verdict->field[cell]);
    return cell_is_wrong(verdict, right, cell)
               ? error_colour(fabs(verdict->field[cell] - right->now[cell]))
               : RIGHT_VALUE;
}

// Where a square stands for several cells, it shows the worst error, or the last value.
static void add_panel(Figure *figure, const Verdict *verdict, Content content, const char *title) {
    size_t nx = (size_t)verdict->problem.nx, ny = (size_t)verdict->problem.ny;
    size_t columns = nx < MOST_ACROSS ? nx : MOST_ACROSS,
           rows = ny < MOST_ACROSS ? ny : MOST_ACROSS;
    int colours[MOST_ACROSS * MOST_ACROSS] = {0};
    for (size_t i = 0; i < nx * ny; i++) {
        int *square = &colours[i / nx * rows / ny * columns + i % nx * columns / nx];
        int colour = colour_of(figure, verdict, content, i);
        *square = content == ERROR && *square > colour ? *square : colour;
    }
    Panel *panel = figure_add_panel(figure, title, SIDE + 2 * MARGIN, SIDE + 2 * MARGIN);
    draw_label(panel, "strong", MARGIN, 15, "%s", title);
    draw_squares(panel, colours, (int)columns, (int)rows, MARGIN, MARGIN, SIDE);
    bool used[COLOURS] = {false};
    for (size_t i = 0; i < rows * columns; i++)
        used[colours[i]] = true;
    if (content == ERROR)
        figure_add_error_keys(figure, used);
}

void draw_fields(Figure *figure, const Verdict *verdict) {
    figure->has_ramp = true;
    for (size_t i = 0; i < poisson_cells(&verdict->problem); i++)
        figure->high = fmax(figure->high, fabs(verdict->right.now[i]));
    figure->low = -figure->high;
    add_panel(figure, verdict, RIGHT_FIELD, "The reference");
    add_panel(figure, verdict, WRITTEN_FIELD, "Your output");
    add_panel(figure, verdict, ERROR, "The error");
    text_add(&figure->note, "%d rows of %d cells, after %s. ", verdict->problem.ny,
             verdict->problem.nx, counted((size_t)verdict->right.sweeps, "sweep").text);
    if (field_matches(verdict, &verdict->right))
        text_add(&figure->note, "Every cell is within %.2g of the reference.",
                 rounding_bound(&verdict->right));
}

#include "report/frame/explorer.h"

#include "core/types.h"
#include "numeric/ranking.h"

#include <string.h>

#define PAGE_BYTES 9700000 /* the scripts follow */
#define LABELS_SHARE 0.6   /* of the room that is left, which one label may take */
#define LEAST_ROWS 1000    /* that are kept where columns must go */
#define MOST_COLUMNS 5000
#define COLUMN_BYTES 48 /* for a column's name and range */
#define MOST_FRAMES 200
#define MOST_FLOAT_ROWS 80000 /* beyond which a coordinate or a score gets 16 bits */

/* In bytes, before they are written in base 64. */
static int64_t room(const rt_report *report) {
    return RT_MAX(PAGE_BYTES - (int64_t)report->output.size, 0) * 3 / 4;
}

double rt_page_value(const rt_page_values *from, int64_t row, int64_t column) {
    double value;
    size_t at = (size_t)(row * from->columns + column) * retino_type_size(from->type);
    rt_to_doubles(from->type, (const char *)from->values + at, 1, &value);
    return from->factor && from->factor[column] != 0
               ? value / from->factor[column] + from->offset[column]
               : value;
}

/* A matrix, column after column. With 1 or 2 bytes a value counts steps from its column's least,
 * and the highest count stands for a gap. Whole numbers from -1 on count in steps of 1. */
typedef struct block {
    const char *role, *name;
    int64_t rows, columns, step;
    int bytes;
    bool are_whole;
    rt_arena arena;
    float *values;
} block;

static bool begin_block(rt_report *report, block *self) {
    self->values = RT_NEW_2D(report->context, &self->arena, float, self->rows, self->columns);
    if (!self->values)
        report->arena.status = self->arena.status;
    return self->values != NULL;
}

static void pack_column(const block *self, const float *values, float range[2], uint8_t *bytes) {
    double low = INFINITY, high = -INFINITY, gap = (1 << 8 * self->bytes) - 1;
    for (int64_t row = 0; row < self->rows; row++) {
        low = fmin(low, values[row]);
        high = fmax(high, values[row]);
    }
    range[0] = self->are_whole ? -1 : low <= high ? (float)low : 0;
    range[1] = self->are_whole || !(low < high) ? 1 : (float)fmax((high - low) / (gap - 1), 1e-37);
    for (int64_t row = 0; row < self->rows; row++) {
        double steps = round(((double)values[row] - range[0]) / range[1]);
        uint16_t count = (uint16_t)(isnan(steps) ? gap : fmin(steps, gap - 1));
        memcpy(bytes + row * self->bytes, &count,
               (size_t)self->bytes); /* all systems are little-endian */
    }
}

/* Leaves the block open for its lines of text. */
static void write_block(rt_report *report, block *self) {
    float *ranges = RT_NEW_2D(report->context, &self->arena, float, self->columns, 2);
    uint8_t *bytes = self->bytes == 4 ? (uint8_t *)self->values
                                      : RT_NEW_2D(report->context, &self->arena, uint8_t,
                                                  self->rows * self->bytes, self->columns);
    if (self->arena.status != RETINO_OK) {
        report->arena.status = self->arena.status;
        return;
    }
    for (int64_t column = 0; self->bytes < 4 && column < self->columns; column++)
        pack_column(self, self->values + column * self->rows, ranges + 2 * column,
                    bytes + column * self->rows * self->bytes);
    rt_say(report,
           "<div hidden data-role=\"%s\" data-bytes=\"%d\" data-rows=\"%" PRId64
           "\" data-step=\"%" PRId64 "\" data-name=\"",
           self->role, self->bytes, self->rows, self->step);
    rt_say_text(report, self->name ? self->name : "");
    rt_say(report, "\"><i>");
    rt_write_base64(&report->output, bytes, (size_t)(self->rows * self->columns * self->bytes));
    rt_say(report, "</i><i>");
    if (self->bytes < 4)
        rt_write_base64(&report->output, (const uint8_t *)ranges,
                        2 * sizeof *ranges * (size_t)self->columns);
    rt_say(report, "</i><i>");
}

static void end_block(rt_report *report, block *self) {
    rt_say(report, "</i></div>\n");
    rt_arena_free(&self->arena);
}

static void leave_out(rt_report *report, const char *name) {
    rt_say(report, "<p hidden data-role=\"left-out\">");
    rt_say_text(report, name);
    rt_say(report, "</p>\n");
}

void rt_place_explorer(rt_report *report, const char *kind) {
    rt_say(report, "<section id=\"explorer\" data-kind=\"%s\" data-color=\"", kind);
    rt_say_text(report, report->options.color ? report->options.color : "");
    rt_say(report, "\"><noscript>This figure needs JavaScript.</noscript></section>\n");
    report->is_drawn |= report->is_page;
}

void rt_give_marks(rt_report *report, const rt_chart *chart, bool has_own_colors) {
    int64_t step = report->item_step, count = rt_ceil_div(chart->count, step);
    block marks = {"marks", rt_name_mark_kind(chart->kind), count, 2 + has_own_colors,
                   step,    count > MOST_FLOAT_ROWS ? 2 : 4};
    if (!begin_block(report, &marks))
        return;
    /* As drawn, so the script needs no thought of units or of which way is up. */
    rt_mark least = {INFINITY, INFINITY}, most = {-INFINITY, -INFINITY};
    for (const rt_mark *mark = chart->marks; mark < chart->marks + chart->count; mark++) {
        least = (rt_mark){fmin(least.x, mark->x), fmin(least.y, mark->y)};
        most = (rt_mark){fmax(most.x, mark->x), fmax(most.y, mark->y)};
    }
    double width = fmax(most.x - least.x, 1e-300), height = fmax(most.y - least.y, 1e-300);
    if (chart->keeps_aspect)
        width = height = chart->kind == RT_DOTS ? fmax(width, height) : 1;
    for (int64_t i = 0; i < count; i++) {
        const rt_mark *mark = &chart->marks[i * step];
        marks.values[i] = rt_as_float((mark->x - least.x) / width);
        marks.values[count + i] =
            rt_as_float((chart->runs_down ? mark->y - least.y : most.y - mark->y) / height);
        if (has_own_colors)
            marks.values[2 * count + i] = (float)mark->color;
    }
    write_block(report, &marks);
    rt_say(report, "%06x\n", rt_key_color(&report->palette, 0));
    for (int i = 0; i < 256; i++)
        rt_say(report, "%06x\n", rt_ramp_color(&report->palette, i / 255.0));
    end_block(report, &marks);
}

static void give_matrix(rt_report *report, block *self, const rt_page_values *from) {
    if (!begin_block(report, self))
        return;
    for (int64_t row = 0; row < self->rows; row++)
        for (int64_t column = 0; column < self->columns; column++)
            self->values[column * self->rows + row] =
                rt_as_float(rt_page_value(from, row * from->step, column));
    write_block(report, self);
    end_block(report, self);
}

void rt_give_numbers(rt_report *report, const char *role, const char *name, rt_page_values values) {
    int64_t rows = rt_ceil_div(values.rows, values.step);
    bool are_whole = values.type == RETINO_INT32 || values.type == RETINO_INT64;
    block numbers = {role,           name,        rows,
                     values.columns, values.step, rows > MOST_FLOAT_ROWS && !are_whole ? 2 : 4};
    if (rows * values.columns * numbers.bytes <= room(report))
        give_matrix(report, &numbers, &values);
    else
        leave_out(report, name);
}

static int64_t text_bytes(const char *text) {
    int64_t size = 0;
    for (; *text; text++)
        size += strchr("<>&\"'", *text) ? 5 : 1;
    return size;
}

/* Whole numbers that name the rows, or that a float would round, must keep their spelling. */
static bool are_identifiers(const rt_classes *classes, int64_t count) {
    bool are_whole = true, are_long = false;
    for (int64_t i = 0; i < classes->count; i++) {
        are_whole &= !(classes->numbers[i] > floor(classes->numbers[i]));
        are_long |= fabs(classes->numbers[i]) >= 1e7;
    }
    return are_whole && (are_long || classes->count == count);
}

void rt_give_classes(rt_report *report, const char *role, const char *name,
                     const rt_classes *classes, int64_t count, int64_t step) {
    if (classes->count == 0)
        return;
    int64_t rows = rt_ceil_div(count, step);
    bool as_numbers = classes->are_measures && !are_identifiers(classes, count);
    int bytes = as_numbers || classes->count > 65000 ? 4 : classes->count > 250 ? 2 : 1;
    bool has_colors = classes->count <= 1000 && !classes->are_measures;
    block codes = {role, name, rows, 1, step, bytes, true};
    int64_t size = rows * bytes;
    for (int64_t i = 0; !as_numbers && i < classes->count; i++)
        size += text_bytes(classes->names[i]) + 2;
    if ((double)size > LABELS_SHARE * (double)room(report)) {
        leave_out(report, name);
        return;
    }
    if (!begin_block(report, &codes))
        return;
    for (int64_t row = 0; row < rows; row++)
        codes.values[row] = as_numbers ? rt_as_float(rt_class_number(classes, row * step))
                                       : (float)classes->of_text[row * step];
    write_block(report, &codes);
    for (int64_t i = 0; !as_numbers && i < classes->count; i++) {
        rt_say(report, has_colors ? "%06x " : " ", rt_class_color(&report->palette, classes, i));
        rt_say_text(report, classes->names[i]);
        rt_say(report, "\n");
    }
    end_block(report, &codes);
}

void rt_give_labels(rt_report *report, const char *const *names, const char *const *texts,
                    int64_t labels, int64_t rows, int64_t step, int64_t given) {
    for (int64_t label = 0; label < labels && report->arena.status == RETINO_OK; label++) {
        if (label == given)
            continue;
        rt_arena arena = {0};
        rt_classes classes;
        report->arena.status =
            rt_find_classes(report->context, &arena, texts + label, rows, labels, &classes);
        if (report->arena.status == RETINO_OK)
            rt_give_classes(report, "label", names[label], &classes, rows, step);
        rt_arena_free(&arena);
    }
}

static const rt_page_values *part_of(const rt_page_values *parts, int64_t *column) {
    for (; *column >= parts->columns; parts++)
        *column -= parts->columns;
    return parts;
}

static double variance(const rt_page_values *from, int64_t column, int64_t step) {
    double count = 0, mean = 0, squares = 0;
    for (int64_t row = 0; row < from->rows; row += step) {
        double value = rt_page_value(from, row, column), change = value - mean;
        if (isfinite(value)) {
            mean += change / ++count;
            squares += change * (value - mean);
        }
    }
    return isfinite(squares) ? squares / fmax(count, 1) : 0;
}

/* The columns to give, in their order. */
static rt_ranked *choose_columns(rt_report *report, const rt_page_values *parts, int64_t all,
                                 block *table) {
    rt_ranked *chosen = RT_NEW(report->context, &report->arena, rt_ranked, all);
    for (int32_t i = 0; chosen && i < all; i++) {
        int64_t column = i;
        const rt_page_values *part = part_of(parts, &column);
        chosen[i] = (rt_ranked){
            table->columns < all ? -variance(part, column, table->step * parts->step) : 0, i};
    }
    if (chosen) {
        rt_rank(chosen, all);
        for (int64_t i = 0; i < table->columns; i++)
            chosen[i] = (rt_ranked){0, chosen[i].index};
        rt_rank(chosen, table->columns);
    }
    return chosen;
}

void rt_give_columns(rt_report *report, const rt_page_values *parts, int count) {
    int64_t all = 0, rows = rt_ceil_div(parts->rows, parts->step), names = 0;
    for (int i = 0; i < count; i++) {
        all += parts[i].columns;
        for (int64_t column = 0; parts[i].names && column < parts[i].columns; column++)
            names += text_bytes(parts[i].names[column]);
    }
    int64_t overhead = COLUMN_BYTES + 2 * names / RT_MAX(all, 1);
    int64_t columns =
        RT_MIN(RT_MIN(all, MOST_COLUMNS), room(report) / (RT_MIN(rows, LEAST_ROWS) + overhead));
    if (columns == 0)
        return;
    int64_t each = room(report) / columns - overhead, step = rt_ceil_div(rows, each);
    char name[32];
    snprintf(name, sizeof name, "%" PRId64, all);
    block table = {"columns", name, rt_ceil_div(rows, step),
                   columns,   step, 4 * rows <= each ? 4 : 1};
    const rt_ranked *chosen = choose_columns(report, parts, all, &table);
    if (!chosen || !begin_block(report, &table))
        return;
    for (int64_t i = 0; i < columns; i++) {
        int64_t column = chosen[i].index;
        const rt_page_values *part = part_of(parts, &column);
        for (int64_t row = 0; row < table.rows; row++)
            table.values[i * table.rows + row] =
                rt_as_float(rt_page_value(part, row * step * parts->step, column));
    }
    write_block(report, &table);
    for (int64_t i = 0; i < columns; i++) {
        int64_t column = chosen[i].index;
        const rt_page_values *part = part_of(parts, &column);
        if (part->names)
            rt_say_text(report, part->names[column]);
        else
            rt_say(report, "column %" PRId64, column);
        rt_say(report, "\n");
    }
    end_block(report, &table);
}

void rt_give_frames(rt_report *report, rt_page_values rows) {
    int64_t each = room(report) / rows.columns, count = RT_MIN(rows.rows, MOST_FRAMES);
    int bytes = 4 * count <= each ? 4 : 1;
    block frames = {"frames",
                    rt_model_text_is(report->model, "scale", "none") ? "" : "scaled",
                    bytes == 4 ? count : RT_MIN(count, each - 8),
                    rows.columns,
                    1,
                    bytes};
    if (frames.rows > 0)
        give_matrix(report, &frames, &rows);
    else
        leave_out(report, "the rows");
}

#include "io/places/place_lines.h"

#include <math.h>
#include <string.h>

enum {
    COLUMN,
    NAME,
    LABEL,
    CHANNEL,
    SITE,
    SHANK,
    COL,
    ROW,
    LAYER,
    X,
    Y,
    Z,
    LON,
    LAT,
    FIELD_COUNT
};

static const char *const spellings[FIELD_COUNT][4] = {{"column"},
                                                      {"name"},
                                                      {"label", "id"},
                                                      {"channel", "chan", "ch"},
                                                      {"site"},
                                                      {"shank"},
                                                      {"col"},
                                                      {"row"},
                                                      {"layer"},
                                                      {"x"},
                                                      {"y"},
                                                      {"z"},
                                                      {"lon", "longitude", "long"},
                                                      {"lat", "latitude"}};

_Static_assert(FIELD_COUNT == RT_PLACE_FIELDS, "each field needs its place");

static bool has(const rt_place_lines *self, int field) {
    return self->field_at[field] >= 0;
}

static bool is_spelled(rt_cell cell, int field) {
    size_t length = (size_t)(cell.end - cell.begin);
    for (const char *const *word = spellings[field]; *word; word++)
        if (length == strlen(*word) && strncasecmp(cell.begin, *word, length) == 0)
            return true;
    return false;
}

bool rt_read_place_header(rt_place_lines *self, rt_record record) {
    for (int field = 0; field < FIELD_COUNT; field++)
        self->field_at[field] = -1;
    rt_cell cell;
    for (int64_t at = 0; rt_next_cell(&record, self->dialect.separator, &cell); at++)
        for (int field = 0; field < FIELD_COUNT; field++)
            if (is_spelled(cell, field))
                self->field_at[field] = at;
    /* Beside 'column' or 'name', a channel is a colour's. */
    if (has(self, COLUMN) || has(self, NAME))
        self->field_at[CHANNEL] = -1;
    if (has(self, COLUMN) || has(self, NAME) || has(self, CHANNEL)) {
        self->field_at[SITE] = self->field_at[has(self, SITE) ? SITE : LABEL];
        self->field_at[LABEL] = -1;
    }
    retino_places *places = self->places;
    self->first[RT_CELLS] = COL;
    self->first[RT_POINTS] = !has(self, X) && has(self, LAT) ? LON : X;
    for (int kind = 0; kind < 2; kind++) {
        int first = self->first[kind], most = first == LON ? 2 : RT_PLACE_AXES, axes = 0;
        while (axes < most && has(self, first + axes))
            axes++;
        places->axes[kind] = axes;
    }
    places->has_numbers = has(self, COLUMN) || has(self, CHANNEL);
    places->has_names = has(self, NAME) || has(self, LABEL) || has(self, CHANNEL);

    places->has_shanks = has(self, SHANK);
    return places->axes[RT_CELLS] || places->axes[RT_POINTS] ||
           (has(self, SITE) && (places->has_numbers || places->has_names));
}

retino_status rt_read_place_text(retino_context *context, rt_place_lines *self, rt_cell cell,
                                 int64_t line, const char **text) {
    if (cell.begin == cell.end)
        return RETINO_OK;
    RT_CHECK(rt_text_check(context, &self->window, cell.begin, cell.end, line));
    char *copy = RT_NEW(context, &self->places->arena, char, cell.end - cell.begin + 1);
    RT_CHECK(self->places->arena.status);
    rt_cell_text(cell, copy);
    *text = copy;
    return RETINO_OK;
}

static retino_status read_number(retino_context *context, const rt_place_lines *self,
                                 const rt_cell *cells, int field, const rt_place_record *entry,
                                 double *value) {
    rt_cell cell = cells[field];
    if (rt_read_cell(cell, self->dialect, value) == RT_CELL_TEXT ||
        fabs(*value) > RT_LARGEST_COORDINATE)
        return RT_FAIL_AT(context, self->places, entry, "%s '%.*s' is not a number of at most 1e9",
                          spellings[field][0], (int)RT_MIN(cell.end - cell.begin, 60), cell.begin);
    return RETINO_OK;
}

/* Such a line would shift the numbers of the sites below it. */
static bool says_nothing(const rt_place_record *entry) {
    bool is_empty = isnan(entry->number) && !entry->name && !entry->site;
    for (int axis = 0; axis < RT_PLACE_AXES; axis++)
        is_empty =
            is_empty && isnan(entry->at[RT_CELLS][axis]) && isnan(entry->at[RT_POINTS][axis]);
    return is_empty;
}

retino_status rt_read_place_line(retino_context *context, rt_place_lines *self, rt_record record) {
    rt_cell cells[FIELD_COUNT], cell;

    for (int field = 0; field < FIELD_COUNT; field++)
        cells[field] = (rt_cell){record.end, record.end, false};
    for (int64_t at = 0; rt_next_cell(&record, self->dialect.separator, &cell); at++) {

        for (int field = 0; field < FIELD_COUNT; field++)
            if (self->field_at[field] == at)
                cells[field] = cell;
    }

    rt_place_record *entry;
    double shank;
    RT_CHECK(rt_places_add(context, self->places, record.line, &entry));
    int named = has(self, NAME) ? NAME : LABEL;
    if (!has(self, CHANNEL))
        RT_CHECK(read_number(context, self, cells, COLUMN, entry, &entry->number));
    else if (rt_read_cell(cells[CHANNEL], self->dialect, &entry->number) == RT_CELL_TEXT)
        named = CHANNEL;
    RT_CHECK(rt_read_place_text(context, self, cells[named], record.line, &entry->name));
    RT_CHECK(rt_read_place_text(context, self, cells[SITE], record.line, &entry->site));
    RT_CHECK(read_number(context, self, cells, SHANK, entry, &shank));
    entry->shank = isnan(shank) ? 0 : (int32_t)shank;
    for (int kind = 0; kind < 2; kind++)
        for (int axis = 0; axis < self->places->axes[kind]; axis++)
            RT_CHECK(read_number(context, self, cells, self->first[kind] + axis, entry,
                                 &entry->at[kind][axis]));
    self->places->count -= says_nothing(entry);
    return RETINO_OK;
}

static double shrinking_of_longitude(const retino_places *places) {
    double sum = 0, count = 0;
    for (int32_t i = 0; i < places->count; i++) {
        double latitude = rt_record_at(places, i)->at[RT_POINTS][1];
        sum += isnan(latitude) ? 0 : latitude;
        count += !isnan(latitude);
    }
    return fmax(cos(sum / fmax(count, 1) * (M_PI / 180)), 0.01);
}

static retino_status read_as_degrees(retino_context *context, retino_places *places) {
    double *points = RT_NEW_2D(context, &places->arena, double, places->count + 1, 2);
    RT_CHECK(places->arena.status);
    for (int64_t i = 0; i < places->count; i++) {
        rt_record_place(rt_record_at(places, i), RT_POINTS, 2, points + 2 * i);
        if (fabs(points[2 * i]) > 90)
            return RT_FAIL_AT(context, places, rt_record_at(places, i),
                              "lat %g is not from -90 to 90", points[2 * i]);
    }
    places->is_in_degrees = true;
    places->x_stretch = shrinking_of_longitude(places);
    return rt_measure_extent(context, points, places->count, &places->extent);
}

/* Up to the last that is not empty. */
static int64_t count_cells(rt_record record, char separator) {
    int64_t count = 0, filled = 0;
    for (rt_cell cell; rt_next_cell(&record, separator, &cell);) {
        count++;
        filled = cell.begin < cell.end || cell.quoted ? count : filled;
    }
    return filled;
}

/* NumPy and the CSD toolbox write the header as a comment. */
static rt_record without_comment_mark(rt_record record) {
    while (record.begin < record.end && strchr("#%/", *record.begin))
        record.begin++;
    return record;
}

/* A line that is wider than the header, or between spaces narrower, has its cells under the wrong
 * names. R's header is one short throughout, as it has no name for the rows' own. */
static retino_status match_header(retino_context *context, rt_place_lines *self, rt_record record) {
    bool is_first = self->width == 0;
    int64_t cells = count_cells(record, self->dialect.separator);
    if (is_first && cells == self->cells + 1 && *record.begin == '"') {
        self->cells++;
        for (int field = 0; field < FIELD_COUNT; field++)
            self->field_at[field] += has(self, field);
    }
    self->width = is_first ? cells : self->width;
    if (cells > self->cells || (self->dialect.separator == ' ' && cells != self->width))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": it has %" PRId64
                       " cells, where the header and the lines before it have %" PRId64
                       "; part them by commas or tabs, with a name for each",
                       self->places->name, record.line, cells,
                       cells > self->cells ? self->cells : self->width);
    return RETINO_OK;
}

retino_status rt_read_places_table(retino_context *context, rt_place_lines *self) {
    retino_read_options options;
    retino_read_options_init(&options, sizeof options);
    rt_text_sample sample;
    RT_CHECK(rt_sample_text(context, &self->window, &options, &sample));
    self->dialect = sample.dialect;
    rt_record record;
    do {
        RT_CHECK(rt_read_record(context, &self->window, self->dialect, &record));
        if (!record.begin)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s needs a header with 'row' and 'col', 'x' and 'y', or 'lon' and "
                           "'lat' (and 'layer' or 'z' for a volume)",
                           self->places->name);
        record = without_comment_mark(record);
    } while (!rt_read_place_header(self, record));
    self->cells = count_cells(record, self->dialect.separator);
    for (;;) {
        RT_CHECK(rt_read_record(context, &self->window, self->dialect, &record));
        if (!record.begin)
            break;
        if (record.end - record.begin > 2 &&
            (memcmp(record.begin, "# ", 2) == 0 || memcmp(record.begin, "//", 2) == 0))
            continue;
        RT_CHECK(match_header(context, self, record));
        RT_CHECK(rt_read_place_line(context, self, record));
    }
    return self->first[RT_POINTS] == LON ? read_as_degrees(context, self->places) : RETINO_OK;
}

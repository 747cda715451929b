/* Neurodata Without Borders, version 2. A series is a group that holds `data`, and for voltages
 * also `electrodes`, which are rows of the file's one table of them. */
#include "core/random.h"
#include "core/types.h"
#include "io/adapters/adapters.h"
#include "io/hdf5/hdf5_conventions.h"
#include "layout/geometry/places.h"
#include "numeric/ranking.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ELECTRODES "general/extracellular_ephys/electrodes"
#define TIMED_ROWS 1024

typedef struct series {
    const rt_hdf5_file *file;
    rt_hdf5_path group;
    rt_arena arena;
} series;

bool rt_is_electrical_series(const rt_hdf5_file *file, const char *group) {
    hid_t object = H5Oopen(file->id, group, H5P_DEFAULT);
    bool is_one = rt_hdf5_attribute_is(object, "neurodata_type", "ElectricalSeries");
    H5Oclose(object);
    return is_one;
}

static double *read_list(retino_context *context, series *self, const char *group, const char *name,
                         int64_t *count) {
    return rt_hdf5_numbers(context, &self->arena, self->file, rt_hdf5_join(group, name).text, NULL,
                           count);
}

/* A series has a rate, or else a time for each row. */
static retino_status find_rate(retino_context *context, const series *self, double *rate) {
    hid_t file = self->file->id;
    hid_t start = H5Oopen(file, rt_hdf5_join(self->group.text, "starting_time").text, H5P_DEFAULT);
    bool has_rate = rt_hdf5_number_attribute(start, "rate", 1, rate) > 0;
    H5Oclose(start);
    rt_hdf5_path path = rt_hdf5_join(self->group.text, "timestamps");
    if (has_rate || H5Lexists(file, path.text, H5P_DEFAULT) <= 0)
        return RETINO_OK;
    retino_source *times;
    rt_block block;
    double seconds[TIMED_ROWS];
    RT_CHECK(rt_hdf5_rows(context, self->file, path.text, &times));
    retino_status status =
        rt_source_next(context, times, times->columns == 1 ? TIMED_ROWS : 0, &block);
    if (status == RETINO_OK && block.rows > 1) {
        rt_to_doubles(times->type, block.data, block.rows, seconds);
        *rate = (double)(block.rows - 1) / (seconds[block.rows - 1] - seconds[0]);
    }
    retino_source_free(times);
    return status;
}

typedef struct electrodes {
    int64_t count, channels;
    const double *row_of; /* each channel */
    const double *at[RT_PLACE_AXES], *is_bad;
    const char **groups;
} electrodes;

/* Many files have the same place, or none, for all. */
static bool read_coordinates(retino_context *context, series *self, const char *const *names,
                             electrodes *table) {
    bool differ = false;
    for (int axis = 0; axis < RT_PLACE_AXES; axis++) {
        const double *at = read_list(context, self, ELECTRODES, names[axis], &table->count);
        double low = INFINITY, high = -INFINITY;
        for (int64_t channel = 0; at && channel < table->channels; channel++) {
            low = fmin(low, at[(int64_t)table->row_of[channel]]);
            high = fmax(high, at[(int64_t)table->row_of[channel]]);
        }
        table->at[axis] = low <= high ? at : NULL;
        differ |= low < high;
    }
    return differ && table->at[0] && table->at[1];
}

/* A group is a shank or a probe, and is numbered by its name. */
static retino_status number_groups(retino_context *context, series *self, const electrodes *table,
                                   retino_places *places) {
    int32_t *shank_of = RT_NEW(context, &self->arena, int32_t, table->count);
    RT_CHECK(self->arena.status);
    RT_CHECK(rt_number_shanks(context, table->groups, table->count, shank_of));
    for (int32_t channel = 0; channel < places->count; channel++) {
        rt_record_at(places, channel)->shank = shank_of[(int64_t)table->row_of[channel]];
        places->has_shanks |= rt_record_at(places, channel)->shank != 0;
    }
    return RETINO_OK;
}

static retino_status place_channels(retino_context *context, series *self, const electrodes *table,
                                    retino_places *places) {
    int64_t bad = 0;
    places->axes[RT_POINTS] = table->at[2] ? 3 : 2;
    for (int64_t channel = 0; channel < table->channels; channel++) {
        int64_t row = (int64_t)table->row_of[channel];
        rt_place_record *entry;
        RT_CHECK(rt_places_add(context, places, channel, &entry));
        bool is_bad = table->is_bad && table->is_bad[row] != 0;
        entry->channel = (double)channel;
        entry->number = is_bad ? NAN : (double)channel;
        bad += is_bad;
        for (int axis = 0; axis < places->axes[RT_POINTS]; axis++) {
            double value = table->at[axis] ? table->at[axis][row] : NAN;
            entry->at[RT_POINTS][axis] = fabs(value) <= RT_LARGEST_COORDINATE ? value : NAN;
        }
    }
    if (bad > 0)
        rt_note(context, RETINO_NOTE,
                "%s marks %" PRId64 " channel%s as bad, which a check sets aside", places->name,
                bad, rt_plural(bad));
    return table->groups ? number_groups(context, self, table, places) : RETINO_OK;
}

static bool has_distinct_places(retino_context *context, series *self, const electrodes *table) {
    rt_keyed *prints = RT_NEW(context, &self->arena, rt_keyed, table->channels);
    for (int64_t channel = 0; prints && channel < table->channels; channel++)
        for (int axis = 0; axis < RT_PLACE_AXES; axis++)
            if (table->at[axis])
                prints[channel].key = rt_hash_real(
                    prints[channel].key, table->at[axis][(int64_t)table->row_of[channel]]);
    if (prints)
        rt_sort_keyed(prints, table->channels);
    for (int64_t i = 1; prints && i < table->channels; i++)
        if (prints[i].key == prints[i - 1].key)
            return false;
    return true;
}

/* Places within a group serve before those in the brain, which are often only the probe's. But
 * groups that each count from their own corner lie on one another. */
static retino_status read_electrodes(retino_context *context, series *self, retino_source *source) {
    electrodes table = {-1, source->columns};
    table.row_of = read_list(context, self, self->group.text, "electrodes", &table.channels);
    if (!table.row_of || !read_list(context, self, ELECTRODES, "id", &table.count))
        return self->arena.status;
    for (int64_t channel = 0; channel < table.channels; channel++)
        if (!(table.row_of[channel] >= 0 && table.row_of[channel] < (double)table.count))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: channel %" PRId64 " is in no row of the table of electrodes",
                           source->name, channel);
    electrodes in_brain = table;
    bool has_local =
        read_coordinates(context, self, (const char *[]){"rel_x", "rel_y", "rel_z"}, &table);
    bool has_global = read_coordinates(context, self, (const char *[]){"x", "y", "z"}, &in_brain);
    bool are_overlaid = has_local && has_global && !has_distinct_places(context, self, &table) &&
                        has_distinct_places(context, self, &in_brain);
    if (!has_local && !has_global)
        return self->arena.status;
    table = has_local && !are_overlaid ? table : in_brain;
    table.is_bad = read_list(context, self, ELECTRODES, "bad", &table.count);
    table.groups =
        rt_hdf5_texts(context, &self->arena, self->file, ELECTRODES "/group_name", &table.count);
    RT_CHECK(self->arena.status);
    retino_places *places = rt_new_probe(context, self->file->input->path, "channel");
    if (!places)
        return RETINO_NO_MEMORY;
    places->has_local_shanks = are_overlaid;
    rt_give_places(source, places);
    return place_channels(context, self, &table, places);
}

retino_status rt_nwb_decode(retino_context *context, const rt_hdf5_file *file, const char *path,
                            retino_source **source) {
    retino_status status;
    series self = {file};
    const char *slash = strrchr(path, '/');
    if (!slash || strcmp(slash, "/data") != 0)
        return RETINO_OK;
    snprintf(self.group.text, sizeof self.group.text, "%.*s", (int)(slash - path), path);
    hid_t data = H5Oopen(file->id, path, H5P_DEFAULT);
    rt_value_code code = {.factor = 1};
    rt_hdf5_number_attribute(data, "conversion", 1, &code.factor);
    rt_hdf5_number_attribute(data, "offset", 1, &code.offset);
    H5Oclose(data);
    int64_t count = -1;
    double rate = 0;
    code.column_factors = read_list(context, &self, self.group.text, "channel_conversion", &count);
    RT_TRY(self.arena.status);
    if (code.column_factors && count != (*source)->columns)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " columns, but %" PRId64 " factors in channel_conversion",
                       (*source)->name, (*source)->columns, count));
    RT_TRY(rt_decode_values(context, *source, &code, source));
    RT_TRY(find_rate(context, &self, &rate));
    retino_source_set_rate(*source, rate);
    status = read_electrodes(context, &self, *source);
cleanup:
    rt_arena_free(&self.arena);
    return rt_source_deliver(status, *source, source);
}

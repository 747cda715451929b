/* Writes the channels.tsv of BIDS, whose `status` is of the recording as it is, unmended. */
#include "core/model.h"
#include "core/names.h"
#include "io/stream/output.h"
#include "io/studies/bids.h"
#include "io/text/dialect.h"

#include <retino/files.h>

#include <string.h>

typedef struct writer {
    const retino_model *model;
    rt_arena arena;
    rt_output output;
    rt_name_index names;
    int64_t columns;
    int64_t *fault_of; /* per column: its first fault, counted from 1 */
    bool *is_written;
} writer;

static retino_status index_model(retino_context *context, writer *self) {
    const char *reason;
    retino_fault fault;
    while (retino_check_channel(self->model, self->columns, &reason))
        self->columns++;
    if (self->columns == 0 || (double)self->columns != retino_model_number(self->model, "columns"))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "the model has no verdict on its channels; run the check again");
    self->fault_of = RT_NEW(context, &self->arena, int64_t, self->columns);
    self->is_written = RT_NEW(context, &self->arena, bool, self->columns);
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; retino_fault_at(self->model, i, &fault, sizeof fault); i++)
        for (const int32_t *column = fault.columns; column < fault.columns + fault.count; column++)
            self->fault_of[*column] = self->fault_of[*column] ? self->fault_of[*column] : i + 1;
    return self->model->column_names
               ? rt_index_names(context, &self->arena, self->model->column_names, self->columns,
                                &self->names)
               : RETINO_OK;
}

/* A cell holds no tab or line break, and a spreadsheet must not compute it. */
static void write_text(rt_output *output, const char *text) {
    rt_output_write(output, "'", rt_looks_like_formula(text));
    for (; *text; text++)
        rt_output_write(output, strchr("\t\r\n", *text) ? " " : text, 1);
}

static void write_status(writer *self, int64_t column) {
    const char *reason, *verdict = retino_check_channel(self->model, column, &reason);
    retino_fault fault;
    self->is_written[column] = true;
    if (!retino_fault_at(self->model, self->fault_of[column] - 1, &fault, sizeof fault)) {
        rt_output_print(&self->output, "%s\tretino: %s%s%s\n", reason ? "n/a" : "good", verdict,
                        reason ? ", as " : "", reason ? reason : "");
        return;
    }
    rt_output_print(&self->output, "bad\tretino: %s", fault.kind);
    if (fault.from_row > 0)
        rt_output_print(&self->output, " from about sample %" PRId64, fault.from_row);
    if (fault.until_row > 0)
        rt_output_print(&self->output, " until about sample %" PRId64, fault.until_row);
    rt_output_write(&self->output, "; ", 2);
    write_text(&self->output, fault.evidence);
    rt_output_write(&self->output, "\n", 1);
}

static bool cell_is(rt_cell cell, const char *text) {
    return (size_t)(cell.end - cell.begin) == strlen(text) &&
           memcmp(cell.begin, text, strlen(text)) == 0;
}

enum {
    STATUS,
    DESCRIPTION,
    OWN_FIELDS
};

/* Writes the cells of a line but for its own two fields, which it gives instead. */
static void copy_cells(writer *self, rt_record record, const int64_t *field_at, rt_cell *own) {
    static const char unknown[] = "n/a";
    own[STATUS] = own[DESCRIPTION] = (rt_cell){unknown, unknown + strlen(unknown)};
    rt_cell cell;
    for (int64_t at = 0; rt_next_cell(&record, '\t', &cell); at++) {
        if (at == field_at[STATUS] || at == field_at[DESCRIPTION])
            own[at == field_at[DESCRIPTION]] = cell;
        else
            rt_output_print(&self->output, cell.quoted ? "\"%.*s\"\t" : "%.*s\t",
                            (int)(cell.end - cell.begin), cell.begin);
    }
}

/* A channel that was marked bad stays so, and one that was not checked stays as it was. */
static retino_status copy_line(retino_context *context, writer *self, rt_record record,
                               const int64_t *field_at) {
    rt_cell own[OWN_FIELDS], first;
    copy_cells(self, record, field_at, own);
    rt_next_cell(&record, '\t', &first);
    char *name = RT_NEW(context, &self->arena, char, first.end - first.begin + 1);
    RT_CHECK(self->arena.status);
    rt_cell_text(first, name);
    int32_t column = rt_find_name(&self->names, name);
    if (column >= 0 && !cell_is(own[STATUS], "bad"))
        write_status(self, column);
    else
        rt_output_print(&self->output, "%.*s\t%.*s\n", (int)(own[STATUS].end - own[STATUS].begin),
                        own[STATUS].begin, (int)(own[DESCRIPTION].end - own[DESCRIPTION].begin),
                        own[DESCRIPTION].begin);
    if (column >= 0)
        self->is_written[column] = true;
    return RETINO_OK;
}

static retino_status copy_sidecar(retino_context *context, writer *self, rt_text_window *window) {
    rt_dialect dialect = {'\t', '.', '\n'};
    int64_t field_at[OWN_FIELDS] = {-1, -1};
    rt_record record;
    rt_cell cell, own[OWN_FIELDS];
    RT_CHECK(rt_read_record(context, window, dialect, &record));
    rt_record header = record;
    if (!record.begin || !rt_next_cell(&header, '\t', &cell) || !cell_is(cell, "name"))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line 1: BIDS needs 'name' as the first field, with tabs between",
                       window->stream->name);
    for (int64_t at = 1; rt_next_cell(&header, '\t', &cell); at++)
        if (cell_is(cell, "status") || cell_is(cell, "status_description"))
            field_at[!cell_is(cell, "status")] = at;
    copy_cells(self, record, field_at, own);
    rt_output_print(&self->output, "status\tstatus_description\n");
    for (;;) {
        RT_CHECK(rt_read_record(context, window, dialect, &record));
        if (!record.begin)
            break;
        RT_CHECK(copy_line(context, self, record, field_at));
    }
    for (int64_t column = 0; column < self->columns; column++)
        if (!self->is_written[column])
            return RT_FAIL(context, RETINO_BAD_INPUT, "%s lacks the recording's channel '%.60s'",
                           window->stream->name, self->model->column_names[column]);
    return RETINO_OK;
}

static void write_afresh(writer *self) {
    rt_output_print(&self->output, "name\ttype\tunits\tstatus\tstatus_description\n");
    for (int64_t column = 0; column < self->columns; column++) {
        if (self->model->column_names)
            write_text(&self->output, self->model->column_names[column]);
        else
            rt_output_print(&self->output, "%" PRId64,
                            retino_layout_input_column(self->model, column));
        rt_output_print(&self->output, "\tMISC\tn/a\t");
        write_status(self, column);
    }
}

retino_status retino_channels_write(retino_context *context, const retino_model *model,
                                    const char *recording, const char *path) {
    retino_status status;
    writer self = {model};
    rt_text_window window = {0};
    rt_stream *stream = NULL;
    const char *sidecar = NULL;
    RT_TRY(index_model(context, &self));
    if (recording && model->column_names)
        RT_TRY(rt_find_sidecar(context, &self.arena, recording, "_channels.tsv", &sidecar));
    if (sidecar) {
        RT_TRY(rt_stream_open(context, sidecar, true, &stream));
        RT_TRY(rt_text_open(context, stream, NULL, &window));
    }
    status = rt_output_open(context, path, RT_CHANNELS_FILE, &self.output);
    if (status == RETINO_OK && sidecar)
        status = copy_sidecar(context, &self, &window);
    else if (status == RETINO_OK)
        write_afresh(&self);
    status = rt_output_close(context, &self.output, status);
cleanup:
    rt_text_close(&window);
    rt_arena_free(&self.arena);
    return status;
}

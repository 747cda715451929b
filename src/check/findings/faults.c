#include "check/findings/faults.h"

#include "core/shape.h"

#include <retino/check.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {"swapped",  "misplaced", "dead",   "bridged",
                                         "inverted", "noisy",     "clipped"};
static const char *const pattern_names[] = {NULL, "reversed", "shifted", "exchanged",
                                            "interleaved"};

enum {
    FAULTS_PER_COLUMN = 5
};

retino_status rt_new_faults(retino_context *context, rt_arena *arena, int64_t columns,
                            rt_faults *faults) {
    int64_t room = FAULTS_PER_COLUMN * columns;
    *faults = (rt_faults){.kinds = RT_NEW(context, arena, uint8_t, room),
                          .starts = RT_NEW(context, arena, int64_t, room + 1),
                          .columns = RT_NEW(context, arena, int32_t, room),
                          .evidence = RT_NEW_2D(context, arena, char, room, RT_EVIDENCE_SIZE),
                          .patterns = RT_NEW(context, arena, uint8_t, room),
                          .descriptions = RT_NEW_2D(context, arena, char, room, RT_EVIDENCE_SIZE),
                          .rows = rt_allocate(context, arena, room, 2, sizeof(int64_t)),
                          .given_match = NAN,
                          .corrected_match = NAN,
                          .findings = RT_NEW(context, arena, uint8_t, columns),
                          .given_agreement = RT_NEW(context, arena, double, columns),
                          .agreement = RT_NEW(context, arena, double, columns),
                          .given_site = RT_NEW(context, arena, int32_t, columns)};
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < columns; column++) {
        faults->findings[column] = RT_OFF_THE_MAP;
        faults->given_agreement[column] = faults->agreement[column] = NAN;
        faults->given_site[column] = -1;
    }
    return RETINO_OK;
}

static int compare_columns(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

void rt_add_fault(rt_faults *faults, rt_fault_kind kind, const int32_t *columns, int32_t count,
                  const char *format, ...) {
    int64_t index = faults->count++;
    int32_t *own = faults->columns + faults->starts[index];
    faults->kinds[index] = (uint8_t)kind;
    faults->patterns[index] = RT_NO_PATTERN;
    memset(faults->descriptions + index * RT_EVIDENCE_SIZE, 0, RT_EVIDENCE_SIZE);
    rt_date_fault(faults, 0, 0);
    faults->starts[index + 1] = faults->starts[index] + count;
    memcpy(own, columns, sizeof *own * (size_t)count);
    qsort(own, (size_t)count, sizeof *own, compare_columns);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(faults->evidence + index * RT_EVIDENCE_SIZE, RT_EVIDENCE_SIZE, format, arguments);
    va_end(arguments);
}

void rt_describe_fault(rt_faults *faults, rt_pattern pattern, const char *format, ...) {
    int64_t index = faults->count - 1;
    faults->patterns[index] = (uint8_t)pattern;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(faults->descriptions + index * RT_EVIDENCE_SIZE, RT_EVIDENCE_SIZE, format, arguments);
    va_end(arguments);
}

void rt_copy_fault(const rt_faults *from, int64_t index, rt_faults *to) {
    rt_add_fault(to, from->kinds[index], from->columns + from->starts[index],
                 (int32_t)(from->starts[index + 1] - from->starts[index]), "%s",
                 from->evidence + index * RT_EVIDENCE_SIZE);
    rt_describe_fault(to, from->patterns[index], "%s",
                      from->descriptions + index * RT_EVIDENCE_SIZE);
    rt_date_fault(to, from->rows[index][0], from->rows[index][1]);
}

void rt_date_fault(rt_faults *faults, int64_t from_row, int64_t until_row) {
    faults->rows[faults->count - 1][0] = from_row;
    faults->rows[faults->count - 1][1] = until_row;
}

void rt_leave_undecided(rt_faults *faults, const char *format, ...) {
    if (*faults->doubt)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(faults->doubt, sizeof faults->doubt, format, arguments);
    va_end(arguments);
}

static void store_verdict(retino_context *context, const rt_faults *faults, int64_t columns,
                          retino_model *model) {
    retino_shape list = rt_shape_1d(columns);
    rt_model_add_text(context, model, "verdict",
                      *faults->doubt  ? "undecided"
                      : faults->count ? "faults"
                                      : "right");
    if (*faults->doubt)
        rt_model_add_text(context, model, "doubt", faults->doubt);
    if (!isnan(faults->given_match)) {
        rt_model_add_real(context, model, "map_agreement", faults->given_match);
        rt_model_add_real(context, model, "corrected_agreement", faults->corrected_match);
        rt_model_add_copy(context, model, "pairs", RT_ENTRY_ARRAY, RETINO_FLOAT32,
                          rt_shape_2d(faults->pair_count, RT_PAIR_VALUES), faults->pairs);
    }
    uint8_t *tested = rt_model_add(context, model, "tested", RT_ENTRY_ARRAY, RETINO_UINT8, list);
    uint8_t *findings =
        rt_model_add(context, model, "findings", RT_ENTRY_ARRAY, RETINO_UINT8, list);
    for (int64_t column = 0; tested && findings && column < columns; column++) {
        findings[column] = faults->findings[column];
        tested[column] = findings[column] == RT_CONFIRMED;
    }
    for (int64_t i = 0; findings && i < faults->starts[faults->count]; i++)
        findings[faults->columns[i]] = RT_FAULTY;
    rt_model_add_copy(context, model, "map_site", RT_ENTRY_ARRAY, RETINO_INT32, list,
                      faults->given_site);
    rt_model_add_copy(context, model, "map_agreements", RT_ENTRY_ARRAY, RETINO_FLOAT64, list,
                      faults->given_agreement);
    rt_model_add_copy(context, model, "corrected_agreements", RT_ENTRY_ARRAY, RETINO_FLOAT64, list,
                      faults->agreement);
}

void rt_store_faults(retino_context *context, const rt_faults *faults, int64_t columns,
                     retino_model *model) {
    int32_t count = faults->count;
    store_verdict(context, faults, columns, model);
    /* An older reader takes a kind that it does not know for the end of the list. */
    for (int32_t i = 0; i < count; i++)
        if (faults->kinds[i] > RT_BRIDGED)
            rt_model_need_version(context, model, 3);
    rt_model_add_copy(context, model, "fault_patterns", RT_ENTRY_ARRAY, RETINO_UINT8,
                      rt_shape_1d(count), faults->patterns);
    rt_model_add_copy(context, model, "fault_descriptions", RT_ENTRY_ARRAY, RETINO_UINT8,
                      rt_shape_2d(count, RT_EVIDENCE_SIZE), faults->descriptions);
    rt_model_add_copy(context, model, "fault_rows", RT_ENTRY_ARRAY, RETINO_INT64,
                      rt_shape_2d(count, 2), faults->rows);
    rt_model_add_integer(context, model, "fault_count", count);
    rt_model_add_copy(context, model, "fault_kinds", RT_ENTRY_ARRAY, RETINO_UINT8,
                      rt_shape_1d(count), faults->kinds);
    rt_model_add_copy(context, model, "fault_starts", RT_ENTRY_ARRAY, RETINO_INT64,
                      rt_shape_1d(count + 1), faults->starts);
    rt_model_add_copy(context, model, "fault_columns", RT_ENTRY_ARRAY, RETINO_INT32,
                      rt_shape_1d(faults->starts[count]), faults->columns);
    rt_model_add_copy(context, model, "fault_evidence", RT_ENTRY_ARRAY, RETINO_UINT8,
                      rt_shape_2d(count, RT_EVIDENCE_SIZE), faults->evidence);
}

/* A stored check may have neither patterns nor rows. */
static void read_details(const retino_model *model, int64_t count, int64_t index,
                         retino_fault *fault) {
    const uint8_t *patterns =
        rt_model_find(model, "fault_patterns", RETINO_UINT8, rt_shape_1d(count));
    const char *texts = rt_model_find(model, "fault_descriptions", RETINO_UINT8,
                                      rt_shape_2d(count, RT_EVIDENCE_SIZE));
    const int64_t *rows = rt_model_find(model, "fault_rows", RETINO_INT64, rt_shape_2d(count, 2));
    fault->from_row = rows ? rows[2 * index] : 0;
    fault->until_row = rows ? rows[2 * index + 1] : 0;
    if (patterns && patterns[index] < RT_COUNT_OF(pattern_names))
        fault->pattern = pattern_names[patterns[index]];
    if (texts && texts[index * RT_EVIDENCE_SIZE] && !texts[(index + 1) * RT_EVIDENCE_SIZE - 1])
        fault->description = texts + index * RT_EVIDENCE_SIZE;
}

/* A model may come from a damaged file, so nothing in it is trusted. */
bool retino_fault_at(const retino_model *model, int64_t index, retino_fault *out,
                     size_t fault_size) {
    double stated = retino_model_number(model, "fault_count");
    if (index < 0 ||
        !((double)index < stated && stated <= FAULTS_PER_COLUMN * (double)RETINO_MAX_COLUMNS))
        return false;
    int64_t count = (int64_t)stated;
    const uint8_t *kinds = rt_model_find(model, "fault_kinds", RETINO_UINT8, rt_shape_1d(count));
    const int64_t *starts =
        rt_model_find(model, "fault_starts", RETINO_INT64, rt_shape_1d(count + 1));
    const char *evidence =
        rt_model_find(model, "fault_evidence", RETINO_UINT8, rt_shape_2d(count, RT_EVIDENCE_SIZE));
    if (index >= count || !kinds || !starts || !evidence ||
        kinds[index] >= RT_COUNT_OF(kind_names) || starts[index] < 0 ||
        starts[index] >= starts[index + 1] || starts[index + 1] > starts[count])
        return false;
    const int32_t *columns =
        rt_model_find(model, "fault_columns", RETINO_INT32, rt_shape_1d(starts[count]));
    evidence += index * RT_EVIDENCE_SIZE;
    if (!columns || evidence[RT_EVIDENCE_SIZE - 1])
        return false;
    retino_fault fault = {kind_names[kinds[index]], evidence, starts[index + 1] - starts[index],
                          columns + starts[index]};
    read_details(model, count, index, &fault);
    double width = retino_model_number(model, "columns");
    for (int64_t i = 0; i < fault.count; i++)
        if (!(fault.columns[i] >= 0 && fault.columns[i] < width))
            return false;
    memcpy(out, &fault, RT_MIN(fault_size, sizeof fault));
    return true;
}

bool retino_check_is_untested(const retino_model *model, int64_t column) {
    retino_type type;
    retino_shape shape;
    const uint8_t *tested = retino_model_array(model, "tested", &type, &shape);
    return tested && type == RETINO_UINT8 && column >= 0 && column < rt_shape_size(&shape) &&
           !tested[column];
}

static const char *const reasons[] = {
    [RT_OFF_THE_MAP] = "the map gives it no place",
    [RT_TOO_FEW_VALUES] = "it has too few values",
    [RT_UNDECIDED] = "the recording cannot test the map",
    [RT_ILL_MATCHED] = "its correlations suit no place well",
    [RT_INTERCHANGEABLE] = "it could change places with a neighbour unseen",
    [RT_CONTRADICTED] = "it would suit another place better, but no repair is supported"};

bool retino_check_is_odd(const retino_model *model, int64_t column) {
    const char *reason;
    return retino_check_channel(model, column, &reason) && reason == reasons[RT_CONTRADICTED];
}

const char *retino_check_channel(const retino_model *model, int64_t column, const char **reason) {
    retino_type type;
    retino_shape shape;
    const uint8_t *findings = retino_model_array(model, "findings", &type, &shape);
    *reason = NULL;
    if (!findings || type != RETINO_UINT8 || column < 0 || column >= rt_shape_size(&shape) ||
        findings[column] >= RT_COUNT_OF(reasons))
        return NULL;
    *reason = reasons[findings[column]];
    return *reason ? "untestable" : findings[column] == RT_FAULTY ? "faulty" : "confirmed";
}

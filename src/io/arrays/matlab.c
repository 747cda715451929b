/* MATLAB's files before version 7.3, through matio. A variable is held whole, as it lies column by
 * column. */
#include "io/arrays/matlab.h"

#include "core/shape.h"
#include "core/sources/sparse.h"
#include "core/types.h"
#include "io/stream/candidates.h"
#include "platform/files.h"

#include <matio.h>
#include <stdio.h>
#include <string.h>

#define DEEPEST_FIELD 8

/* matio reports some faults only to its log. */
static _Thread_local char complaint[160];

static void keep_complaint(int level, char *message) {
    if (level & (MATIO_LOG_LEVEL_ERROR | MATIO_LOG_LEVEL_CRITICAL) && !*complaint)
        snprintf(complaint, sizeof complaint, "%s", message);
}

static retino_status damaged(retino_context *context, const rt_input_file *file) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s is a MATLAB file that is cut off or damaged%s%s",
                   file->path, *complaint ? ": " : "", complaint);
}

/* In version 5 each variable begins with its length, which matio does not hold against the file's.
 */
static bool is_whole(const rt_input_file *file) {
    FILE *handle = rt_open_path(file->path, RT_TO_READ);
    uint16_t header[64];
    uint32_t tag[2];
    int64_t at = sizeof header;
    bool is_read = handle && fread(header, sizeof header, 1, handle) == 1;
    while (is_read && at + 8 <= file->size) {
        is_read = fseeko(handle, at, SEEK_SET) == 0 && fread(tag, sizeof tag, 1, handle) == 1;
        if (is_read)
            at +=
                8 + (int64_t)(header[63] == ('M' << 8 | 'I') ? tag[1] : __builtin_bswap32(tag[1]));
    }
    if (handle)
        fclose(handle);
    return is_read && at <= file->size;
}

static retino_shape shape_of(const matvar_t *variable) {
    retino_shape shape = {.axes = variable->rank};
    for (int axis = 0; axis < variable->rank; axis++)
        shape.extent[axis] = (int64_t)RT_MIN(variable->dims[axis], (size_t)INT64_MAX);
    return shape;
}

static const char *find_obstacle(const matvar_t *variable, int64_t size, int depth) {
    if (size == 0)
        return NULL;
    if (variable->isComplex && size != 1)
        return "holds complex numbers";
    if (variable->class_type == MAT_C_CELL)
        return "is a cell array";
    if (variable->class_type == MAT_C_OBJECT)
        return "is an object";
    bool is_struct = variable->class_type == MAT_C_STRUCT;
    return is_struct && (size != 1 || depth == DEEPEST_FIELD) ? "is an array of structs" : NULL;
}

/* Offers the variable, or the fields of a struct as "name.field". Returns the last choice. */
static const matvar_t *offer(rt_candidates *candidates, matvar_t *variable, const char *name,
                             int depth) {
    if (!variable || !variable->dims || variable->rank < 1 || variable->rank > RETINO_MAX_AXES)
        return NULL;
    retino_shape shape = shape_of(variable);
    const char *obstacle = find_obstacle(variable, rt_shape_size(&shape), depth);
    if (obstacle)
        rt_skip_candidate(candidates, name, obstacle);
    else if (variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64)
        return rt_offer_candidate(candidates, name, &shape) ? variable : NULL;
    if (obstacle || variable->class_type != MAT_C_STRUCT || !variable->data ||
        rt_shape_size(&shape) == 0)
        return NULL;
    const matvar_t *choice = NULL;
    char *const *fields = Mat_VarGetStructFieldnames(variable);
    for (unsigned i = 0; fields && i < Mat_VarGetNumberOfFields(variable); i++) {
        char path[sizeof candidates->chosen];
        snprintf(path, sizeof path, "%s.%s", name, fields[i] ? fields[i] : "");
        const matvar_t *found =
            offer(candidates, Mat_VarGetStructFieldByIndex(variable, i, 0), path, depth + 1);
        choice = found ? found : choice;
    }
    return choice;
}

static bool find_type(enum matio_types stored, retino_type *type) {
    bool is_signed = stored == MAT_T_INT8 || stored == MAT_T_INT16 || stored == MAT_T_INT32 ||
                     stored == MAT_T_INT64;
    bool is_real = stored == MAT_T_SINGLE || stored == MAT_T_DOUBLE;
    return rt_type_find(is_real ? 'f' : is_signed ? 'i' : 'u', Mat_SizeOf(stored), type);
}

static retino_status open_sparse(retino_context *context, const rt_input_file *file,
                                 const matvar_t *variable, retino_type type,
                                 retino_source **source) {
    retino_status status;
    const mat_sparse_t *stored = variable->data;
    rt_sparse_input sparse = {RT_BY_COLUMN, (int64_t)variable->dims[0], (int64_t)variable->dims[1]};
    int64_t entries = RT_MIN(stored->ndata, stored->nir);
    RT_TRY(retino_source_from_memory(context, stored->data, type, entries, 1, &sparse.values));
    RT_TRY(
        retino_source_from_memory(context, stored->ir, RETINO_UINT32, entries, 1, &sparse.minor));
    RT_TRY(retino_source_from_memory(context, stored->jc, RETINO_UINT32, stored->njc, 1,
                                     &sparse.major));
    return rt_open_sparse(context, file->path, sparse, source);
cleanup:
    rt_sparse_input_free(&sparse);
    return status;
}

typedef struct matlab_source {
    retino_source base;
    matvar_t *top;
    const char *data;
} matlab_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    size_t size = retino_type_size(source->type);
    const char *first = ((matlab_source *)source)->data + source->position * size;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, size));
    rt_copy_from_fortran(first, source->rows, rows, &source->row_shape, size, source->buffer.data);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static void close_variable(retino_source *source) {
    Mat_VarFree(((matlab_source *)source)->top);
}

/* Takes `*top` where the source needs it. */
static retino_status open_variable(retino_context *context, const rt_input_file *file,
                                   matvar_t **top, const matvar_t *variable,
                                   retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .close = close_variable};
    retino_type type;
    if (!variable || *complaint || !variable->data || !find_type(variable->data_type, &type))
        return damaged(context, file);
    if (variable->class_type == MAT_C_SPARSE)
        return variable->rank == 2 ? open_sparse(context, file, variable, type, source)
                                   : damaged(context, file);
    retino_shape shape = shape_of(variable), row_shape = rt_row_shape(&shape);
    if (variable->nbytes / retino_type_size(type) < (size_t)rt_shape_size(&shape))
        return damaged(context, file);
    matlab_source *self = rt_source_new(context, &kind, sizeof *self, file->path);
    if (!self)
        return RETINO_NO_MEMORY;
    self->top = *top;
    self->data = variable->data;
    *top = NULL;
    if (shape.axes > 2)
        rt_note(context, RETINO_NOTE, "%s: the array is %s, and its first axis counts the rows",
                file->path, rt_shape_format(&shape).text);
    return rt_source_deliver(
        rt_source_describe(context, &self->base, type, shape.extent[0], &row_shape), &self->base,
        source);
}

static retino_status find_variable(retino_context *context, const rt_input_file *file, mat_t *mat,
                                   rt_candidates *candidates, char *top_name, size_t size) {
    retino_status status = RETINO_OK;
    for (matvar_t *each; status == RETINO_OK && (each = Mat_VarReadNextInfo(mat));) {
        /* matio gives no name to an object of a class, and they keep their values apart. */
        if (each->class_type == MAT_C_OPAQUE)
            rt_skip_candidate(candidates, each->name && *each->name ? each->name : "?",
                              "is an object, such as a table");
        const matvar_t *choice =
            each->name && *each->name ? offer(candidates, each, each->name, 0) : NULL;
        if (choice)
            snprintf(top_name, size, "%s", each->name);
        if (choice && choice->class_type != MAT_C_SPARSE) {
            retino_shape shape = shape_of(choice);
            status = rt_check_claim(context, file->path, &shape, 1,
                                    file->size / (each->compression ? 8 : 8192));
        }
        Mat_VarFree(each);
    }
    RT_CHECK(status);
    return *complaint && !candidates->is_found ? damaged(context, file)
                                               : rt_settle_candidates(context, candidates);
}

retino_status rt_open_matlab(retino_context *context, const rt_input_file *file,
                             retino_source **source) {
    retino_status status;
    rt_candidates candidates = {file->path, file->options->key};
    char top_name[256] = "";
    matvar_t *top = NULL;
    Mat_LogInitFunc("retino", (void *)keep_complaint); /* newer versions pass a const message */
    *complaint = 0;
    mat_t *mat = Mat_Open(file->path, MAT_ACC_RDONLY);
    if (!mat || (Mat_GetVersion(mat) == MAT_FT_MAT5 && !is_whole(file)))
        RT_TRY(damaged(context, file));
    RT_TRY(find_variable(context, file, mat, &candidates, top_name, sizeof top_name));
    *complaint = 0;
    top = Mat_VarRead(mat, top_name);
    rt_candidates again = {file->path, candidates.chosen};
    status = open_variable(context, file, &top, offer(&again, top, top_name, 0), source);
cleanup:
    Mat_VarFree(top);
    if (mat)
        Mat_Close(mat);
    return status;
}

#include "stats/moments.h"

#include "core/random.h"
#include "core/sources/fill_values.h"
#include "core/types.h"
#include "stats/accumulate.h"
#include "stats/pairwise.h"
#include "stats/route.h"
#include "stats/sparse_sums.h"

#include <math.h>
#include <string.h>

retino_status retino_moments_new(retino_context *context, int64_t seed, retino_moments **moments) {
    rt_arena arena = {0};
    *moments = RT_NEW(context, &arena, retino_moments, 1);
    if (!*moments)
        return RETINO_NO_MEMORY;
    **moments = (retino_moments){
        .arena = arena, .seed = seed, .sample_rows = RT_SAMPLE_ROWS, .name = "the table"};
    return RETINO_OK;
}

void rt_moments_drop_products(retino_moments *moments) {
    rt_arena_free(&moments->products_arena);
    moments->products = NULL;
    moments->gap_sums = NULL;
}

retino_status rt_moments_expect_products(retino_context *context, retino_moments *moments,
                                         int64_t rows) {
    int64_t columns = moments->columns;
    moments->products = RT_NEW_2D(context, &moments->products_arena, double, columns, columns);
    memset(moments->shift, 0, sizeof(double) * (size_t)columns);
    memset(moments->sum, 0, sizeof(double) * (size_t)columns);
    moments->rows = rows;
    return moments->products_arena.status;
}

void retino_moments_set_min_shared(retino_moments *moments, int64_t rows) {
    moments->min_shared = rows;
}

retino_status retino_moments_set_missing(retino_context *context, retino_moments *moments,
                                         const retino_missing *missing) {
    if (missing && missing->columns && moments->columns == 0)
        return RT_FAIL(context, RETINO_BAD_OPTION, "the moments have no columns yet");
    moments->missing = rt_copy_missing(context, &moments->arena, missing, moments->columns);
    return moments->arena.status;
}

void retino_moments_free(retino_moments *moments) {
    if (!moments)
        return;
    rt_moments_drop_products(moments);
    if (moments->sparse)
        rt_arena_free(&moments->sparse->waiting_arena);
    rt_row_sample_free(&moments->sample);
    rt_arena_free(&moments->arena);
}

int64_t retino_moments_rows(const retino_moments *moments) {
    return moments->rows;
}

int64_t retino_moments_columns(const retino_moments *moments) {
    return moments->columns;
}

static bool keeps_every_row(const retino_moments *moments) {
    return moments->sample.count == moments->rows;
}

/* Leaves the tall route for good, and gives true, when the sums for gaps would not fit. */
static bool shed_products(const retino_context *context, retino_moments *moments) {
    if (!moments->has_gaps || moments->gap_sums || moments->is_only_sample ||
        rt_tall_route_fits(context, moments))
        return false;
    rt_moments_drop_products(moments);
    /* Rows that have left the sample do not come back, so only a whole one can grow. */
    int64_t most = keeps_every_row(moments) ? INT32_MAX : moments->sample.capacity;
    moments->sample.capacity = RT_MIN(most, rt_affordable_rows(context, moments));
    return true;
}

retino_status rt_moments_shape(retino_context *context, retino_moments *moments, const char *name,
                               retino_type type, int64_t columns, const char *const *column_names) {
    if (columns > RETINO_MAX_COLUMNS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " columns; the limit is %d",
                       name, columns, RETINO_MAX_COLUMNS);
    rt_arena *arena = &moments->arena;
    moments->name = rt_copy_text(context, arena, name);
    moments->column_names =
        (const char *const *)rt_copy_texts(context, arena, column_names, columns);
    moments->minimum = RT_NEW(context, arena, double, columns);
    moments->maximum = RT_NEW(context, arena, double, columns);
    moments->shift = RT_NEW(context, arena, double, columns);
    moments->sum = RT_NEW(context, arena, double, columns);
    RT_CHECK(arena->status);
    moments->type = type;
    moments->columns = columns;
    for (int64_t column = 0; column < columns; column++) {
        moments->minimum[column] = INFINITY;
        moments->maximum[column] = -INFINITY;
        moments->shift[column] = rt_is_bytes(type) ? rt_byte_flip(type) : 0;
    }

    rt_row_sample_init(&moments->sample, (size_t)columns * retino_type_size(type),
                       rt_first_capacity(context, moments));
    return RETINO_OK;
}

static retino_status match_columns(retino_context *context, retino_moments *moments,
                                   const char *name, retino_type type, int64_t columns,
                                   const char *const *names) {
    if (moments->columns == 0)
        return rt_moments_shape(context, moments, name, type, columns, names);
    if (columns != moments->columns || type != moments->type)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s has %" PRId64 " columns of %s, but the rows before it had %" PRId64 " of %s", name,
            columns, retino_type_name(type), moments->columns, retino_type_name(moments->type));
    for (int64_t i = 0; names && moments->column_names && i < columns; i++)
        if (strcmp(names[i], moments->column_names[i]) != 0)
            return RT_FAIL(context, RETINO_BAD_INPUT, "%s: %s was named '%s' in the rows before it",
                           name, rt_describe_column(names, i).text, moments->column_names[i]);
    return RETINO_OK;
}

static retino_status accumulate_kept_rows(retino_context *context, retino_moments *moments,
                                          const rt_row_sample *kept) {
    retino_status status = RETINO_OK;
    rt_buffer scratch = {0};
    int64_t step = rt_accumulate_rows(moments), bad_cell;
    for (int64_t row = 0; row < kept->count; row += step)
        RT_TRY(rt_accumulate(context, moments,
                             (const char *)kept->rows.data + (size_t)row * kept->row_bytes,
                             RT_MIN(step, kept->count - row), &scratch, &bad_cell));
cleanup:
    rt_buffer_free(&scratch);
    return status;
}

static retino_status become_tall(retino_context *context, retino_moments *moments) {
    int64_t columns = moments->columns;
    moments->products =
        moments->lent_matrix
            ? memset(moments->lent_matrix, 0, sizeof(double) * (size_t)(columns * columns))
            : RT_NEW_2D(context, &moments->products_arena, double, columns, columns);
    RT_CHECK(moments->products_arena.status);
    memset(moments->sum, 0, (size_t)columns * sizeof(double));
    RT_CHECK(accumulate_kept_rows(context, moments, &moments->sample));
    moments->sample.capacity = moments->sample_rows;
    if (moments->lent_matrix)
        moments->sample.capacity =
            RT_MIN(moments->sample_rows, rt_affordable_rows(context, moments));
    return rt_row_sample_trim(context, &moments->sample);
}

static retino_status try_sparse(retino_context *context, retino_moments *moments) {
    const rt_row_sample *kept = &moments->sample;
    int64_t bad_cell;
    moments->may_be_sparse = false;
    if (moments->has_gaps || !keeps_every_row(moments) ||
        rt_sample_density(moments) > rt_most_density(moments))
        return RETINO_OK;
    RT_CHECK(rt_start_sparse_sums(context, moments));
    RT_CHECK(rt_add_sparse_rows(context, moments, kept->rows.data, kept->count, &bad_cell));
    moments->sample.capacity = rt_sparse_sample_rows(moments);
    return rt_row_sample_trim(context, &moments->sample);
}

static retino_status choose_route(retino_context *context, retino_moments *moments, int64_t rows) {
    if (moments->may_be_sparse && !moments->products &&
        rt_sparse_route_suits(context, moments, rows)) {
        if (moments->rows < RT_FEWEST_KEPT_ROWS)
            return RETINO_OK; /* too few to judge by */
        RT_CHECK(try_sparse(context, moments));
    }
    if (moments->sparse)
        return RETINO_OK;
    bool cheaper = moments->columns <= RT_ALWAYS_TALL_COLUMNS || 2 * rows > moments->columns;
    if (moments->lent_matrix && rows > rt_affordable_rows(context, moments)) {
        /* The matrix is the result, so a budget that the caller set must not make it a sample's. */
        if (context->is_budget_set)
            RT_CHECK(rt_require_memory(context, rt_sums_bytes(moments), "a matrix with gaps",
                                       "use fewer columns"));
        cheaper = true;
    }
    if (!moments->products && !moments->is_only_sample && cheaper &&
        rt_tall_route_fits(context, moments) && keeps_every_row(moments))
        return become_tall(context, moments);
    return RETINO_OK;
}

static retino_status add_block(retino_context *context, retino_moments *moments,
                               const retino_source *source, const rt_block *block,
                               int64_t first_row, rt_buffer *scratch) {
    const char *data = block->data;
    int64_t bad_cell;
    RT_CHECK(moments->sparse
                 ? rt_add_sparse_rows(context, moments, data, block->rows, &bad_cell)
                 : rt_accumulate(context, moments, data, block->rows, scratch, &bad_cell));
    if (bad_cell >= 0) {
        double value;
        rt_to_doubles(source->type, data + (size_t)bad_cell * retino_type_size(source->type), 1,
                      &value);
        return rt_refuse_value(context, source, first_row + bad_cell / source->columns,
                               bad_cell % source->columns, value);
    }
    if (!moments->sparse)
        shed_products(context, moments);
    for (int64_t row = 0; row < block->rows; row++)
        RT_CHECK(rt_row_sample_offer(context, &moments->sample,
                                     rt_hash((uint64_t)moments->seed, (uint64_t)(first_row + row)),
                                     data + (size_t)row * moments->sample.row_bytes));
    moments->rows += block->rows;
    return RETINO_OK;
}

retino_status retino_moments_add(retino_context *context, retino_moments *moments,
                                 retino_source *source, int64_t first_row) {
    retino_status status;
    rt_buffer scratch = {0};
    RT_TRY(match_columns(context, moments, source->name, source->type, source->columns,
                         source->column_names));
    if (!moments->missing)
        RT_TRY(retino_moments_set_missing(context, moments, source->missing));
    while (!(moments->sparse && moments->has_gaps)) {
        rt_block block;
        int64_t rows_ahead = RT_MAX(source->rows - source->position, 0);
        RT_TRY(choose_route(context, moments, moments->rows + rows_ahead));
        RT_TRY(rt_progress(context, "reading", rt_source_fraction(source)));
        RT_TRY(rt_source_next(context, source, rt_accumulate_rows(moments), &block));
        if (block.rows == 0)
            break;
        RT_TRY(add_block(context, moments, source, &block, first_row, &scratch));
        first_row += block.rows;
    }
    if (moments->sparse)
        RT_TRY(rt_flush_sparse_rows(context, moments));
    status = rt_row_sample_trim(context, &moments->sample);
cleanup:
    rt_buffer_free(&scratch);
    return status;
}

/* With d = other shift - own shift, sum (x + d)(y + e) = sum xy + d sum y + e sum x + n d e. */
static void merge_products(retino_moments *moments, const retino_moments *other) {
    int64_t columns = moments->columns;
    for (int64_t i = 0; i < columns; i++) {
        double d = other->shift[i] - moments->shift[i];
        for (int64_t j = 0; j <= i; j++) {
            double e = other->shift[j] - moments->shift[j];
            rt_pair_sums shared = rt_shared_sums(other, i, j);
            moments->products[i * columns + j] +=
                shared.product + d * shared.sum[1] + e * shared.sum[0] + shared.rows * d * e;
        }
        moments->sum[i] += other->sum[i] + rt_shared_sums(other, i, i).rows * d;
        for (int64_t j = 0; other->gap_sums && j < columns; j++) {
            rt_gap_sums more = rt_gap_sums_of(other, i, j),
                        *sums = &moments->gap_sums[j * columns + i];
            double values = rt_gap_sums_of(other, j, j).gaps - more.gaps;
            sums->sum += more.sum + d * values;
            sums->squares += more.squares + 2 * d * more.sum + d * d * values;
            sums->gaps += more.gaps;
        }
    }
}

retino_status retino_moments_merge(retino_context *context, retino_moments *moments,
                                   const retino_moments *other) {
    if (other->rows == 0)
        return RETINO_OK;
    if (other == moments || other->seed != moments->seed)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "moments to be merged must be two objects with the same seed");
    RT_CHECK(match_columns(context, moments, other->name, other->type, other->columns,
                           other->column_names));
    if (!moments->missing)
        RT_CHECK(retino_moments_set_missing(context, moments, other->missing));
    moments->has_gaps |= other->has_gaps;
    bool is_shed = shed_products(context, moments);
    if (is_shed && !keeps_every_row(other))
        moments->sample.capacity = RT_MIN(moments->sample.capacity, other->sample.count);
    bool takes_products = other->products && !is_shed;
    if ((takes_products && !moments->products && !keeps_every_row(moments)) ||
        (moments->products && !other->products && !keeps_every_row(other)))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "moments to be merged must be gathered under the same memory budget");

    for (int64_t column = 0; column < moments->columns; column++) {
        if (moments->minimum[column] > moments->maximum[column])
            moments->shift[column] = other->shift[column];
        moments->minimum[column] = fmin(moments->minimum[column], other->minimum[column]);
        moments->maximum[column] = fmax(moments->maximum[column], other->maximum[column]);
    }
    if (takes_products && !moments->products)
        RT_CHECK(become_tall(context, moments));
    if (takes_products && other->gap_sums)
        RT_CHECK(rt_moments_allow_gaps(context, moments));
    if (takes_products)
        merge_products(moments, other);
    else if (moments->products)
        RT_CHECK(accumulate_kept_rows(context, moments, &other->sample));

    const rt_row_sample *kept = &other->sample;
    for (int64_t slot = 0; slot < kept->count; slot++)
        RT_CHECK(rt_row_sample_offer(
            context, &moments->sample, ((const uint64_t *)kept->keys.data)[slot],
            (const char *)kept->rows.data + (size_t)slot * kept->row_bytes));
    moments->rows += other->rows;
    RT_CHECK(rt_row_sample_trim(context, &moments->sample));
    return choose_route(context, moments, moments->rows);
}

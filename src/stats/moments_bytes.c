/* Moments as bytes: a header, each part in the order of list_parts(), the products' lower triangle,
 * and the names. Pickles hold these bytes, so the form is kept; see docs/model-format.md. A change
 * to it, or to what its sums and keys mean, needs a new version and a reader for this one. */
#include "numeric/ranking.h"
#include "platform/text.h"
#include "stats/accumulate.h"
#include "stats/pairwise.h"

#include <string.h>

#define SIGNATURE UINT64_C(0x31306d6f6d746572) /* "retmom01"; it also shows the byte order */
#define VERSION_BITS (UINT64_C(0xffff) << 48)  /* the two digits */

typedef struct header {
    uint64_t signature, ceiling;
    int64_t seed, rows, columns, type, is_tall, kept_rows, capacity, name_bytes;
    int64_t has_gaps; /* 2 when the gap sums follow */
    int64_t min_shared, is_only_sample;
} header;

_Static_assert(sizeof(header) == 104 && sizeof(rt_gap_sums) == 24, "the packed form is kept");

typedef struct part {
    void *data;
    size_t bytes;
} part;

enum {
    PART_COUNT = 7
};

static void list_parts(const retino_moments *moments, part *parts) {
    size_t line = (size_t)moments->columns * sizeof(double), kept = (size_t)moments->sample.count;
    parts[0] = (part){moments->minimum, line};
    parts[1] = (part){moments->maximum, line};
    parts[2] = (part){moments->shift, line};
    parts[3] = (part){moments->sum, line};
    parts[4] = (part){moments->sample.keys.data, kept * sizeof(uint64_t)};
    parts[5] = (part){moments->sample.rows.data, kept * moments->sample.row_bytes};
    parts[6] =
        (part){moments->gap_sums,
               moments->gap_sums ? sizeof(rt_gap_sums) * moments->columns * moments->columns : 0};
}

static header header_of(const retino_moments *moments) {
    header head = {SIGNATURE,
                   moments->sample.ceiling,
                   moments->seed,
                   moments->rows,
                   moments->columns,
                   moments->type,
                   moments->products != NULL,
                   moments->sample.count,
                   moments->sample.capacity,
                   0,
                   moments->gap_sums ? 2 : moments->has_gaps,
                   moments->min_shared,
                   moments->is_only_sample};
    for (int64_t i = 0; moments->column_names && i < moments->columns; i++)
        head.name_bytes += (int64_t)strlen(moments->column_names[i]) + 1;
    return head;
}

static size_t packed_size(const header *head) {
    int64_t row_bytes = head->columns * (int64_t)retino_type_size((retino_type)head->type);
    int64_t doubles = 4 * head->columns + (head->is_tall ? rt_triangle_size(head->columns) : 0);
    if (head->has_gaps == 2)
        doubles += head->columns * head->columns * (int64_t)(sizeof(rt_gap_sums) / 8);
    return sizeof *head +
           (size_t)(8 * doubles + head->kept_rows * (8 + row_bytes) + head->name_bytes);
}

size_t retino_moments_packed_size(const retino_moments *moments) {
    header head = header_of(moments);
    return packed_size(&head);
}

void retino_moments_pack(const retino_moments *moments, void *bytes) {
    header head = header_of(moments);
    part parts[PART_COUNT];
    list_parts(moments, parts);
    char *next = rt_put_bytes(bytes, &head, sizeof head);
    for (int i = 0; i < PART_COUNT; i++)
        if (parts[i].bytes)
            next = rt_put_bytes(next, parts[i].data, parts[i].bytes);
    for (int64_t i = 0; moments->products && i < moments->columns; i++)
        next = rt_put_bytes(next, moments->products + i * moments->columns,
                            (size_t)(i + 1) * sizeof(double));
    for (int64_t i = 0; moments->column_names && i < moments->columns; i++)
        next = rt_put_text(next, moments->column_names[i]) + 1;
}

static bool is_sound(const header *head, size_t size) {
    return head->signature == SIGNATURE && head->columns >= 0 &&
           head->columns <= RETINO_MAX_COLUMNS && head->type >= 0 &&
           head->type <= RETINO_LONG_DOUBLE && head->kept_rows >= (head->rows > 0) &&
           head->kept_rows <= RT_MIN(head->rows, head->capacity) && head->capacity <= INT32_MAX &&
           (head->columns == 0 ? head->rows == 0 : head->capacity > 0) && head->name_bytes >= 0 &&
           (size_t)head->name_bytes <= size && packed_size(head) == size;
}

static bool split_names(const char *next, const char *end, int64_t count, const char **names) {
    for (int64_t i = 0; i < count; i++) {
        const char *stop = memchr(next, 0, (size_t)(end - next));
        if (!stop)
            return false;
        names[i] = next;
        next = stop + 1;
    }
    return true;
}

static retino_status damaged(retino_context *context) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "the packed moments are cut off or damaged");
}

static retino_status unpack_parts(retino_context *context, const header *head, const char *next,
                                  retino_moments *moments) {
    rt_row_sample *sample = &moments->sample;
    RT_CHECK(rt_buffer_reserve(context, &sample->keys, head->kept_rows, 1, sizeof(uint64_t)));
    RT_CHECK(rt_buffer_reserve(context, &sample->rows, head->kept_rows, 1, sample->row_bytes));
    if (head->is_tall)
        moments->products =
            RT_NEW_2D(context, &moments->products_arena, double, head->columns, head->columns);
    RT_CHECK(moments->products_arena.status);
    if (head->has_gaps == 2)
        RT_CHECK(rt_moments_allow_gaps(context, moments));
    moments->has_gaps = head->has_gaps;
    moments->min_shared = head->min_shared;
    moments->is_only_sample = head->is_only_sample;
    moments->rows = head->rows;
    sample->count = head->kept_rows;
    sample->capacity = head->capacity;
    sample->ceiling = head->ceiling;

    part parts[PART_COUNT];
    list_parts(moments, parts);
    for (int i = 0; i < PART_COUNT; next += parts[i++].bytes)
        if (parts[i].bytes)
            memcpy(parts[i].data, next, parts[i].bytes);
    for (int64_t i = 0; moments->products && i < head->columns; i++) {
        size_t bytes = (size_t)(i + 1) * sizeof(double);
        memcpy(moments->products + i * head->columns, next, bytes);
        next += bytes;
    }
    return RETINO_OK;
}

retino_status retino_moments_unpack(retino_context *context, const void *bytes, size_t size,
                                    retino_moments **moments) {
    header head = {0};
    *moments = NULL;
    if (size >= sizeof head)
        memcpy(&head, bytes, sizeof head);
    if (head.signature == __builtin_bswap64(SIGNATURE))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the packed moments are from a machine with another byte order");
    if (head.signature != SIGNATURE && ((head.signature ^ SIGNATURE) & ~VERSION_BITS) == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the packed moments are damaged, or from a later release of retino");
    if (!is_sound(&head, size))
        return damaged(context);
    RT_CHECK(retino_moments_new(context, head.seed, moments));
    if (head.columns == 0)
        return RETINO_OK;

    retino_status status;
    rt_arena arena = {0};
    const char *end = (const char *)bytes + size;
    const char **names =
        head.name_bytes ? RT_NEW(context, &arena, const char *, head.columns) : NULL;
    RT_TRY(arena.status);
    if (names && !split_names(end - head.name_bytes, end, head.columns, names))
        RT_TRY(damaged(context));
    RT_TRY(rt_moments_shape(context, *moments, "the table", (retino_type)head.type, head.columns,
                            names));
    status = unpack_parts(context, &head, (const char *)bytes + sizeof head, *moments);
cleanup:
    rt_arena_free(&arena);
    if (status != RETINO_OK) {
        retino_moments_free(*moments);
        *moments = NULL;
    }
    return status;
}

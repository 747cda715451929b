/* NumPy's zip of arrays, and SciPy's sparse matrices in it. */
#include "io/arrays/npz.h"

#include "core/sources/sparse.h"
#include "core/types.h"
#include "io/arrays/npy.h"
#include "io/stream/candidates.h"

#include <stdio.h>
#include <string.h>

static retino_status open_array(retino_context *context, rt_archive *archive, const char *name,
                                retino_source **source) {
    char member[1040];
    rt_stream *stream;
    snprintf(member, sizeof member, "%s.npy", name);
    RT_CHECK(rt_member_open(context, archive, member, &stream));
    return rt_open_npy(context, stream, source);
}

/* SciPy saves the format as a text array of three letters, in one or four bytes each. */
static retino_status read_order(retino_context *context, rt_archive *archive,
                                rt_sparse_order *order) {
    static const char *const formats[] = {"csr", "csc", "coo"};
    char bytes[512], letters[4] = "";
    size_t size;
    rt_stream *stream;
    RT_CHECK(rt_member_open(context, archive, "format.npy", &stream));
    retino_status status = rt_stream_read(context, stream, bytes, sizeof bytes, &size);
    rt_stream_close(stream);
    RT_CHECK(status);
    for (int left = 3; left > 0 && size > 0;)
        if (bytes[--size])
            letters[--left] = bytes[size];
    for (*order = RT_BY_ROW; *order <= RT_BY_ENTRY; ++*order)
        if (strcmp(letters, formats[*order]) == 0)
            return RETINO_OK;
    return RT_FAIL(context, RETINO_UNSUPPORTED,
                   "%s holds a sparse matrix that is not CSR, CSC or COO; save its .tocsr()",
                   archive->name);
}

static retino_status open_sparse(retino_context *context, rt_archive *archive,
                                 retino_source **source) {
    retino_status status;
    rt_sparse_input sparse = {0};
    retino_source *shape = NULL;
    rt_block block;
    double extents[2] = {-1, -1};
    RT_TRY(read_order(context, archive, &sparse.order));
    RT_TRY(open_array(context, archive, "shape", &shape));
    RT_TRY(rt_source_next(context, shape, 2, &block));
    if (shape->rows == 2 && shape->columns == 1)
        rt_to_doubles(shape->type, block.data, 2, extents);
    if (!(extents[0] >= 0 && extents[0] < 0x1p53 && extents[1] >= 0 && extents[1] < 0x1p53))
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "%s: the sparse array does not have two axes",
                       archive->name));
    sparse.rows = (int64_t)extents[0];
    sparse.columns = (int64_t)extents[1];
    bool by_entry = sparse.order == RT_BY_ENTRY;
    RT_TRY(open_array(context, archive, "data", &sparse.values));
    RT_TRY(open_array(context, archive, by_entry ? "row" : "indptr", &sparse.major));
    RT_TRY(open_array(context, archive, by_entry ? "col" : "indices", &sparse.minor));
    status = rt_open_sparse(context, archive->name, sparse, source);
    sparse = (rt_sparse_input){0};
cleanup:
    rt_sparse_input_free(&sparse);
    retino_source_free(shape);
    return status;
}

static retino_status offer_member(retino_context *context, rt_archive *archive, const char *member,
                                  rt_candidates *candidates) {
    int length = (int)strlen(member) - 4;
    if (length < 0 || strcmp(member + length, ".npy") != 0)
        return RETINO_OK;
    rt_stream *stream;
    rt_array_form form = {0};
    RT_CHECK(rt_member_open(context, archive, member, &stream));
    char name[sizeof candidates->chosen];
    snprintf(name, sizeof name, "%.*s", length, member);
    if (rt_npy_read_header(context, stream, &form) == RETINO_OK)
        rt_offer_candidate(candidates, name, &form.shape);
    else if (form.kind == 'c')
        rt_skip_candidate(candidates, name, "holds complex numbers");
    else if (form.kind != 'U' && form.kind != 'S')
        rt_skip_candidate(candidates, name, "holds records, objects or dates, or is damaged");
    rt_stream_close(stream);
    return RETINO_OK;
}

retino_status rt_open_npz(retino_context *context, rt_archive *archive, const char *key,
                          retino_source **source) {
    if (!key && rt_archive_has(archive, "format.npy") && rt_archive_has(archive, "shape.npy") &&
        rt_archive_has(archive, "data.npy"))
        return open_sparse(context, archive, source);
    rt_candidates candidates = {archive->name, key};
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive->zip, 0); i++) {
        const char *member = zip_get_name(archive->zip, (zip_uint64_t)i, 0);
        RT_CHECK(offer_member(context, archive, member ? member : "", &candidates));
    }
    RT_CHECK(rt_settle_candidates(context, &candidates));
    return open_array(context, archive, candidates.chosen, source);
}

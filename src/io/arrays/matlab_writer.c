#include "io/arrays/matlab.h"
#include "io/stream/output.h"

#include <errno.h>
#include <matio.h>

static bool put_list(mat_t *mat, const rt_matlab_list *list, int64_t length, uint8_t *truths) {
    size_t extents[2] = {(size_t)length, 1};
    for (int64_t i = 0; list->is_logical && i < length; i++)
        truths[i] = list->values[i] != 0;
    matvar_t *variable = list->is_logical ? Mat_VarCreate(list->name, MAT_C_UINT8, MAT_T_UINT8, 2,
                                                          extents, truths, MAT_F_LOGICAL)
                                          : Mat_VarCreate(list->name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2,
                                                          extents, (void *)list->values, 0);
    bool is_written = variable && Mat_VarWrite(mat, variable, MAT_COMPRESSION_NONE) == 0;
    Mat_VarFree(variable);
    return is_written;
}

retino_status rt_write_matlab_lists(retino_context *context, const char *path,
                                    const rt_matlab_list *lists, int count, int64_t length) {
    retino_status status;
    rt_output output;
    rt_arena arena = {0};
    RT_TRY(rt_output_open(context, path, RT_CHANNEL_MAP_FILE, &output));
    uint8_t *truths = RT_NEW(context, &arena, uint8_t, length);
    RT_TRY(arena.status);
    /* matio opens its file by name, and goes back in it. */
    if (!*output.temporary)
        RT_TRY(rt_cannot_write(context, path, ESPIPE));
    errno = 0;
    mat_t *mat = Mat_CreateVer(output.temporary, "MATLAB 5.0 MAT-file, by retino", MAT_FT_MAT5);
    bool is_written = mat != NULL;
    for (int i = 0; is_written && i < count; i++)
        is_written = put_list(mat, &lists[i], length, truths);
    if ((mat && Mat_Close(mat) != 0) || !is_written || errno == ENOSPC || errno == EFBIG)
        output.error = errno ? errno : EIO;
cleanup:
    rt_arena_free(&arena);
    return rt_output_close(context, &output, status);
}

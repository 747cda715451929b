/* IDX, the format of MNIST: two zero bytes, a type, the number of axes, then big-endian extents
 * and values. */
#include "io/arrays/idx.h"

#include "io/arrays/array_source.h"

static bool find_type(unsigned char code, retino_type *type) {
    static const struct {
        unsigned char code;
        retino_type type;
    } types[] = {{0x08, RETINO_UINT8}, {0x09, RETINO_INT8},    {0x0b, RETINO_INT16},
                 {0x0c, RETINO_INT32}, {0x0d, RETINO_FLOAT32}, {0x0e, RETINO_FLOAT64}};
    for (int i = 0; i < RT_COUNT_OF(types); i++) {
        *type = types[i].type;
        if (types[i].code == code)
            return true;
    }
    return false;
}

bool rt_is_idx(const rt_stream *stream) {
    const unsigned char *peek = stream->peek;
    retino_type type;
    return peek[0] == 0 && peek[1] == 0 && find_type(peek[2], &type) && peek[3] >= 1 &&
           peek[3] <= RETINO_MAX_AXES;
}

retino_status rt_open_idx(retino_context *context, rt_stream *stream, retino_source **source) {
    rt_array_form form = {.shape.axes = stream->peek[3], .swapped = !RT_BIG_ENDIAN};
    find_type(stream->peek[2], &form.type);
    unsigned char words[1 + RETINO_MAX_AXES][4];
    retino_status status =
        rt_stream_need(context, stream, words, 4 * (size_t)(1 + form.shape.axes));
    if (status != RETINO_OK) {
        rt_stream_close(stream);
        return status;
    }
    for (int64_t axis = 0; axis < form.shape.axes; axis++)
        for (int i = 0; i < 4; i++)
            form.shape.extent[axis] = form.shape.extent[axis] << 8 | words[1 + axis][i];
    return rt_open_array(context, stream, &form, source);
}

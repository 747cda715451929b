#include "layout/topology/wraps.h"

#include "core/shape.h"
#include "layout/topology/tuning.h"

/* The first column at least `cells` from one end of a line, towards the other. */
static int32_t column_inward(const rt_sheet *sheet, int32_t end, int axis, int32_t cells) {
    int32_t column;
    while ((column = rt_column_along(sheet, end, axis, cells)) == RT_NO_COLUMN)
        cells += cells > 0 ? 1 : -1;
    return column;
}

/* The two sides of a symmetric object are alike too, but no less so further in. */
static bool do_ends_meet(const rt_sheet *sheet, int axis, int32_t first, int32_t last) {
    const rt_partner_graph *usable = sheet->usable;
    double across = rt_likeness(usable, first, last);
    double within = rt_likeness(usable, first, column_inward(sheet, first, axis, WRAP_REACH)) +
                    rt_likeness(usable, last, column_inward(sheet, last, axis, -WRAP_REACH));
    double further_in = rt_likeness(usable, column_inward(sheet, first, axis, 1),
                                    column_inward(sheet, last, axis, -1));
    return across > rt_chance_level(&usable->columns) && across > within / 2 && across > further_in;
}

bool rt_wraps_around(const rt_sheet *sheet, int axis) {
    const retino_shape *shape = &sheet->region.shape;
    int64_t length = shape->extent[axis], stride = 1, lines = 0, closed = 0;
    for (int inner = axis + 1; inner < shape->axes; inner++)
        stride *= shape->extent[inner];
    for (int64_t line = 0; line < rt_shape_size(shape) / length; line++) {
        const int32_t *cells = sheet->column_at + line / stride * stride * length + line % stride;
        int64_t first = 0, last = length - 1;
        while (first < last && cells[first * stride] == RT_NO_COLUMN)
            first++;
        while (first < last && cells[last * stride] == RT_NO_COLUMN)
            last--;
        if (last + 1 - first < LEAST_GIRTH)
            continue;
        lines++;
        closed += do_ends_meet(sheet, axis, cells[first * stride], cells[last * stride]);
    }
    return closed > 0 && (double)closed >= WRAPPED * (double)lines;
}

/* The colours of values and of classes, as 0xRRGGBB. */
#ifndef RT_REPORT_DRAWING_PALETTE_H
#define RT_REPORT_DRAWING_PALETTE_H

#include "core/context.h"

#define RT_NO_VALUE 0xc8c8c8
#define RT_KEY_COLORS 12

/* A zeroed one is the default: viridis for values, and colours for the colour-blind for classes. */
typedef struct rt_palette {
    int count;
    uint32_t colors[2 * RT_KEY_COLORS];
    bool is_ramp; /* so classes get colours from along it, not its first ones */
} rt_palette;

/* `text` is a name, a list of #rrggbb, or NULL. */
retino_status rt_read_palette(retino_context *context, const char *text, rt_palette *palette);

/* For a share from 0 to 1; grey for NaN. */
uint32_t rt_ramp_color(const rt_palette *palette, double share);
/* Grey for a negative index. The first RT_KEY_COLORS suit the colour-blind. */
uint32_t rt_key_color(const rt_palette *palette, int64_t index);
uint32_t rt_mix_colors(uint32_t from, uint32_t to, double share);

#endif

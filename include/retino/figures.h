/* Pictures for people. Builds without cairo return RETINO_UNSUPPORTED. */
#ifndef RETINO_FIGURES_H
#define RETINO_FIGURES_H

#include "source.h"

typedef struct retino_strip {
    const char *title;
    const char *caption;   /* lines parted by '\n' */
    retino_source *images; /* each row has two axes */
} retino_strip;

/* Draws the next `images` rows of each strip beside its title, as a PNG file. */
RETINO_API retino_status retino_draw_strips(retino_context *context, const retino_strip *strips,
                                            int64_t count, int64_t images, const char *path);

#endif

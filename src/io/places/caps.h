/* The electrodes of EEG caps. */
#ifndef RT_IO_PLACES_CAPS_H
#define RT_IO_PLACES_CAPS_H

#include "io/places/place_lines.h"

/* BESA's and EGI's .sfp: a name, x, y and z on each line. */
retino_status rt_read_sfp(retino_context *context, rt_place_lines *self);

/* ASA's .elc: a section of positions, and one of labels unless each position has its own. */
retino_status rt_read_elc(retino_context *context, rt_place_lines *lines);

#endif

/* The electrodes of EEG caps. */
#ifndef RT_IO_PLACES_CAPS_H
#define RT_IO_PLACES_CAPS_H

#include "io/places/place_lines.h"

/* BESA's and EGI's .sfp: a name, x, y and z on each line. */
retino_status rt_read_sfp(retino_context *context, rt_place_lines *self);

/* EEGLAB's .locs: a number, an angle from the nose, a radius that is 0.5 at the equator, and a
 * name. */
retino_status rt_read_locs(retino_context *context, rt_place_lines *self);

/* BioSemi's and EasyCap's .txt: under a header, a name and two angles, theta from the top and phi
 * from the right ear. */
bool rt_is_angle_table(const rt_stream *stream);
retino_status rt_read_angles(retino_context *context, rt_place_lines *self);

/* ASA's .elc: a section of positions, and one of labels unless each position has its own. */
retino_status rt_read_elc(retino_context *context, rt_place_lines *lines);

#endif

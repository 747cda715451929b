/* The contacts of a Neuropixels probe, from Open Ephys's settings.xml. */
#ifndef RT_IO_RECORDINGS_OPEN_EPHYS_PROBE_H
#define RT_IO_RECORDINGS_OPEN_EPHYS_PROBE_H

#include "io/recordings/interleaved.h"

/* Gives the table its places, if the settings tell beyond doubt which probe and which of its
 * channels the stream holds. */
retino_status rt_read_open_ephys_probe(retino_context *context, const char *settings,
                                       int64_t processor, const char *stream,
                                       rt_channel_table *table);

#endif

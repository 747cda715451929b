/* How BIDS names a study's files: sub-01_task-rest_eeg.edf has entities such as sub-01, and then a
 * suffix. */
#ifndef RT_IO_STUDIES_BIDS_H
#define RT_IO_STUDIES_BIDS_H

#include "core/arena.h"

/* Gives the sidecar with the most entities, of those beside the recording that have none which it
 * lacks, and whose name ends in `ending`, such as "_electrodes.tsv". NULL for none. */
retino_status rt_find_sidecar(retino_context *context, rt_arena *arena, const char *recording,
                              const char *ending, const char **sidecar);

/* Appends to a list of `count` paths, which go in the arena, the recordings of a folder and its
 * subfolders. */
retino_status rt_list_recordings(retino_context *context, rt_arena *arena, const char *folder,
                                 rt_buffer *paths, int64_t *count);

#endif

/* Finds files by a pattern, in which * stands for any letters within one name. */
#ifndef RT_IO_STREAM_FIND_PATHS_H
#define RT_IO_STREAM_FIND_PATHS_H

#include "core/arena.h"
#include "platform/files.h"

/* Hands each match below the folder to `visit`, in no set order. The folder's name stands for
 * itself, whatever signs it holds. Hidden files and folders that cannot be read are passed over. */
void rt_visit_matches(const char *folder, const char *pattern, rt_entry_visitor *visit, void *user);

/* Gathers paths, as the `user` of rt_keep_path(). */
typedef struct rt_path_list {
    retino_context *context;
    rt_arena *arena; /* which owns the paths, and holds the status */
    rt_buffer *paths;
    int64_t count;
} rt_path_list;

rt_entry_visitor rt_keep_path;

/* Puts the paths from `first` on in natural order, so that frame2 comes before frame10. */
retino_status rt_sort_paths(rt_path_list *list, int64_t first);

#endif

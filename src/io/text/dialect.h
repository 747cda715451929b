/* Tells a text table's separator, decimal mark and line end from its first records. */
#ifndef RT_IO_TEXT_DIALECT_H
#define RT_IO_TEXT_DIALECT_H

#include "io/text/cells.h"
#include "io/text/text_window.h"

#include <retino/files.h>

#define RT_SAMPLE_RECORDS 1000

/* The records point into the window, and last until it moves. */
typedef struct rt_text_sample {
    rt_dialect dialect;
    int count;
    rt_record records[RT_SAMPLE_RECORDS];
} rt_text_sample;

/* Passes over the lines that the options skip. The sample has at least one record. */
retino_status rt_sample_text(retino_context *context, rt_text_window *window,
                             const retino_read_options *options, rt_text_sample *sample);

/* Moves the window to the start of line `count` + 1. */
retino_status rt_skip_lines(retino_context *context, rt_text_window *window, int64_t count);

static inline rt_record_cursor rt_window_cursor(const rt_text_window *window) {
    return (rt_record_cursor){window->next, window->end, window->is_last, window->line,
                              window->empty_row};
}

static inline void rt_move_window(rt_text_window *window, rt_record_cursor cursor) {
    window->next = cursor.next;
    window->line = cursor.line;
    window->empty_row = cursor.empty_row;
}

/* The window's next record, or one whose `begin` is NULL at the end. */
retino_status rt_read_record(retino_context *context, rt_text_window *window, rt_dialect dialect,
                             rt_record *record);

#endif

/* What the sheets of an .xlsx file share: their list, the texts, and which styles show dates. */
#ifndef RT_IO_XLSX_WORKBOOK_H
#define RT_IO_XLSX_WORKBOOK_H

#include "io/text/xml.h"

/* What a style shows of a number, as bits. */
enum {
    RT_SHOWS_DATE = 1,    /* or a time of day */
    RT_SHOWS_ELAPSED = 2, /* hours that go on past 24 */
    RT_SHOWS_MILLISECONDS = 4
};

typedef struct rt_sheet {
    const char *name, *relation;
    const char *member; /* NULL for a chart */
    bool is_hidden;
} rt_sheet;

typedef struct rt_workbook {
    rt_arena arena;
    rt_buffer sheets, string_starts, styles; /* of rt_sheet, size_t and uint8_t */
    int64_t sheet_count, string_count, style_count;
    rt_text strings;
    bool counts_from_1904;
} rt_workbook;

/* `book` starts zeroed, and is freed by the caller whatever this returns. */
retino_status rt_workbook_read(retino_context *context, rt_archive *archive, rt_workbook *book);
void rt_workbook_free(rt_workbook *book);

#endif

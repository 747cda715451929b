/* What the sheets of an .xlsx file share: their list, the texts, and which styles show dates. */
#ifndef RT_IO_XLSX_WORKBOOK_H
#define RT_IO_XLSX_WORKBOOK_H

#include "io/xlsx/xml.h"

typedef struct rt_sheet {
    const char *name, *relation;
    const char *member; /* NULL for a chart */
    bool is_hidden;
} rt_sheet;

typedef struct rt_workbook {
    rt_arena arena;
    rt_buffer sheets, string_starts, style_is_date; /* of rt_sheet, size_t and bool */
    int64_t sheet_count, string_count, style_count;
    rt_text strings;
    bool counts_from_1904;
} rt_workbook;

/* `book` starts zeroed, and is freed by the caller whatever this returns. */
retino_status rt_workbook_read(retino_context *context, rt_archive *archive, rt_workbook *book);
void rt_workbook_free(rt_workbook *book);

#endif

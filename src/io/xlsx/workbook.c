/* ECMA-376, part 1, chapter 18. */
#include "io/xlsx/workbook.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_SHEETS 10000
#define MOST_FORMAT_IDS 65536

typedef struct reader {
    rt_workbook *book;
    const char *strings_member, *styles_member;
    bool is_phonetic, in_cell_styles, in_formats;
    uint8_t *formats;
} reader;

static retino_status begin_book(rt_xml *xml, const char *name, const char **attributes) {
    rt_workbook *book = ((reader *)xml->user)->book;
    if (strcmp(name, "workbookPr") == 0) {
        char flag = *rt_xml_attribute(attributes, "date1904");
        book->counts_from_1904 |= flag == '1' || flag == 't';
    }
    if (strcmp(name, "sheet") != 0)
        return RETINO_OK;
    if (book->sheet_count == MOST_SHEETS)
        return RT_FAIL(xml->context, RETINO_BAD_INPUT, "over %d sheets", MOST_SHEETS);
    RT_CHECK(
        rt_buffer_reserve(xml->context, &book->sheets, book->sheet_count + 1, 1, sizeof(rt_sheet)));
    ((rt_sheet *)book->sheets.data)[book->sheet_count++] = (rt_sheet){
        .name = rt_copy_text(xml->context, &book->arena, rt_xml_attribute(attributes, "name")),
        .relation = rt_copy_text(xml->context, &book->arena, rt_xml_attribute(attributes, "id")),
        .is_hidden = strstr(rt_xml_attribute(attributes, "state"), "idden") != NULL};
    return book->arena.status;
}

static retino_status begin_relation(rt_xml *xml, const char *name, const char **attributes) {
    reader *self = xml->user;
    rt_workbook *book = self->book;
    const char *type = strrchr(rt_xml_attribute(attributes, "Type"), '/');
    const char *target = rt_xml_attribute(attributes, "Target"), **slot = NULL;
    if (strcmp(name, "Relationship") != 0 || !type)
        return RETINO_OK;
    if (strcmp(type, "/sharedStrings") == 0)
        slot = &self->strings_member;
    if (strcmp(type, "/styles") == 0)
        slot = &self->styles_member;
    rt_sheet *sheets = book->sheets.data;
    for (int64_t i = 0; strcmp(type, "/worksheet") == 0 && i < book->sheet_count; i++)
        if (strcmp(sheets[i].relation, rt_xml_attribute(attributes, "Id")) == 0)
            slot = &sheets[i].member;
    char member[512];
    snprintf(member, sizeof member, "%s%s", *target == '/' ? "" : "xl/", target + (*target == '/'));
    if (slot && !*slot)
        *slot = rt_copy_text(xml->context, &book->arena, member);
    return book->arena.status;
}

/* A text is the runs of its <t> elements, without the readings that <rPh> adds to Japanese. */
static retino_status begin_string(rt_xml *xml, const char *name, const char **attributes) {
    (void)attributes;
    reader *self = xml->user;
    rt_workbook *book = self->book;
    self->is_phonetic |= strcmp(name, "rPh") == 0;
    xml->collected = strcmp(name, "t") == 0 && !self->is_phonetic ? &book->strings : NULL;
    if (strcmp(name, "si") != 0)
        return RETINO_OK;
    RT_CHECK(rt_text_append(xml->context, &book->strings, "", 1));
    RT_CHECK(rt_buffer_reserve(xml->context, &book->string_starts, book->string_count + 1, 1,
                               sizeof(size_t)));
    ((size_t *)book->string_starts.data)[book->string_count++] = book->strings.size;
    return RETINO_OK;
}

static retino_status end_string(rt_xml *xml, const char *name) {
    ((reader *)xml->user)->is_phonetic &= strcmp(name, "rPh") != 0;
    xml->collected = NULL;
    return RETINO_OK;
}

/* A code shows a date or time when it has one of their letters outside quotes and brackets. One
 * alone in brackets, as in [hh]:mm, counts on. */
static uint8_t read_format(const char *code) {
    uint8_t shows = 0;
    for (; code && *code; code = code ? code + 1 : NULL) {
        if (strchr("dmyhsDMYHS", *code))
            shows |= RT_SHOWS_DATE;
        if (*code == '[' && strspn(code + 1, "hmsHMS") > 0 &&
            code[strspn(code + 1, "hmsHMS") + 1] == ']')
            shows |= RT_SHOWS_ELAPSED;
        if (strncasecmp(code, "s.0", 3) == 0)
            shows |= RT_SHOWS_MILLISECONDS;
        if (*code == '"' || *code == '[')
            code = strchr(code + 1, *code == '"' ? '"' : ']');
        else if (strchr("\\_*", *code) && code[1])
            code++;
    }
    return shows;
}

static uint8_t built_in_format(long id) {
    bool is_date = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 45 && id <= 47) ||
                   (id >= 50 && id <= 58);
    return (uint8_t)(is_date * RT_SHOWS_DATE | (id == 46) * RT_SHOWS_ELAPSED |
                     (id == 47) * RT_SHOWS_MILLISECONDS);
}

static retino_status begin_style(rt_xml *xml, const char *name, const char **attributes) {
    reader *self = xml->user;
    rt_workbook *book = self->book;
    long id = strtol(rt_xml_attribute(attributes, "numFmtId"), NULL, 10);
    id = id >= 0 && id < MOST_FORMAT_IDS ? id : 0;
    self->in_cell_styles |= strcmp(name, "cellXfs") == 0;
    self->in_formats |= strcmp(name, "numFmts") == 0;
    if (self->in_formats && strcmp(name, "numFmt") == 0)
        self->formats[id] = read_format(rt_xml_attribute(attributes, "formatCode"));
    if (!self->in_cell_styles || strcmp(name, "xf") != 0)
        return RETINO_OK;
    RT_CHECK(rt_buffer_reserve(xml->context, &book->styles, book->style_count + 1, 1, 1));
    ((uint8_t *)book->styles.data)[book->style_count++] = self->formats[id];
    return RETINO_OK;
}

static retino_status end_style(rt_xml *xml, const char *name) {
    reader *self = xml->user;
    self->in_cell_styles &= strcmp(name, "cellXfs") != 0;
    self->in_formats &= strcmp(name, "numFmts") != 0;
    return RETINO_OK;
}

retino_status rt_workbook_read(retino_context *context, rt_archive *archive, rt_workbook *book) {
    reader self = {book, .formats = RT_NEW(context, &book->arena, uint8_t, MOST_FORMAT_IDS)};
    RT_CHECK(book->arena.status);
    for (long id = 0; id < 64; id++)
        self.formats[id] = built_in_format(id);
    RT_CHECK(
        rt_xml_parse(context, archive, "xl/workbook.xml", (rt_xml_handlers){begin_book}, &self));
    RT_CHECK(rt_xml_parse(context, archive, "xl/_rels/workbook.xml.rels",
                          (rt_xml_handlers){begin_relation}, &self));
    if (self.strings_member && rt_archive_has(archive, self.strings_member))
        RT_CHECK(rt_xml_parse(context, archive, self.strings_member,
                              (rt_xml_handlers){begin_string, end_string}, &self));
    if (self.styles_member)
        RT_CHECK(rt_xml_parse(context, archive, self.styles_member,
                              (rt_xml_handlers){begin_style, end_style}, &self));
    return RETINO_OK;
}

void rt_workbook_free(rt_workbook *book) {
    rt_arena_free(&book->arena);
    rt_buffer_free(&book->sheets);
    rt_buffer_free(&book->string_starts);
    rt_buffer_free(&book->styles);
    rt_buffer_free(&book->strings.buffer);
}

#include "io/text/xml.h"

#include "platform/text.h"

#include <string.h>

#define CHUNK 16384
#define LONGEST_TEXT ((size_t)1 << 30)

retino_status rt_text_append(retino_context *context, rt_text *text, const char *bytes,
                             size_t size) {
    if (text->size + size > LONGEST_TEXT)
        return RT_FAIL(context, RETINO_BAD_INPUT, "its text is over the limit of 1 GiB");
    RT_CHECK(rt_buffer_reserve(context, &text->buffer, (int64_t)(text->size + size + 1), 1, 1));
    *(char *)rt_put_bytes((char *)text->buffer.data + text->size, bytes, size) = 0;
    text->size += size;
    return RETINO_OK;
}

static const char *local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

const char *rt_xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(*attributes), name) == 0 && strncmp(*attributes, "xmlns", 5) != 0)
            return attributes[1];
    return "";
}

static void on_begin(void *user, const char *name, const char **attributes) {
    rt_xml *xml = user;
    if (xml->status == RETINO_OK && xml->handlers.begin)
        xml->status = xml->handlers.begin(xml, local_name(name), attributes);
}

static void on_end(void *user, const char *name) {
    rt_xml *xml = user;
    if (xml->status == RETINO_OK && xml->handlers.end)
        xml->status = xml->handlers.end(xml, local_name(name));
}

static void on_text(void *user, const char *text, int length) {
    rt_xml *xml = user;
    if (xml->status == RETINO_OK && xml->collected)
        xml->status = rt_text_append(xml->context, xml->collected, text, (size_t)length);
}

static retino_status start(retino_context *context, rt_xml *xml) {
    *xml = (rt_xml){xml->handlers, xml->user, .parser = XML_ParserCreate(NULL)};
    if (!xml->parser)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_begin, on_end);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    return RETINO_OK;
}

int64_t rt_xml_line(const rt_xml *xml) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    return (int64_t)XML_GetCurrentLineNumber64(xml->parser);
#else
    return (int64_t)XML_GetCurrentLineNumber(xml->parser);
#endif
}

static retino_status feed(retino_context *context, rt_xml *xml, const char *name, const char *bytes,
                          size_t size) {
    xml->context = context;
    if (XML_Parse(xml->parser, bytes, (int)size, xml->is_done) != XML_STATUS_OK &&
        xml->status == RETINO_OK)
        xml->status = RT_FAIL(context, RETINO_BAD_INPUT, "damaged XML on line %" PRId64 ": %s",
                              rt_xml_line(xml), XML_ErrorString(XML_GetErrorCode(xml->parser)));
    if (xml->status != RETINO_OK)
        rt_prefix_message(context, "%s", name);
    return xml->status;
}

retino_status rt_xml_open(retino_context *context, rt_archive *archive, const char *member,
                          rt_xml *xml) {
    RT_CHECK(start(context, xml));
    return rt_member_open(context, archive, member, &xml->stream);
}

retino_status rt_xml_step(retino_context *context, rt_xml *xml) {
    char bytes[CHUNK];
    size_t got;
    RT_CHECK(rt_stream_read(context, xml->stream, bytes, sizeof bytes, &got));
    xml->is_done = got < sizeof bytes;
    return feed(context, xml, xml->stream->name, bytes, got);
}

void rt_xml_close(rt_xml *xml) {
    XML_ParserFree(xml->parser);
    rt_stream_close(xml->stream);
    xml->parser = NULL;
    xml->stream = NULL;
}

retino_status rt_xml_parse(retino_context *context, rt_archive *archive, const char *member,
                           rt_xml_handlers handlers, void *user) {
    rt_xml xml = {handlers, user};
    retino_status status = rt_xml_open(context, archive, member, &xml);
    while (status == RETINO_OK && !xml.is_done)
        status = rt_xml_step(context, &xml);
    rt_xml_close(&xml);
    return status;
}

retino_status rt_xml_parse_text(retino_context *context, const char *name, const char *text,
                                rt_xml_handlers handlers, void *user) {
    rt_xml xml = {handlers, user};
    retino_status status = start(context, &xml);
    xml.is_done = true;
    if (status == RETINO_OK)
        status = feed(context, &xml, name, text, RT_MIN(strlen(text), LONGEST_TEXT));
    rt_xml_close(&xml);
    return status;
}

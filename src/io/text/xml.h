/* XML through expat: a text, or a member of a zip piece by piece. */
#ifndef RT_IO_TEXT_XML_H
#define RT_IO_TEXT_XML_H

#include "io/stream/archive.h"

#include <expat.h>

typedef struct rt_xml rt_xml;

/* Names come without their namespace. Either function may be NULL. */
typedef struct rt_xml_handlers {
    retino_status (*begin)(rt_xml *xml, const char *name, const char **attributes);
    retino_status (*end)(rt_xml *xml, const char *name);
} rt_xml_handlers;

/* Text that grows, and always ends in a zero once it has any room. */
typedef struct rt_text {
    rt_buffer buffer;
    size_t size;
} rt_text;

retino_status rt_text_append(retino_context *context, rt_text *text, const char *bytes,
                             size_t size);

struct rt_xml {
    rt_xml_handlers handlers;
    void *user;
    retino_context *context; /* of the current call */
    rt_stream *stream;
    XML_Parser parser;
    retino_status status;
    rt_text *collected; /* where character data goes; handlers set and clear it */
    bool is_done;
};

/* `xml` comes with its handlers and user, and needs closing whatever this returns. */
retino_status rt_xml_open(retino_context *context, rt_archive *archive, const char *member,
                          rt_xml *xml);
retino_status rt_xml_step(retino_context *context, rt_xml *xml);
void rt_xml_close(rt_xml *xml);

retino_status rt_xml_parse(retino_context *context, rt_archive *archive, const char *member,
                           rt_xml_handlers handlers, void *user);

/* `name` is for messages. */
retino_status rt_xml_parse_text(retino_context *context, const char *name, const char *text,
                                rt_xml_handlers handlers, void *user);

int64_t rt_xml_line(const rt_xml *xml);

/* "" when absent. */
const char *rt_xml_attribute(const char **attributes, const char *name);

#endif

#include "report/drawing/markup.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

rt_line rt_tidy_text(const char *text, int letters) {
    rt_line line;
    size_t size = 0;
    for (int left = RT_MIN(letters, RT_MOST_LETTERS);
         text[size] && size < 4 * (size_t)RT_MOST_LETTERS; size++) {
        unsigned char byte = (unsigned char)text[size];
        if ((byte & 0xc0) != 0x80 && left-- == 0)
            break;
        line.text[size] = (char)(byte < ' ' ? ' ' : byte);
    }
    line.text[size] = 0;
    /* Jansson takes only valid UTF-8. XML also forbids U+FFFE and U+FFFF. */
    json_t *checked = json_string(line.text);
    bool is_valid =
        checked && !strstr(line.text, "\xef\xbf\xbe") && !strstr(line.text, "\xef\xbf\xbf");
    json_decref(checked);
    for (size_t i = 0; !is_valid && i < size; i++)
        line.text[i] = (char)(line.text[i] & 0x80 ? '?' : line.text[i]);
    if (text[size])
        memcpy(line.text + size, "…", sizeof "…");
    return line;
}

void rt_write_text(rt_output *output, const char *text, int letters) {
    rt_line line = rt_tidy_text(text, letters);
    for (const char *at = line.text; *at;) {
        size_t plain = strcspn(at, "<>&\"'");
        rt_output_write(output, at, plain);
        at += plain;
        if (*at)
            rt_output_print(output, "&#%d;", *at++);
    }
}

void rt_write_base64(rt_output *output, const unsigned char *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        size_t count = RT_MIN(size - at, 3);
        uint32_t group = 0;
        char letters[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < count; i++)
            group |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            letters[i] = digits[group >> (18 - 6 * i) & 63];
        rt_output_write(output, letters, sizeof letters);
    }
}

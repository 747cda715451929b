/* Reads the value that a Python file gives to a name. Nothing is run. */
#ifndef RT_IO_PLACES_PYTHON_LITERAL_H
#define RT_IO_PLACES_PYTHON_LITERAL_H

#include "io/text/json.h"

/* The value is made of literals, range(), list() and NumPy's constructors, and is assigned once.
 * Tuples become arrays, and keys become texts. Release it with json_decref(). */
retino_status rt_read_python_value(retino_context *context, const char *file, const char *text,
                                   const char *name, json_t **value);

#endif

/* Version, status codes, element types and shapes. */
#ifndef RETINO_BASE_H
#define RETINO_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef RETINO_EXPORT /* only the library's own build defines it */
#define RETINO_EXPORT
#endif
#ifdef __cplusplus
#define RETINO_API extern "C" RETINO_EXPORT
#else
#define RETINO_API RETINO_EXPORT
#endif

#define RETINO_VERSION "0.4.0"
#define RETINO_MAX_AXES 8
#define RETINO_MAX_COLUMNS 4194304

/* After anything but RETINO_OK, retino_context_message() says what went wrong. */
typedef enum retino_status {
    RETINO_OK = 0,
    RETINO_BAD_INPUT = 1,
    RETINO_BAD_OPTION = 2,
    RETINO_IO_ERROR = 3,
    RETINO_NO_MEMORY = 4,
    RETINO_CANCELLED = 5,
    RETINO_NOT_CONVERGED = 6,
    RETINO_UNSUPPORTED = 7
} retino_status;

/* Elements are always in the machine's byte order. */
typedef enum retino_type {
    RETINO_BOOL = 0,
    RETINO_UINT8 = 1,
    RETINO_INT8 = 2,
    RETINO_UINT16 = 3,
    RETINO_INT16 = 4,
    RETINO_UINT32 = 5,
    RETINO_INT32 = 6,
    RETINO_UINT64 = 7,
    RETINO_INT64 = 8,
    RETINO_FLOAT16 = 9,
    RETINO_FLOAT32 = 10,
    RETINO_FLOAT64 = 11,
    RETINO_LONG_DOUBLE = 12
} retino_type;

/* Extents with the slowest axis first: {cols}, {rows, cols}, {layers, rows, cols}, ... */
typedef struct retino_shape {
    int64_t axes;
    int64_t extent[RETINO_MAX_AXES];
} retino_shape;

/* The version of the library that is loaded, which may be newer than RETINO_VERSION. */
RETINO_API const char *retino_version(void);

/* Frees a block that the library handed over. It is the library's own free(), which on Windows need
 * not be the caller's. */
RETINO_API void retino_free(void *block);

/* Bytes per element, or 0 for an unknown type. */
RETINO_API size_t retino_type_size(retino_type type);

/* NumPy's name for the type, or NULL for an unknown one. */
RETINO_API const char *retino_type_name(retino_type type);

#endif

/* A subfolder for each class of pictures, as torchvision's ImageFolder reads them, and an index. */
#ifndef RT_IO_PICTURES_CLASS_FOLDERS_H
#define RT_IO_PICTURES_CLASS_FOLDERS_H

#include "core/source.h"
#include "io/stream/output.h"

typedef struct rt_class_folders {
    const retino_source *source;
    const char *root;
    int64_t label; /* negative where all the pictures lie in the root */
    int64_t unlabelled;
    rt_output index;
} rt_class_folders;

typedef struct rt_picture_name {
    char text[RT_LONGEST_FILE_NAME + 32];
} rt_picture_name;

/* `classes` names a label, or is NULL. Call rt_class_folders_close() whatever this returns. */
retino_status rt_class_folders_open(retino_context *context, const retino_source *source,
                                    const char *classes, const char *root,
                                    rt_class_folders *folders);

/* Makes the folders for the block that was read last, and lists its pictures. */
retino_status rt_class_folders_add(retino_context *context, rt_class_folders *folders,
                                   int64_t first_number);

/* The path, from the root, of the picture of a row of that block. */
rt_picture_name rt_name_picture(const rt_class_folders *folders, int64_t row, int64_t number);

retino_status rt_class_folders_close(retino_context *context, rt_class_folders *folders,
                                     retino_status status);

#endif

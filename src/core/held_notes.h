/* Holds back the notes of work that may be thrown away, such as one of several attempts. */
#ifndef RT_CORE_HELD_NOTES_H
#define RT_CORE_HELD_NOTES_H

#include "core/arena.h"

typedef struct rt_held_notes {
    retino_context *context;
    rt_arena *arena;
    struct rt_held_note *first, **end;
    retino_note_callback note; /* the caller's, meanwhile */
    void *note_user;
} rt_held_notes;

/* Between these two, notes go to the arena, and `held` must not move. */
void rt_hold_notes(retino_context *context, rt_arena *arena, rt_held_notes *held);
void rt_stop_holding(const rt_held_notes *held);

void rt_release_notes(const rt_held_notes *held);

#endif

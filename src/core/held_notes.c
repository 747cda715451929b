#include "core/held_notes.h"

struct rt_held_note {
    struct rt_held_note *next;
    retino_note_level level;
    const char *text;
};

/* A failure sticks to the arena. */
static void hold(void *user, retino_note_level level, const char *text) {
    rt_held_notes *held = user;
    const char *copy = rt_copy_text(held->context, held->arena, text);
    struct rt_held_note *note = RT_NEW(held->context, held->arena, struct rt_held_note, 1);
    if (!note)
        return;
    *note = (struct rt_held_note){NULL, level, copy};
    *held->end = note;
    held->end = &note->next;
}

void rt_hold_notes(retino_context *context, rt_arena *arena, rt_held_notes *held) {
    *held = (rt_held_notes){context, arena, NULL, &held->first, context->note, context->note_user};
    context->note = hold;
    context->note_user = held;
}

void rt_stop_holding(const rt_held_notes *held) {
    held->context->note = held->note;
    held->context->note_user = held->note_user;
}

void rt_release_notes(const rt_held_notes *held) {
    for (const struct rt_held_note *note = held->first; note; note = note->next)
        rt_note(held->context, note->level, "%s", note->text);
}

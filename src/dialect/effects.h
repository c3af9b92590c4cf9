/* What a unit does besides exact arithmetic. */
#ifndef DIALECT_EFFECTS_H
#define DIALECT_EFFECTS_H

#include "dialect/unit.h"

enum {
    EFFECT_INEXACT = 1, /* calls a maths function whose last bits differ between devices */
    EFFECT_ATOMIC = 2,
    EFFECT_PRINTS = 4,
    EFFECT_ASSERTS = 8
};

/* Marks the functions that the block reaches, and notes their effects. unit_read calls it. */
void effects_find(unit *unit);

/* Those of the block, and of the functions that it reaches. */
unsigned unit_effects(const unit *unit);

/* Appends the condition, as the user wrote it, of the assertion whose failure raised a fault for the token `at`. */
void unit_describe_assertion(const unit *unit, int at, text *description);

#endif

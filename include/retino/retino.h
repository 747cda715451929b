/* retino finds where the columns of a table lie in space, and draws its rows as images. */
#ifndef RETINO_RETINO_H
#define RETINO_RETINO_H

#include "apply.h"
#include "base.h"
#include "check.h"
#include "context.h"
#include "embed.h"
#include "figures.h"
#include "files.h"
#include "layout.h"
#include "model.h"
#include "moments.h"
#include "options.h"
#include "places.h"
#include "som.h"
#include "source.h"
#include "spectrogram.h"

#endif

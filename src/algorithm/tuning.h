/* The algorithms' tuning numbers. */
#ifndef ALGORITHM_TUNING_H
#define ALGORITHM_TUNING_H

#include <stdlib.h>
#define TUNE(name, value) (getenv(#name) ? atoi(getenv(#name)) : (value))

#define GPU_GROUP 256
#define MAP_BYTES TUNE(T_MAP_BYTES, 16)
#define SHORT_LENGTH TUNE(T_SHORT_LENGTH, 32)
#define SHORT_OUTPUTS TUNE(T_SHORT_OUTPUTS, 4)
#define ROW_VECTORS TUNE(T_ROW_VECTORS, 4096)
#define ROW_BATCH TUNE(T_ROW_BATCH, 4)
#define COLUMN_GROUP TUNE(T_COLUMN_GROUP, 256)
#define COLUMN_BATCH TUNE(T_COLUMN_BATCH, 4)
#define COLUMN_ACROSS TUNE(T_COLUMN_ACROSS, 32)
#define COLUMN_WAVE TUNE(T_COLUMN_WAVE, 16)
#define COLUMN_ROUNDS TUNE(T_COLUMN_ROUNDS, 2)
#define COLUMN_SMALL TUNE(T_COLUMN_SMALL, 1)

#endif

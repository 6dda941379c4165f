// Any bytes give either a table that keeps the promises of lut.h, or one line of complaint.
#include <math.h>
#include <string.h>

#include "files/cube.h"
#include "fuzz.h"

#define PATH "fuzz.cube"

static void check_table(const struct lut_table *table, uint32_t limit, uint32_t rows)
{
    ensure(table->size != 1 && table->size <= limit);
    ensure((table->entries != NULL) == (rows > 0));
    for (int channel = 0; rows > 0 && channel < 3; channel++) {
        const float scale = 1 / (table->high[channel] - table->low[channel]);
        ensure(isfinite(scale) && scale > 0);
        for (uint32_t row = 0; row < rows; row++)
            ensure(isfinite(table->entries[row][channel]));
    }
}

static void check_lut(const struct lut *lut)
{
    const uint32_t side = lut->cube.size;
    ensure(!failure_is_pending() && (lut->curves.size > 0 || side > 0));
    check_table(&lut->curves, LUT_MAX_CURVE_SIZE, lut->curves.size);
    check_table(&lut->cube, LUT_MAX_CUBE_SIZE, side * side * side);
}

static void check_refusal(enum status status, const struct lut *lut)
{
    ensure(status == STATUS_BAD_INPUT && failure_is_pending());
    ensure(!lut->curves.entries && !lut->cube.entries);
    const char *message = failure_take();
    ensure(strstr(message, PATH ": ") == message && !strpbrk(message, "\r\n"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *stream = fmemopen((void *)data, size, "rb");
    ensure(stream);
    struct lut lut;
    const enum status status = lut_read(stream, PATH, &lut);
    fclose(stream);
    if (status == STATUS_OK)
        check_lut(&lut);
    else
        check_refusal(status, &lut);
    lut_free(&lut);
    return 0;
}

// Shrinking by area, along one axis. GLSL, CUDA C++ and C all compile this, so that a picture and
// an array shrink alike. The includer defines AREA_FUNCTION. No side is over 16384, so an int has
// room.
//
// A line of `from` pixels shrinks to `to` pixels. If the line is from * to units long, each source
// pixel covers `to` units, and target pixel `at` covers [at * from, (at + 1) * from).

// Bounds one thread's work. Shrinking by more than this skips some of the pixels.
#define AREA_MOST_TAPS 256

AREA_FUNCTION int area_first(int at, int from, int to)
{
    return at * from / to;
}

AREA_FUNCTION int area_end(int at, int from, int to)
{
    return ((at + 1) * from + to - 1) / to;
}

// The step is odd, so that fine stripes still come out grey.
AREA_FUNCTION int area_step(int from, int to)
{
    return (from + AREA_MOST_TAPS * to - 1) / (AREA_MOST_TAPS * to) | 1;
}

AREA_FUNCTION int area_weight(int tap, int at, int from, int to)
{
    const int start = tap * to > at * from ? tap * to : at * from;
    const int end = (tap + 1) * to < (at + 1) * from ? (tap + 1) * to : (at + 1) * from;
    return end - start;
}

// For the stand-in driver, which runs no kernel.
#include "fog.h"

bool launch_fog(CUsurfObject colour, CUsurfObject depth, struct settings settings)
{
    (void)settings;
    return colour && depth;
}

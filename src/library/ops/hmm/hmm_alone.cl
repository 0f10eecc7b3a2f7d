// A team of one work-item, as on a CPU: it holds a whole vector in its own registers, and needs no barrier.
#define DECLARE_TEAM real4 quads[PADDED / 4]
#define TEAM_STEPS(steps) (steps)
#define QUADS __private const real4*

// Lets the team read all of a vector.
#define SHARE(own, step) FOR_CHUNKS(c) SPLIT(own[c], quads + c * (WIDTH / 4))
#define SHARED(step) quads

#if WIDTH == 4
#define SPLIT(v, to) ((to)[0] = (v))
#elif WIDTH == 8
#define SPLIT(v, to) ((to)[0] = (v).lo, (to)[1] = (v).hi)
#else
#define SPLIT(v, to) ((to)[0] = (v).lo.lo, (to)[1] = (v).lo.hi, (to)[2] = (v).hi.lo, (to)[3] = (v).hi.hi)
#endif

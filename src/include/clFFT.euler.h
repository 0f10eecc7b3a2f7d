/** @file
 * The Euler solver, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_EULER_H
#define CLFFT_EULER_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** In place of a neighbour: a wall, along which the flow slips. */
#define CLFFT_WALL (-1)
/** In place of a neighbour: the free stream. */
#define CLFFT_FAR_FIELD (-2)

/** The most cells of a mesh. */
#define CLFFT_EULER_MAX_CELLS (1 << 28)

/** The most faces of a cell. */
#define CLFFT_EULER_MAX_FACES 6

/** Why a solver has stopped early, if it has. */
typedef CLFFT_INT_ENUM(clfftEulerOutcome_) {
  CLFFT_EULER_RUNNING = 0, /**< It has not. */
  CLFFT_EULER_CONVERGED,   /**< The residual fell below the tolerance. */
  CLFFT_EULER_DIVERGED     /**< A density or a pressure is no longer positive and finite. */
} clfftEulerOutcome;

/** Relaxes the compressible Euler equations towards a steady state, on cells of three to six faces. A cell with fewer
 * faces than the others makes up the number with walls whose normals are zero. In two dimensions a face is an edge, its
 * area is its length, and every z is zero. The creating call checks and copies the mesh. Buffers, packed and in the
 * plan's precision:
 *  - state: for each cell, in the order given, the density, three momenta and the energy;
 *  - status: two `cl_int`, the iterations done and a clfftEulerOutcome;
 *  - optionally, the history: each iteration's residual, the root mean square of its changes of density.
 *
 * It is resumable: a step is an iteration, and between steps the state and the status are all that it needs. On one
 * device, any division of the steps among runs gives the same bits. Once it has converged or diverged, later steps
 * change nothing, so the host need not look.
 */
typedef struct clfftEuler_ {
  size_t size;              /**< `sizeof(clfftEuler)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  cl_bool givenState;       /**< Step 0 starts from the state buffer, and not from the free stream. */
  cl_ulong cells;           /**< From 1 to CLFFT_EULER_MAX_CELLS. */
  const cl_double* volumes; /**< One for each cell. Only the classic step reads them. */
  const cl_int* neighbours; /**< One for each face: the cell across it, CLFFT_WALL or CLFFT_FAR_FIELD. */
  const cl_double* normals; /**< Three for each face: the vector out of the cell whose length is the face's area. */
  cl_double mach;           /**< Of the free stream, whose density is 1.4 and whose pressure is 1. */
  cl_double angle;          /**< Of the free stream, in degrees from the x axis towards y. */
  cl_ulong iterations;      /**< 1 by default. */
  cl_double tolerance;      /**< Stops once the residual is below it; by default, never. */
  cl_ulong faces;           /**< Of each cell, from 3 to CLFFT_EULER_MAX_FACES; 4 by default. */
  /** The Courant number of each cell's step, which then does not depend on the unit of length. By default it is 1 if
   * `faces` is set; if neither is, the step is the classic benchmark's. */
  cl_double cfl;
} clfftEuler;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreateEulerPlan(clfftPlanHandle* plan, cl_context context, const clfftEuler* euler);

#ifdef __cplusplus
}
#endif

#endif

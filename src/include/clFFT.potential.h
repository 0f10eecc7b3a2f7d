/** @file
 * The electrostatic potential at a molecule's surface, one of the operators of clFFT.ops.h, which includes this file.
 */
#ifndef CLFFT_POTENTIAL_H
#define CLFFT_POTENTIAL_H

#include "clFFT.ext.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The potential of a molecule in salt water, by an analytical approximation to the linearised Poisson-Boltzmann
 * equation, summed over all atoms for each vertex. Lengths are in angstroms, and charges in elementary charges.
 * Buffers, packed and in the plan's precision:
 *  - atoms: x, y, z and the charge of each, from an offset that is a multiple of those four numbers' size;
 *  - vertices: x, y, z and the outward unit normal of each;
 *  - potentials: one for each vertex, in kcal / (mol e).
 *
 * It is resumable: step k writes the potential of vertex k, and needs no other step. On one device, any division of the
 * steps among runs gives the same bits.
 */
typedef struct clfftPotential_ {
  size_t size;              /**< `sizeof(clfftPotential)` */
  clfftPrecision precision; /**< CLFFT_SINGLE by default. */
  cl_ulong atomCount;       /**< From 1 to 2^31 - 1. */
  cl_ulong vertexCount;     /**< Likewise. */
  cl_double salinity;       /**< The concentration of a monovalent salt, in mol / l. */
  cl_double projection;     /**< How far from its vertex, along the normal, a potential is taken. */
  cl_double inside;         /**< The dielectric constant of the molecule; 1 by default. */
  cl_double outside;        /**< That of the solvent; 80 by default. */
  cl_double moleculeSize;   /**< Needed with a salinity or a projection: see clfftMeasureMolecule(). */
} clfftPotential;

/** Creates the plan, unbaked. */
CLFFTAPI clfftStatus clfftCreatePotentialPlan(clfftPlanHandle* plan, cl_context context,
                                              const clfftPotential* potential);

/** Gives a molecule's electrostatic size, which for one atom is its radius. `spheres` is on the host, and has x, y, z
 * and the radius of each atom.
 */
CLFFTAPI clfftStatus clfftMeasureMolecule(cl_ulong atomCount, const cl_double* spheres, cl_double* moleculeSize);

#ifdef __cplusplus
}
#endif

#endif

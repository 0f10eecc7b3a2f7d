"""The library's other operators, as functions on the arrays of NumPy, PyTorch, CuPy and PyOpenCL.

Results live where the inputs do. Real arrays keep their precision, and integers are computed in double precision.
Arrays that describe a structure, such as a graph or a mesh, are read on the host. Ctrl-C stops a long call.
"""

from ._dense import inv, lu_factor, lu_solve, matmul, slogdet, solve, transpose
from ._images import box_filter, srad, stencil
from ._science import Clusters, Flow, Queens, euler, kmeans, molecule_size, potential, queens
from ._sequences import (
    CRC_CASTAGNOLI,
    CRC_ZLIB,
    Alignment,
    MarkovModel,
    align,
    alignment_scores,
    count_episodes,
    crc32,
    hmm_decode,
    hmm_score,
    hmm_train,
)
from ._sparse import SparseMatrix, bfs, spmv

__all__ = [
    "CRC_CASTAGNOLI",
    "CRC_ZLIB",
    "Alignment",
    "Clusters",
    "Flow",
    "MarkovModel",
    "Queens",
    "SparseMatrix",
    "align",
    "alignment_scores",
    "bfs",
    "box_filter",
    "count_episodes",
    "crc32",
    "euler",
    "hmm_decode",
    "hmm_score",
    "hmm_train",
    "inv",
    "kmeans",
    "lu_factor",
    "lu_solve",
    "matmul",
    "molecule_size",
    "potential",
    "queens",
    "slogdet",
    "solve",
    "spmv",
    "srad",
    "stencil",
    "transpose",
]

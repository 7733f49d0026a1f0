// The few calls of MPI that pairfold makes. They are inline, so the library itself links no MPI.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>

namespace pairfold::backends::mpi {

inline int rank_in(MPI_Comm ranks) {
  int rank = 0;
  MPI_Comm_rank(ranks, &rank);
  return rank;
}

inline int size_of(MPI_Comm ranks) {
  int size = 0;
  MPI_Comm_size(ranks, &size);
  return size;
}

/// The same ranks, with no messages but pairfold's. A failure of MPI itself ends them all.
inline MPI_Comm private_copy(MPI_Comm ranks) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(ranks, &copy);
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
  return copy;
}

inline void release(MPI_Comm& ranks) {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized == 0) MPI_Comm_free(&ranks);
}

/// In place. MPI counts in int, so a long block goes in pieces.
inline void all_gather(MPI_Comm ranks, char* blocks, std::size_t bytes_per_block,
                       std::size_t longest_piece = std::size_t{1} << 30) {
  for (std::size_t done = 0; done < bytes_per_block; done += longest_piece) {
    MPI_Datatype piece = MPI_DATATYPE_NULL;
    MPI_Datatype spaced = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(std::min(longest_piece, bytes_per_block - done)), MPI_BYTE,
                        &piece);
    MPI_Type_create_resized(piece, 0, static_cast<MPI_Aint>(bytes_per_block), &spaced);
    MPI_Type_commit(&spaced);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, blocks + done, 1, spaced, ranks);
    MPI_Type_free(&spaced);
    MPI_Type_free(&piece);
  }
}

}  // namespace pairfold::backends::mpi

#include <gtest/gtest.h>
#include <mpi.h>

#include "mpi/parts.hpp"
#include "support/on_cuda.hpp"

namespace {

// The other ranks would wait for this one in their next collective.
class Aborter : public testing::EmptyTestEventListener {
  void OnTestEnd(const testing::TestInfo& test) override {
    if (test.result()->Failed()) MPI_Abort(MPI_COMM_WORLD, 1);
  }
};

}  // namespace

// MPI runs on OpenCL only.
void* clfft::test::cuda_stand_in(std::string_view /*function*/) { return nullptr; }

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  GTEST_FLAG_SET(brief, clfft::client::mpi::world_rank() != 0);
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new Aborter);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}

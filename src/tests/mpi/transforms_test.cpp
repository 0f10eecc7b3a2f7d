#include <gtest/gtest.h>

#include "harness.hpp"
#include "mpi/fftw_slabs.hpp"
#include "references/reference.hpp"

namespace clfft::test {
namespace {

using client::mpi::Job;

// No length is a multiple of 3 or 4, and four ranks that share 5 planes leave the last without any.
Job uneven_job(std::string_view shape) {
  Job job{client::parse_shape(shape)};
  job.descriptor.chunkBytes = 1;
  return job;
}

void expect_as_fftw(const Job& job) { EXPECT_LE(run_job(rank_session(), job).error, client::tolerance(job.problem)); }

TEST(Distributed, ComplexSlabs) { expect_as_fftw(uneven_job("c2c:f32:2x7x5")); }

TEST(Distributed, TwoAxesInDoubleFromATransposedSide) {
  Job job = uneven_job("c2c:f64:7x5");
  job.problem.inverse = true;
  job.descriptor.order = CLFFT_MPI_TRANSPOSED_IN;
  expect_as_fftw(job);
}

TEST(Distributed, PackedRealRowsToTransposedPencils) {
  Job job = uneven_job("r2c:f32:7x5x2");
  job.descriptor.split = CLFFT_MPI_PENCILS;
  job.descriptor.ranksAlongY = world_size() == 4 ? 2 : world_size();
  job.descriptor.order = CLFFT_MPI_TRANSPOSED_OUT;
  job.descriptor.location = CLFFT_OUTOFPLACE;
  job.descriptor.packedRows = CL_TRUE;
  expect_as_fftw(job);
}

TEST(Distributed, RealBackward) { expect_as_fftw(uneven_job("c2r:f32:10x7")); }

// The way of messages past 2^31 bytes, at a size that fits.
TEST(Distributed, LongMessagesGoInPieces) {
  Job job = uneven_job("c2c:f32:2x7x5");
  job.descriptor.messageBytes = 5;
  expect_as_fftw(job);
}

TEST(Distributed, SlabsAreThoseOfFftw) {
  for (const char* shape : {"c2c:f32:6x7x5", "c2c:f32:9x2", "r2c:f32:6x7x5", "r2c:f32:7x9"}) {
    for (const clfftMpiOrder order : {CLFFT_MPI_NATURAL, CLFFT_MPI_TRANSPOSED_OUT}) {
      Job job = uneven_job(shape);
      job.descriptor.order = order;
      clfftMpiPlan plan = nullptr;
      ASSERT_EQ(clfftMpiCreatePlan(MPI_COMM_WORLD, &plan, &job.descriptor), CLFFT_SUCCESS);
      const client::mpi::FftwSlabs<float> fftw(job.problem, order, true, {});
      for (const clfftSide side : {CLFFT_INPUT, CLFFT_OUTPUT}) {
        const auto places_in = [](const clfftMpiPart& part) {
          std::vector<std::pair<client::mpi::Index, std::size_t>> places;
          client::mpi::for_each_element(part, [&](auto index, auto offset) { places.emplace_back(index, offset); });
          return places;
        };
        clfftMpiPart part{};
        part.size = sizeof part;
        EXPECT_EQ(clfftMpiGetPart(plan, side, world_rank(), &part), CLFFT_SUCCESS);
        EXPECT_EQ(places_in(part), places_in(fftw.part(side))) << shape << ", order " << order << ", side " << side;
      }
      EXPECT_EQ(clfftMpiDestroyPlan(MPI_COMM_WORLD, &plan), CLFFT_SUCCESS);
    }
  }
}

}  // namespace
}  // namespace clfft::test

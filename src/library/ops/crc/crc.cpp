#include <algorithm>
#include <utility>

#include "ops/crc/crc.cl.hpp"
#include "ops/crc/crc_cpu.cl.hpp"
#include "ops/crc/crc_gpu.cl.hpp"
#include "ops/crc/polynomials.hpp"
#include "ops/kernels.hpp"
#include "ops/sizes.hpp"

namespace clfft::ops::crc {
namespace {

struct Messages {
  Modulus modulus;
  bool continued;
  Count bytes, batch, distance;
};

constexpr Count word_bytes = sizeof(std::uint32_t);
constexpr Count fan = 16;  // the pieces that a work-item joins

struct Mapping {
  bool in_teams;
  Count threads, team, row_bytes, most_piece_bytes;
};

Mapping mapping_on(const DeviceInfo& device) {
  constexpr Count team = 8, table_bytes = 2048, item_bytes = 17;
  const Count threads = std::min({Count{256}, device.max_group_size, (device.local_bytes - table_bytes) / item_bytes});
  if (device.is_cpu || threads < team) return {false, 1, 1, 64, 128 << 10};
  return {true, floor_power_of_two(threads), team, 16 * team, 4 << 10};
}

// No size is written into the source, so that messages of any length share one compiled program.
class BakedCrc : public Baked {
 public:
  BakedCrc(const Messages& messages, const Target& target)
      : messages_(messages),
        mapping_(mapping_on(target.device)),
        pieces_(std::max<Count>(1, ceil_div(messages.bytes, mapping_.most_piece_bytes))),
        piece_bytes_(round_up(ceil_div(messages.bytes, pieces_), mapping_.row_bytes)),
        whole_factor_(messages.modulus.power_of_x(8 * messages.bytes)) {
    const Modulus& modulus = messages.modulus;
    const Count row = mapping_.row_bytes;
    Source source(target, Precision::f32, "uchar");
    source.define("THREADS", mapping_.threads).define("ROW_BYTES", row).define("FAN", fan);
    source.define("POLYNOMIAL", fmt::format("{:#x}U", modulus.polynomial)).add(cl_crc);
    std::vector<std::uint32_t> tables;
    if (mapping_.in_teams) {
      for (const Count bytes : {row, word_bytes}) modulus.append_tables(tables, bytes, 5);
      source.add(cl_crc_gpu);
    } else {
      // The upper half of a word of 8 bytes has 4 fewer to go.
      for (const Count bytes : {row, row - word_bytes, 2 * word_bytes, word_bytes})
        modulus.append_tables(tables, bytes, 8);
      // A product of 64 by 32 reflected bits, read as 128, has gained a factor of x^33.
      source.define("FIRST_HALF_FACTOR", modulus.power_of_x(8 * row + 64 - 33));
      source.define("SECOND_HALF_FACTOR", modulus.power_of_x(8 * row - 33));
      source.define("EXTRAS", target.device.allows_extras).add(cl_crc_cpu);
    }
    source.add_to(program);
    divide_ = Kernel(program, "clfft_divide", mapping_.threads, 0);
    finish_ = Kernel(program, "clfft_finish", mapping_.threads, 1);
    join_ = Kernel(program, "clfft_join", mapping_.threads, 1);
    tables_ = program.add_table(std::move(tables));
    program.scratch_bytes = messages.batch * (pieces_ + ceil_div(pieces_, fan)) * word_bytes;
    program.pass_names = {"divide", "join"};
    program.description = fmt::format("divide: {} x {} pieces of {} bytes, each for {} of a group's {} work-items\n",
                                      messages.batch, pieces_, piece_bytes_, mapping_.team, mapping_.threads);
  }

  void enqueue(Executor& executor, const Operands& operands) override {
    const auto& [modulus, continued, bytes, batch, distance] = messages_;
    const Slot data = operand(0), checksums = operand(1);
    const auto groups = [&](Count items) { return ceil_div(items, mapping_.threads); };
    Slot remainders = scratch, joined = scratch + batch * pieces_ * word_bytes;
    divide_.launch(executor, groups(batch * pieces_ * mapping_.team), data, bytes, distance, batch, piece_bytes_,
                   pieces_, tables_, remainders, Userdata{operands});
    Count pieces = pieces_, bits = 8 * piece_bytes_;
    for (; pieces > fan; pieces = ceil_div(pieces, fan), bits *= fan, std::swap(remainders, joined))
      join_.launch(executor, groups(batch * ceil_div(pieces, fan)), remainders, batch, pieces,
                   Count{modulus.power_of_x(bits)}, joined);
    finish_.launch(executor, groups(batch), data, bytes, distance, batch, remainders, pieces,
                   Count{modulus.power_of_x(bits)}, whole_factor_, Count{continued ? 1 : 0}, checksums);
  }

 private:
  Messages messages_;
  Mapping mapping_;
  Count pieces_, piece_bytes_, whole_factor_;
  Slot tables_;
  Kernel divide_, join_, finish_;
};

Messages messages_of(const clfftCrc& given) {
  const std::uint32_t polynomial = given.polynomial == 0 ? CLFFT_CRC_ZLIB : given.polynomial;
  if (polynomial >> 31U == 0)
    throw Error(CLFFT_INVALID_ARG_VALUE,
                "the polynomial {:#010x} lacks its highest bit; give it reflected, as {:#x} is for CRC-32", polynomial,
                CLFFT_CRC_ZLIB);
  const Count batch = size_or_one(given.batch, "the batch size");
  const std::uint64_t distance = given.distance == 0 ? given.bytes : given.distance;
  if (std::max<std::uint64_t>(given.bytes, distance) > (std::uint64_t{1} << 56U) / batch)
    throw Error(CLFFT_INVALID_BUFFER_SIZE, "{} messages of {} bytes, {} apart, are too large for any buffer", batch,
                given.bytes, distance);
  return {{polynomial}, given.continued != 0, static_cast<Count>(given.bytes), batch, static_cast<Count>(distance)};
}

class Crc : public Operator {
 public:
  explicit Crc(const clfftCrc& given) : messages_(messages_of(given)) {}

  [[nodiscard]] const char* name() const override { return "crc"; }

  [[nodiscard]] std::vector<Need> needs() const override {
    return {{"the buffer of data", (messages_.batch - 1) * messages_.distance + messages_.bytes, 1,
             Need::Use::pre_callback},
            {"the buffer of checksums", messages_.batch, word_bytes, Need::Use::plain, true}};
  }

  [[nodiscard]] std::unique_ptr<Baked> bake(const Target& target) const override {
    return std::make_unique<BakedCrc>(messages_, target);
  }

 private:
  Messages messages_;
};

}  // namespace
}  // namespace clfft::ops::crc

namespace clfft::ops {

template <>
OperatorPointer operator_of(const clfftCrc& given, const ArrayReader& /*reader*/) {
  return std::make_shared<crc::Crc>(given);
}

}  // namespace clfft::ops

#include "compute/ops/objects/pieces.hpp"

#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"

namespace reticle {
namespace {

using Word = std::uint32_t;

struct Ranks {
    /// For each word, the number of bits set before it.
    Buffer before;
    /// Starts with the number of all.
    Buffer total;
};

Ranks rankBits(Device& device, const Buffer& bits, std::size_t words) {
    const int groupSize = device.isGpuShaped() ? 256 : 1;
    const KernelSpec spec{.file = "ops/objects/rank.cl", .entry = "rank_bits", .group = {groupSize}};
    const std::size_t groupWords = roundUp(divideUp(words, 8 * device.limits().computeUnits), 1024);
    const std::size_t groups = divideUp(words, groupWords);
    Ranks ranks{device.allocate(words * sizeof(Word)), device.allocate((1 + groups) * sizeof(Word))};
    for (const Buffer& before : {Buffer{}, ranks.before}) {
        device.launch(spec, flatItems(groups * groupSize), bits, static_cast<Word>(words),
                      static_cast<Word>(groupWords), ranks.total, before);
    }
    return ranks;
}

Buffer pack(Device& device, const Grid& grid, const DeviceImage& image, Chosen chosen, const Buffer& starts) {
    Buffer inside = device.allocate(grid.wordCount() * sizeof(Word));
    device.launch(flatKernel(device, "objects/pack.cl", "pack_bits", image.type()), grid.items(), grid, image,
                  validSpans(device, image.info()), chosen, inside, starts);
    return inside;
}

}  // namespace

Buffer packForeground(Device& device, const Grid& grid, const DeviceImage& image) {
    return pack(device, grid, image, Chosen::foreground, {});
}

Pieces::Pieces(Device& device, const DeviceImage& image, bool isVolume, Chosen chosen, Touching touching)
    : device_(device), image_(image), grid_(image.region(), isVolume) {
    if (chosen == Chosen::equalValues && image.info().kind == ImageKind::mask) chosen = Chosen::foreground;
    starts_ = device.allocate(grid_.wordCount() * sizeof(Word));
    inside_ = pack(device, grid_, image, chosen, starts_);
    const Ranks startRanks = rankBits(device, starts_, grid_.wordCount());
    runsBefore_ = startRanks.before;
    const Word runs = device.download<Word>(startRanks.total, 1).front();

    const std::size_t runWords = runs / Grid::wordPixels + 1;
    const Buffer forest = device.allocateZeroed(runWords * Grid::wordPixels * sizeof(Word));
    launch(flatKernel(device, "objects/connect.cl", "connect_runs", image.type()), grid_.items(), image,
           int{chosen == Chosen::equalValues}, int{touching == Touching::diagonally}, forest);

    roots_ = device.allocate(runWords * sizeof(Word));
    device.launch(flatKernel(device, "objects/number.cl", "flag_roots"), flatItems(runWords), forest, runs,
                  roots_);
    const Ranks rootRanks = rankBits(device, roots_, runWords);
    count_ = rootRanks.total;
    pieceOfRun_ = device.allocate(runs * sizeof(Word));
    device.launch(flatKernel(device, "objects/number.cl", "number_runs"), flatItems(runs), forest, runs,
                  roots_, rootRanks.before, pieceOfRun_);
}

std::size_t Pieces::count() const {
    return device_.download<Word>(count_, 1).front();
}

Buffer Pieces::seeds() const {
    Buffer seeds = device_.allocate(count() * sizeof(Seed));
    launch(flatKernel(device_, "objects/seeds.cl", "list_seeds", image_.type()), grid_.items(), roots_,
           image_, seeds);
    return seeds;
}

Buffer Pieces::enclosed() const {
    Buffer isEnclosed = device_.upload(std::vector<std::uint8_t>(std::max<std::size_t>(count(), 1), 255));
    launch(flatKernel(device_, "objects/enclosed.cl", "clear_open_pieces"), grid_.items(),
           validSpans(device_, image_.info()), isEnclosed);
    return isEnclosed;
}

void Pieces::paint(const DeviceImage& output, const Buffer& values, std::uint32_t outside) const {
    // A CPU writes fastest in one stream.
    const int rows = device_.isGpuShaped() ? 4 : 1;
    KernelSpec spec = flatKernel(device_, "objects/paint.cl", "paint_pieces", output.type());
    spec.lanes = device_.isGpuShaped() ? lanesFor(device_, bytesPerSample(output.type())) : Grid::wordPixels;
    spec.defines = {{"ROWS", rows}};
    launch(spec, grid_.items(spec.lanes, rows), values, outside, output);
}

}  // namespace reticle

#include "compute/device/transfer.hpp"

#include "compute/image/tiling.hpp"

namespace reticle {
namespace {

bool accessInPlace(Device& device, const DeviceImage& image,
                   const std::function<void(const HostView&)>& access) {
    return device.layer().accessInPlace(image.buffer().memory(), [&](std::byte* start) {
        access({start + image.offset() * bytesPerSample(image.type()), image.type(), image.region(),
                image.strides()});
    });
}

/// Channels stay together, as files often interleave them.
std::vector<Region> stagingPieces(const DeviceImage& image) {
    const auto fits = [&](const Region& piece) {
        return static_cast<std::size_t>(piece.sampleCount()) * bytesPerSample(image.type()) <=
               DeviceLayer::stagingBytes;
    };
    std::vector<Region> pieces;
    forEachPiece(image.region(), {.keepsChannelsTogether = image.info().roles.rgb}, fits,
                 [&](const Region& piece) { pieces.push_back(piece); });
    return pieces;
}

void startTransfer(Device& device, Direction direction, int slot, const DeviceImage& piece) {
    const std::size_t sampleBytes = bytesPerSample(piece.type());
    const std::size_t rowBytes = piece.width() * sampleBytes;
    const std::size_t rows = piece.height();
    std::vector<RowBlock> blocks;
    blocks.reserve(piece.planeCount());
    for (int index = 0; index < piece.planeCount(); ++index) {
        const DeviceImage plane = piece.view(piece.region().with(piece.region().plane(index)));
        blocks.push_back({piece.buffer().memory(), plane.offset() * sampleBytes,
                          piece.strides().row * sampleBytes, rowBytes, rows, index * rows * rowBytes});
    }
    device.layer().transfer(direction, slot, blocks);
}

int slotOf(std::size_t piece) {
    return static_cast<int>(piece % DeviceLayer::stagingSlots);
}

}  // namespace

void upload(Device& device, const ImageSource& source, const DeviceImage& image) {
    if (accessInPlace(device, image, [&](const HostView& view) { source.read(view); })) return;

    // While one piece travels, the next is read into the other slot.
    const std::vector<Region> pieces = stagingPieces(image);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        source.read(HostView::compact(device.layer().staging(slotOf(i)), image.type(), pieces[i]));
        startTransfer(device, Direction::toDevice, slotOf(i), image.view(pieces[i]));
    }
}

void download(Device& device, const DeviceImage& image, const HostView& destination) {
    if (accessInPlace(device, image, [&](const HostView& view) { copySamples(view, destination); })) return;

    const std::vector<Region> pieces = stagingPieces(image);
    const auto request = [&](std::size_t i) {
        if (i < pieces.size()) startTransfer(device, Direction::toHost, slotOf(i), image.view(pieces[i]));
    };
    request(0);
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        request(i + 1);
        copySamples(HostView::compact(device.layer().staging(slotOf(i)), image.type(), pieces[i]),
                    destination);
    }
}

}  // namespace reticle

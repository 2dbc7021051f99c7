#include "io/recipe_samples.hpp"

#include <numbers>

#include "compute/image/host_image.hpp"
#include "io/synthetic_field.hpp"

namespace reticle {
namespace {

std::shared_ptr<ImageSource> photograph(SyntheticField& field, const ImageInfo& info, double gain,
                                        double readNoise) {
    auto image = std::make_shared<HostImage>(info);
    field.expose(image->view(), {}, gain, readNoise);
    return image;
}

struct Pore {
    double x, y, z, radius;
};

/// Spheres that touch neither each other nor the cylinder's surface. Positions count from its axis.
std::vector<Pore> scatterPores(double cylinderRadius, int slices) {
    RandomNumbers random(5);
    std::vector<Pore> pores;
    while (pores.size() < 150) {
        const double radius = random.between(3, 8);
        const Pore pore{random.between(-cylinderRadius, cylinderRadius),
                        random.between(-cylinderRadius, cylinderRadius),
                        random.between(radius + 1, slices - radius - 2), radius};
        const auto touches = [&](const Pore& other) {
            return std::hypot(pore.x - other.x, pore.y - other.y, pore.z - other.z) <
                   radius + other.radius + 3;
        };
        if (std::hypot(pore.x, pore.y) + radius + 4 < cylinderRadius &&
            std::ranges::none_of(pores, touches)) {
            pores.push_back(pore);
        }
    }
    return pores;
}

}  // namespace

std::shared_ptr<ImageSource> nucleiSample() {
    const ImageInfo info{.shape = {1024, 768}, .type = SampleType::u16, .calibration = {{0.4, 0.4, 1}, "um"}};
    SyntheticField field(info.shape.width, info.shape.height, 11);
    field.addBackground(280, 520);
    for (Blob nucleus : field.scatter(sampleNucleusCount, 14, 22, 0.88)) {
        nucleus.brightness = field.random().between(700, 2400);
        nucleus.blur = 2;
        nucleus.texture = 0.2;
        field.add(nucleus);
    }
    return photograph(field, info, 8, 25);
}

std::shared_ptr<ImageSource> particlesSample() {
    const ImageInfo info{.shape = {1024, 768}, .calibration = {{2.5, 2.5, 1}, "nm"}};
    SyntheticField field(info.shape.width, info.shape.height, 3);
    field.addBackground(15, 125);
    for (Blob particle : field.scatter(sampleParticleCount, 6, 30, 1.05)) {
        particle.brightness = field.random().between(80, 105);
        particle.texture = 0.08;
        field.add(particle);
    }
    return photograph(field, info, 0.15, 3);
}

std::shared_ptr<ImageSource> colorsSample() {
    const ImageInfo info{.shape = {768, 576, 3}, .roles = {.rgb = true}};
    constexpr std::array slide{238, 226, 230};
    constexpr std::array<std::array<int, 3>, 3> stains{{{88, 62, 150}, {214, 96, 128}, {150, 104, 52}}};
    auto image = std::make_shared<HostImage>(info);
    for (int channel = 0; channel < 3; ++channel) {
        // One seed puts the same cells into every channel.
        SyntheticField field(info.shape.width, info.shape.height, 17);
        field.addBackground(slide[channel] - 8, slide[channel]);
        std::size_t count = 0;
        for (Blob cell : field.scatter(70, 18, 46, 1)) {
            cell.brightness = stains[count++ % stains.size()][channel] - slide[channel];
            cell.texture = 0.1;
            field.add(cell);
        }
        field.random() = RandomNumbers(channel);
        field.expose(image->view(), {channel}, 0, 6);
    }
    return image;
}

PorousSample porousSample() {
    constexpr int side = 256;
    constexpr int slices = 48;
    constexpr double radius = 108;
    constexpr double air = 8000;
    constexpr double solid = 22000;
    const ImageInfo info{
        .shape = {side, side, 1, slices}, .type = SampleType::u16, .calibration = {{12, 12, 12}, "um"}};
    const std::vector<Pore> pores = scatterPores(radius, slices);

    auto image = std::make_shared<HostImage>(info);
    for (int slice = 0; slice < slices; ++slice) {
        SyntheticField field(side, side, slice);
        const auto addDisk = [&](double x, double y, double diskRadius, double brightness) {
            field.add({side / 2.0 + x, side / 2.0 + y, diskRadius, diskRadius, 0, brightness, 0.8});
        };
        field.addBackground(air, air);
        addDisk(0, 0, radius, solid);
        for (const Pore& pore : pores) {
            const double squared = pore.radius * pore.radius - (slice - pore.z) * (slice - pore.z);
            if (squared > 0) addDisk(pore.x, pore.y, std::sqrt(squared), -solid);
        }
        field.expose(image->view(), {.slice = slice}, 0, 3000);
    }
    double poreVolume = 0;
    for (const Pore& pore : pores) poreVolume += 4 * std::numbers::pi / 3 * std::pow(pore.radius, 3);
    return {image, poreVolume / (std::numbers::pi * radius * radius * slices)};
}

}  // namespace reticle

#include "compute/ops/smoothing/gaussian.hpp"

#include <bit>
#include <numeric>

#include "compute/kernels/launching.hpp"
#include "compute/kernels/pixels.hpp"
#include "compute/pipeline/stage.hpp"

namespace reticle {
namespace {

constexpr int bandRows = 8;

int radiusFor(double sigma) {
    return static_cast<int>(std::floor(4 * sigma + 0.5));
}

/// The kernel along one axis.
struct Weights {
    Weights(Device& device, SampleType real, double sigma) : radius(radiusFor(sigma)) {
        std::vector<double> weights(2 * radius + 1, 1);
        for (int i = 1; i <= radius; ++i) {
            weights[radius - i] = weights[radius + i] = std::exp(-0.5 * i * i / (sigma * sigma));
        }
        const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights) weight /= total;
        values = real == SampleType::f64 ? device.upload(weights)
                                         : device.upload(std::vector<float>(weights.begin(), weights.end()));
    }

    int radius;
    Buffer values;
};

/// The twin of Tile in blur_planes.cl.
struct Tile {
    std::int32_t width, margin, bands;
};

/// The passes of one blur. Between them the samples are reals.
class Blur {
public:
    Blur(Device& device, SampleType type)
        : device_(device),
          type_(type),
          real_(realTypeFor(device, type)),
          lanes_(lanesFor(device, bytesPerSample(real_))),
          scratchBytes_(
              std::min(device.limits().localMemoryBytes, device.isGpuShaped() ? 32 << 10 : 128 << 10)) {}

    /// Whether a tile holds a band that is wide enough to be worth its margins.
    bool fitsBands(int radiusX) const { return 4 * roundUp(radiusX, lanes_) * bandRows <= capacity(); }

    /// Blurs down the columns or through the slices, into reals. Here and below, `input` has its border.
    DeviceImage along(Region::Axis axis, const DeviceImage& input, const Weights& weights) const {
        const bool isZ = axis == &Region::slices;
        const DeviceImage output(device_, input.info().asIntensity(real_), input.region());
        const KernelSpec spec = kernel("blur_axis.cl", isZ ? "blur_slices" : "blur_columns", input,
                                       stripGroup(device_), bandRows);
        forEachLaunch(device_, output.region(), 4.0 * weights.radius, [&](const Region& part) {
            const DeviceImage to = output.view(part);
            Extent items = stripItems(to, lanes_, isZ ? 1 : bandRows);
            if (isZ) items.z = items.z / part.slices.size() * divideUp(part.slices.size(), bandRows);
            device_.launch(spec, items, input.view(part), to, weights.values, weights.radius);
        });
        return output;
    }

    /// Blurs along both x and y, into the image's own type.
    void planes(const DeviceImage& input, const DeviceImage& output, const Weights& across,
                const Weights& down) const {
        const int rows = fitsBands(across.radius) ? bandRows : 1;
        KernelSpec spec =
            kernel("blur_planes.cl", "blur_planes", input, {device_.isGpuShaped() ? 256 : 1}, rows);
        spec.scratchBytes = scratchBytes_;
        forEachLaunch(device_, output.region(), 4.0 * (across.radius + down.radius + 4),
                      [&](const Region& part) {
                          const DeviceImage to = output.view(part);
                          const Tile tile = tileFor(to.width(), across.radius, rows);
                          const Extent items{divideUp(to.width(), tile.width) * spec.group.x,
                                             divideUp(to.height(), tile.bands * rows), to.planeCount()};
                          device_.launch(spec, items, input.view(part), to, tile, across.values,
                                         across.radius, down.values, down.radius);
                      });
    }

private:
    int capacity() const { return scratchBytes_ / bytesPerSample(real_); }

    Tile tileFor(int imageWidth, int radiusX, int rows) const {
        constexpr int alignment = 16;
        const int margin = roundUp(radiusX, lanes_);
        // A GPU's tile is tall too, so that its bands find each other's rows in the cache.
        int pitch = capacity() / rows;
        if (device_.isGpuShaped()) pitch = std::min<int>(pitch, std::bit_ceil(std::max(256U, 12U * margin)));
        const int tiles = divideUp(imageWidth, roundDown(pitch - 2 * margin, alignment));
        const int width = roundUp(divideUp(imageWidth, tiles), alignment);
        return {width, margin, capacity() / ((width + 2 * margin) * rows)};
    }

    KernelSpec kernel(const std::string& file, std::string entry, const DeviceImage& input, Extent group,
                      int rows) const {
        return {.file = "ops/smoothing/" + file,
                .entry = std::move(entry),
                .group = group,
                .type = type_,
                .lanes = lanes_,
                .defines = {{"ROWS", rows}, {"READS_REALS", input.type() == real_}}};
    }

    Device& device_;
    SampleType type_;
    SampleType real_;
    int lanes_;
    int scratchBytes_;
};

class Gaussian final : public Stage {
public:
    Gaussian(const Arguments& arguments, std::span<const ImageInfo> inputs)
        : Stage(inputs.front().asIntensity(inputs.front().type), Role::filter),
          sigmas_{arguments.length("sigma"), arguments.length("sigma", SpaceAxis::y),
                  info().shape.slices > 1 ? arguments.length("sigma_z", SpaceAxis::z) : 0},
          border_(borderOf(arguments)) {}

    Region inputRegion(std::size_t /*input*/, const Region& output) const override {
        return withAlignedColumns(regionWithHalo(info(), output, sigmas_.halo()), info().shape.width);
    }

    double scratchBytesPerSample() const override {
        const bool hasIntermediate = sigmas_.z > 0 || sigmas_.halo().x > 128;
        return hasIntermediate ? 4.0 * std::max(bytesPerSample(info().type), 4) : 0;
    }

    void compute(Device& device, std::span<const DeviceImage> inputs, const DeviceImage& output) override {
        gaussianBlur(device, inputs.front(), output, sigmas_, border_);
    }

private:
    Sigmas sigmas_;
    Border border_;
};

}  // namespace

Halo Sigmas::halo() const {
    return {radiusFor(x), radiusFor(y), radiusFor(z)};
}

void gaussianBlur(Device& device, const DeviceImage& input, const DeviceImage& output, Sigmas sigmas,
                  Border border) {
    const Blur blur(device, input.type());
    const ImageInfo& info = input.info();
    const auto weightsFor = [&](double sigma) {
        return Weights(device, realTypeFor(device, info.type), sigma);
    };
    const Weights across = weightsFor(sigmas.x);
    const Weights down = sigmas.y == sigmas.x ? across : weightsFor(sigmas.y);
    const Halo halo{across.radius, down.radius};

    DeviceImage image = input;
    if (sigmas.halo().z > 0) {
        const Weights through = weightsFor(sigmas.z);
        const Region needed = withAlignedColumns(
            regionWithHalo(info, output.region(), halo).within(info.region()), info.shape.width);
        image = blur.along(&Region::slices, withBorder(device, input, needed, {0, 0, through.radius}, border),
                           through);
    }
    if (blur.fitsBands(halo.x)) {
        return blur.planes(withBorder(device, image, output.region(), halo, border), output, across, down);
    }
    const int margin = roundUp(halo.x, DeviceImage::columnAlignment);
    image = withBorder(device, image, output.region(), {margin, halo.y}, border);
    image = blur.along(&Region::y, image.view(output.region().grown({margin})), down);
    blur.planes(image, output, across, weightsFor(0));
}

Operation gaussianOperation() {
    return {
        .name = "gaussian",
        .title = "Gaussian blur",
        .category = "Smooth",
        .help = "Averages each pixel with its neighbours, weighted by a bell curve that ends at 4 sigma.",
        .keywords = {"blur", "smooth", "denoise", "soften", "low pass"},
        .parameters = {{.name = "sigma",
                        .type = ParameterType::length,
                        .defaultValue = 2.0,
                        .help = "The standard deviation of the bell curve along x and y.",
                        .range = {0, Sigmas::max},
                        .slider = {0, 20}},
                       {.name = "sigma_z",
                        .type = ParameterType::length,
                        .defaultValue = 0.0,
                        .help = "The standard deviation along z. With 0, each slice is blurred on its own.",
                        .range = {0, Sigmas::max},
                        .slider = {0, 10}},
                       borderParameter()},
        .bind = bindStage<Gaussian>};
}

}  // namespace reticle

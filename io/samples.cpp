#include "io/samples.hpp"

#include "compute/image/host_image.hpp"
#include "io/synthetic_field.hpp"

namespace reticle {
namespace {

/// A mottled nucleus with a few nucleoli, in a faint cell body.
void addCell(SyntheticField& field, Blob nucleus) {
    RandomNumbers& random = field.random();
    nucleus.brightness = random.between(1500, 2600);
    nucleus.blur = 2;
    nucleus.texture = 0.22;
    field.add(nucleus);
    field.add({nucleus.x + random.between(-8, 8), nucleus.y + random.between(-8, 8),
               nucleus.majorRadius * 1.9, nucleus.minorRadius * 1.6,
               nucleus.angle + random.between(-0.5, 0.5), 260, 14, 0.5});

    const double reach = nucleus.minorRadius / 2;
    for (int left = static_cast<int>(random.between(1, 4)); left > 0; --left) {
        const double radius = random.between(2.5, 4.5);
        field.add({nucleus.x + random.between(-reach, reach), nucleus.y + random.between(-reach, reach),
                   radius, radius * 0.85, nucleus.angle, nucleus.brightness * 0.4, 2.5});
    }
}

}  // namespace

std::shared_ptr<ImageSource> sampleImage() {
    const ImageInfo info{
        .shape = {1024, 768}, .type = SampleType::u16, .calibration = {{0.25, 0.25, 1}, "um"}};
    SyntheticField field(info.shape.width, info.shape.height, 7);
    field.addBackground(300, 480);
    for (const Blob& nucleus : field.scatter(64, 22, 36, 1.12)) addCell(field, nucleus);

    auto image = std::make_shared<HostImage>(info);
    field.expose(image->view(), {}, 14, 30);
    return image;
}

Pipeline samplePipeline() {
    return {parseStep("median radius=3"), parseStep("sobel id=edges")};
}

}  // namespace reticle

#include "compute/image/tiling.hpp"

#include <utility>

#include "compute/base/arithmetic.hpp"

namespace reticle {

void forEachPiece(const Region& region, Grain grain, const std::function<bool(const Region&)>& fits,
                  const std::function<void(const Region&)>& visit) {
    if (region.isEmpty()) return;
    if (!fits(region)) {
        const std::array<std::pair<Region::Axis, int>, 5> cuts{{{&Region::frames, 1},
                                                                {&Region::slices, 1},
                                                                {&Region::channels, 1},
                                                                {&Region::y, grain.rows},
                                                                {&Region::x, grain.columns}}};
        for (const auto& [axis, multiple] : cuts) {
            if (axis == &Region::channels && grain.keepsChannelsTogether) continue;
            const Interval whole = region.*axis;
            int middle = roundDown(whole.begin + whole.size() / 2, multiple);
            if (middle <= whole.begin) middle += multiple;
            if (middle >= whole.end) continue;
            forEachPiece(region.with(axis, {whole.begin, middle}), grain, fits, visit);
            forEachPiece(region.with(axis, {middle, whole.end}), grain, fits, visit);
            return;
        }
    }
    visit(region);
}

}  // namespace reticle

#include "compute/ops/median/selection_network.hpp"

#include <bit>
#include <map>
#include <span>
#include <utility>

#include "compute/base/text.hpp"

namespace reticle {
namespace {

/// A sample's offset as (y, z, x), so that sorted cells are grouped by row.
using Cell = std::array<int, 3>;
using Cells = std::vector<Cell>;

/// Step n of a network gives the wires 2n and 2n + 1.
using Wire = int;
using Wires = std::vector<Wire>;

/// Loads, exchanges and stores. What is asked for twice is made once, and what no store needs is left out.
class Network {
public:
    Wire load(const Cell& cell) { return once({Kind::load, cell}); }

    /// The lesser is on the wire returned, the greater on the next.
    Wire exchange(Wire a, Wire b) { return once({Kind::exchange, {std::min(a, b), std::max(a, b)}}); }

    void store(int row, Wire wire) { once({Kind::store, {wire, row}}); }

    std::string text() const {
        const std::vector<bool> isNeeded = neededWires();
        std::string text;
        int exchanges = 0;
        for (std::size_t low = 0; low < isNeeded.size(); low += 2) {
            const auto& [kind, operands] = steps_[low / 2];
            const auto [a, b, c] = operands;
            if (kind == Kind::store) {
                text += concat("STORE(w", a, ", ", b, ")\n");
            } else if (kind == Kind::load) {
                text += concat("LOAD(w", low, ", ", c, ", ", a, ", ", b, ")\n");
            } else if (isNeeded[low] && isNeeded[low + 1]) {
                text +=
                    concat("EXCHANGE(w", low, ", w", low + 1, ", w", a, ", w", b, ", ", exchanges++, ")\n");
            } else if (isNeeded[low]) {
                text += concat("LESSER(w", low, ", w", a, ", w", b, ")\n");
            } else if (isNeeded[low + 1]) {
                text += concat("GREATER(w", low + 1, ", w", a, ", w", b, ")\n");
            }
        }
        return text;
    }

private:
    enum class Kind { load, exchange, store };
    using Step = std::pair<Kind, std::array<int, 3>>;

    Wire once(const Step& step) {
        const auto [found, isNew] = wires_.emplace(step, 2 * steps_.size());
        if (isNew) steps_.push_back(step);
        return found->second;
    }

    std::vector<bool> neededWires() const {
        std::vector<bool> isNeeded(2 * steps_.size());
        for (std::size_t step = steps_.size(); step-- > 0;) {
            const auto& [kind, operands] = steps_[step];
            if (kind == Kind::store) isNeeded[operands[0]] = true;
            if (kind == Kind::exchange && (isNeeded[2 * step] || isNeeded[2 * step + 1]))
                isNeeded[operands[0]] = isNeeded[operands[1]] = true;
        }
        return isNeeded;
    }

    std::vector<Step> steps_;
    std::map<Step, Wire> wires_;
};

Wires everyOther(const Wires& wires, std::size_t first) {
    Wires picked;
    for (std::size_t i = first; i < wires.size(); i += 2) picked.push_back(wires[i]);
    return picked;
}

/// Batcher's odd-even merge of two ascending lists.
Wires merged(Network& network, const Wires& a, const Wires& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    if (a.size() == 1 && b.size() == 1) {
        const Wire low = network.exchange(a[0], b[0]);
        return {low, low + 1};
    }
    const Wires even = merged(network, everyOther(a, 0), everyOther(b, 0));
    const Wires odd = merged(network, everyOther(a, 1), everyOther(b, 1));
    Wires all{even[0]};
    for (std::size_t i = 0; i < odd.size() || i + 1 < even.size(); ++i) {
        if (i < odd.size() && i + 1 < even.size()) {
            const Wire low = network.exchange(odd[i], even[i + 1]);
            all.insert(all.end(), {low, low + 1});
        } else {
            all.push_back(i < odd.size() ? odd[i] : even[i + 1]);
        }
    }
    return all;
}

/// Cuts between rows where it can, and after a power of two of them, so that neighbouring windows ask for
/// the same sorted rows and pairs of rows.
std::size_t cutOf(std::span<const Cell> cells) {
    std::vector<std::size_t> rowStarts;
    for (std::size_t i = 1; i < cells.size(); ++i) {
        if (cells[i][0] != cells[i - 1][0]) rowStarts.push_back(i);
    }
    return rowStarts.empty() ? cells.size() / 2 : rowStarts[std::bit_floor(rowStarts.size()) - 1];
}

Wires sorted(Network& network, std::span<const Cell> cells) {
    if (cells.empty()) return {};
    if (cells.size() == 1) return {network.load(cells[0])};
    const std::size_t cut = cutOf(cells);
    const Wires first = sorted(network, cells.first(cut));
    return merged(network, first, sorted(network, cells.subspan(cut)));
}

/// What a group of windows knows from the cells that they all share.
struct Shortlist {
    Cells seen;
    /// Ascending: those of the cells seen that can still be the answer.
    Wires candidates;
    /// The answer's rank among the candidates and the cells not yet seen.
    int rank = 0;
};

/// Adds the cells that the windows of `rows` share to the shortlist, then does the same for each half.
void selectFor(Network& network, const Footprint& footprint, Interval rows, const Shortlist& before) {
    Shortlist now;
    for (const Run& run : footprint.runs()) {
        const int half = std::min(run.x.end - 1, footprint.halfWidth(run.y - rows.size() + 1, run.z));
        for (int x = -half; x <= half; ++x) now.seen.push_back({rows.begin + run.y, run.z, x});
    }
    std::ranges::sort(now.seen);
    Cells added;
    std::ranges::set_difference(now.seen, before.seen, std::back_inserter(added));

    const Wires all = merged(network, before.candidates, sorted(network, added));
    const int unseen = static_cast<int>(footprint.count() - std::ssize(now.seen));
    const int tooSmall = std::max(before.rank - unseen, 0);
    now.candidates.assign(all.begin() + tooSmall,
                          all.begin() + std::min<std::ptrdiff_t>(before.rank + 1, std::ssize(all)));
    now.rank = before.rank - tooSmall;

    if (rows.size() == 1) return network.store(rows.begin, now.candidates.front());
    const int middle = rows.begin + rows.size() / 2;
    selectFor(network, footprint, {rows.begin, middle}, now);
    selectFor(network, footprint, {middle, rows.end}, now);
}

}  // namespace

std::string selectionNetwork(const Footprint& footprint, int rank, int rows) {
    Network network;
    selectFor(network, footprint, {0, rows}, {.rank = rank});
    return network.text();
}

}  // namespace reticle

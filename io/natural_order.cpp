#include "io/natural_order.hpp"

#include <algorithm>
#include <vector>

namespace reticle {
namespace {

/// The name in one case, with every number padded to one length.
QString sortKey(const QString& name) {
    constexpr int numberLength = 32;
    QString key;
    QString digits;
    const auto endNumber = [&] {
        if (!digits.isEmpty()) key += std::exchange(digits, {}).rightJustified(numberLength, '0');
    };
    for (const QChar character : name) {
        if (character.isDigit()) {
            digits += character;
        } else {
            endNumber();
            key += character.toCaseFolded();
        }
    }
    endNumber();
    return key;
}

}  // namespace

void sortNaturally(QStringList& names) {
    std::vector<std::pair<QString, QString>> keyed;
    keyed.reserve(names.size());
    for (const QString& name : std::as_const(names)) keyed.emplace_back(sortKey(name), name);
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, names.begin(), &std::pair<QString, QString>::second);
}

}  // namespace reticle

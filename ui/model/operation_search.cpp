#include "ui/model/operation_search.hpp"

#include <QStringList>

#include "compute/base/text.hpp"
#include "compute/ops/registry.hpp"

namespace reticle {
namespace {

/// In lower case, with one space before each word.
QString searchable(QString text) {
    for (QChar& character : text) character = character.isLetterOrNumber() ? character.toLower() : QChar(' ');
    return ' ' + text.simplified();
}

/// Lower is better.
std::optional<int> rankOf(const Operation& operation, const QString& query) {
    const QString title = searchable(QString::fromStdString(operation.title));
    if (title == query || searchable(QString::fromStdString(operation.name)) == query) return 0;
    if (title.startsWith(query)) return 1;
    const auto isQuery = [&](const std::string& keyword) {
        return searchable(QString::fromStdString(keyword)) == query;
    };
    if (std::ranges::any_of(operation.keywords, isQuery)) return 2;

    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    QString text = title;
    int rank = 3;
    for (const std::string& more :
         {operation.name, join(operation.keywords, " "), operation.category, operation.help}) {
        text += searchable(QString::fromStdString(more));
        if (std::ranges::all_of(words, [&](const QString& word) { return text.contains(' ' + word); }))
            return rank;
        ++rank;
    }
    return std::nullopt;
}

}  // namespace

std::vector<const Operation*> searchOperations(const QString& query) {
    const std::vector<Operation>& all = allOperations();
    std::multimap<std::ptrdiff_t, const Operation*> ranked;
    for (const Operation& operation : all) {
        if (query.trimmed().isEmpty()) {
            ranked.emplace(std::ranges::find(all, operation.category, &Operation::category) - all.begin(),
                           &operation);
        } else if (const std::optional<int> rank = rankOf(operation, searchable(query))) {
            ranked.emplace(*rank, &operation);
        }
    }
    std::vector<const Operation*> found;
    found.reserve(ranked.size());
    for (const auto& [rank, operation] : ranked) found.push_back(operation);
    return found;
}

}  // namespace reticle

#include "batch/batch_tables.hpp"

#include <cmath>

#include "io/output_file.hpp"
#include "io/table_file.hpp"

namespace reticle {
namespace {

/// No cell of a step's table holds this or a line break, so rows can be split without parsing quotes.
constexpr char cellEnd = '\x1f';

/// A new name goes after the one that it follows in `more`.
void mergeNames(QStringList& names, const QStringList& more) {
    qsizetype next = 0;
    for (const QString& name : more) {
        if (!names.contains(name)) names.insert(next, name);
        next = names.indexOf(name) + 1;
    }
}

std::string cellFor(const QString& text) {
    std::string line = formatTableHeader({{{text.toStdString()}}});
    line.pop_back();
    return line;
}

void appendRows(std::string& text, const std::string& fileCell, const JournalEntry& entry,
                const QStringList& columns, char separator) {
    std::vector<qsizetype> places;
    for (const QString& column : entry.columns) places.push_back(columns.indexOf(column));
    std::vector<std::string_view> cells(columns.size());
    const QByteArray rows = Journal::rowsOf(entry);
    for (const char* cursor = rows.begin(); cursor < rows.end();) {
        for (const qsizetype place : places) {
            const char* end =
                std::find_if(cursor, rows.end(), [](char byte) { return byte == cellEnd || byte == '\n'; });
            cells[place] = {cursor, end};
            cursor = std::min(end + 1, rows.end());
        }
        text += fileCell;
        for (const std::string_view cell : cells) (text += separator) += cell;
        text += '\n';
    }
}

}  // namespace

std::string journalRows(const Table& table) {
    std::string rows;
    appendTableRows(rows, table, 0, table.rowCount(), cellEnd);
    return rows;
}

void saveCombinedTable(const QString& path, const QStringList& names,
                       const std::vector<JournalEntry>& entries, bool overwrite) {
    QStringList columns;
    for (const JournalEntry& entry : entries) {
        if (entry.columns != columns) mergeNames(columns, entry.columns);
    }
    const char separator = separatorFor(path);
    OutputFile file(path, overwrite);
    std::string text = "file";
    for (const QString& column : columns) text += separator + cellFor(column);
    file.write(text + '\n');
    for (qsizetype i = 0; i < names.size(); ++i) {
        text.clear();
        appendRows(text, cellFor(names[i]), entries[i], columns, separator);
        file.write(text);
    }
    file.commit();
}

Table summaryTable(const QStringList& names, const std::vector<JournalEntry>& entries) {
    Table table;
    const auto add = [&](const QString& name, const auto& valueOf) {
        std::vector<decltype(valueOf(FileOutcome()))> values;
        values.reserve(entries.size());
        for (const JournalEntry& entry : entries) values.push_back(valueOf(entry.outcome));
        table.columns.push_back({name.toStdString(), std::move(values)});
    };
    auto nextName = names.begin();
    add("file", [&](const FileOutcome&) { return nextName++->toStdString(); });
    add("status", [](const FileOutcome& file) { return std::string(file.hasFailed() ? "failed" : "ok"); });
    add("objects",
        [](const FileOutcome& file) { return file.objects < 0 ? "" : std::to_string(file.objects); });
    add("pixel_size", [](const FileOutcome& file) { return file.hasFailed() ? NAN : file.pixelSize; });
    add("unit", [](const FileOutcome& file) { return file.unit.toStdString(); });

    QStringList autoNames;
    for (const JournalEntry& entry : entries) {
        QStringList own;
        for (const auto& [name, value] : entry.outcome.autoValues) own << name;
        mergeNames(autoNames, own);
    }
    for (const QString& name : autoNames) {
        add(name, [&](const FileOutcome& file) {
            const auto found = std::ranges::find(file.autoValues, name, &std::pair<QString, double>::first);
            return found != file.autoValues.end() ? found->second : NAN;
        });
    }
    add("error", [](const FileOutcome& file) { return file.error.simplified().toStdString(); });
    return table;
}

}  // namespace reticle

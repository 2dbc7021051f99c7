#include "io/table_file.hpp"

#include <cmath>

#include "compute/base/text.hpp"
#include "io/output_file.hpp"

namespace reticle {
namespace {

void appendCell(std::string& text, std::int64_t number) {
    text += std::to_string(number);
}

void appendCell(std::string& text, double number) {
    if (!std::isnan(number)) text += formatNumber(number);
}

void appendCell(std::string& text, const std::string& cell) {
    const std::size_t start = cell.find_first_not_of(" \t\r\n");
    const bool isFormula = start != std::string::npos && cell.find_first_of("=+-@", start) == start;
    // The semicolon is the separator of spreadsheets in many countries.
    const bool needsQuotes = cell.find_first_of(",;\t\"\r\n") != std::string::npos;
    if (needsQuotes) text += '"';
    if (isFormula) text += '\'';
    for (const char character : cell) text.append(character == '"' ? 2 : 1, character);
    if (needsQuotes) text += '"';
}

}  // namespace

std::string formatTableHeader(const Table& table, char separator) {
    std::string text;
    for (const Column& column : table.columns) {
        if (&column != table.columns.data()) text += separator;
        appendCell(text, column.name);
    }
    return text + '\n';
}

void appendTableRows(std::string& text, const Table& table, std::size_t begin, std::size_t end,
                     char separator) {
    for (std::size_t row = begin; row < end; ++row) {
        for (const Column& column : table.columns) {
            std::visit([&](const auto& values) { appendCell(text, values[row]); }, column.values);
            text += separator;
        }
        text.back() = '\n';
    }
}

std::string formatTable(const Table& table, char separator) {
    std::string text = formatTableHeader(table, separator);
    appendTableRows(text, table, 0, table.rowCount(), separator);
    return text;
}

char separatorFor(const QString& path) {
    return path.endsWith(".tsv", Qt::CaseInsensitive) ? '\t' : ',';
}

void saveTable(const QString& path, const Table& table, bool overwrite) {
    constexpr std::size_t rowsPerWrite = 4096;
    const char separator = separatorFor(path);
    OutputFile file(path, overwrite);
    file.write(formatTableHeader(table, separator));
    std::string text;
    for (std::size_t row = 0; row < table.rowCount(); row += rowsPerWrite) {
        text.clear();
        appendTableRows(text, table, row, std::min(row + rowsPerWrite, table.rowCount()), separator);
        file.write(text);
    }
    file.commit();
}

}  // namespace reticle

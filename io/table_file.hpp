#pragma once

#include "compute/pipeline/table.hpp"
#include "io/file_error.hpp"

namespace reticle {

/// The column names as one line of CSV.
std::string formatTableHeader(const Table& table, char separator = ',');

/// Appends a line for each of the rows from `begin` up to `end`. Numbers read back exactly, NaN is an empty
/// cell, and text that a spreadsheet would take for a formula gets a leading apostrophe.
void appendTableRows(std::string& text, const Table& table, std::size_t begin, std::size_t end,
                     char separator = ',');

/// The header and all rows. Spreadsheets split pasted text at '\t'.
std::string formatTable(const Table& table, char separator = ',');

/// A tab for a name that ends in .tsv, otherwise a comma.
char separatorFor(const QString& path);

/// UTF-8, with separatorFor() between the cells. Throws a FileError.
void saveTable(const QString& path, const Table& table, bool overwrite = false);

}  // namespace reticle

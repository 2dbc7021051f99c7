#pragma once

#include "batch/journal.hpp"
#include "compute/pipeline/table.hpp"

namespace reticle {

/// The rows in the form that the journal keeps.
std::string journalRows(const Table& table);

/// The rows of all inputs, after a `file` column. Where inputs differ in their columns, as they do with their
/// channels, it has all of them.
void saveCombinedTable(const QString& path, const QStringList& names,
                       const std::vector<JournalEntry>& entries, bool overwrite);

/// A row for each input.
Table summaryTable(const QStringList& names, const std::vector<JournalEntry>& entries);

}  // namespace reticle

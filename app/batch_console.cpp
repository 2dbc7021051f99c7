#include "app/batch_console.hpp"

#include <unistd.h>

#include <csignal>
#include <iostream>

namespace reticle {
namespace {

BatchControl control;
std::atomic<int> stopSignal = 0;

/// A second signal ends the program at once.
void stop(int signal) {
    std::signal(signal, SIG_DFL);
    stopSignal = signal;
    control.cancel();  // NOLINT(bugprone-signal-handler): it only stores to an atomic and wakes its waiters.
}

QString counted(qint64 count, const char* noun) {
    return QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

}  // namespace

BatchConsole::BatchConsole(Batch& batch)
    : batch_(batch),
      progress_{batch.items().size()},
      isTerminal_(isatty(STDERR_FILENO) != 0 && qgetenv("TERM") != "dumb") {
    for (const QString& folder : batch.listing().resultFolders)
        printLine(QString("Leaving out %1, which holds the results of a batch").arg(folder));
}

bool BatchConsole::process() {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, stop);
    if (isTerminal_) drawBar();
    try {
        batch_.process(control, *this);
    } catch (const Cancelled&) {
        printLine(QString("Stopped after %1 of %2. Add --resume to finish")
                      .arg(progress_.ended)
                      .arg(counted(progress_.total, "file")));
        return false;
    } catch (...) {
        if (isTerminal_) std::cerr << '\n';
        throw;
    }
    reportTotals();
    return true;
}

void BatchConsole::collect() {
    batch_.collect(*this);
    reportTotals();
}

int BatchConsole::exitStatus() const {
    // As a shell reports a program that the signal ended.
    constexpr int signalled = 128;
    if (stopSignal != 0) return signalled + stopSignal;
    return progress_.failed > 0 ? 1 : 0;
}

void BatchConsole::fileEnded(std::size_t index, const FileOutcome& outcome, bool isKept) {
    progress_.count(outcome, isKept);
    const QString& name = batch_.items()[index].name;
    const QString position = QString("[%1/%2] ").arg(progress_.ended).arg(progress_.total);
    if (outcome.hasFailed()) {
        failures_ << name;
        printLine(position + "failed: " + outcome.error);
    } else if (!isTerminal_ && !isKept) {
        const QString objects = outcome.objects < 0 ? "" : counted(outcome.objects, "object") + ", ";
        printLine(position + name + ": " + objects + QString::number(outcome.seconds, 'f', 2) + " s");
    }
    if (isTerminal_ && (outcome.hasFailed() || stopwatch_.seconds() >= nextBarSeconds_)) drawBar();
}

void BatchConsole::drawBar() {
    constexpr std::size_t width = 30;
    nextBarSeconds_ = stopwatch_.seconds() + 0.1;
    const std::size_t filled = width * progress_.ended / std::max<std::size_t>(progress_.total, 1);
    QString line = QString("\r\x1b[K[%1] %2/%3")
                       .arg(QString(filled, '#').leftJustified(width))
                       .arg(progress_.ended)
                       .arg(progress_.total);
    if (progress_.failed > 0) line += QString(", %1 failed").arg(progress_.failed);
    if (const QString left = progress_.timeLeft(stopwatch_.seconds()); !left.isEmpty())
        line += ", " + left + " left";
    std::cerr << line.toStdString();
}

void BatchConsole::reportTotals() const {
    QString line = QString("%1 of %2 done in %3")
                       .arg(progress_.ended - progress_.failed)
                       .arg(counted(progress_.total, "file"), roughDuration(stopwatch_.seconds()));
    if (progress_.kept > 0) line += QString(", %1 kept from before").arg(progress_.kept);
    if (const int skipped = batch_.listing().skipped; skipped > 0)
        line += QString(", %1 skipped (hidden, or not images)").arg(skipped);
    printLine(line);
    if (failures_.isEmpty()) return;
    printLine(QString("%1 failed:").arg(failures_.size()));
    for (const QString& name : failures_) printLine("  " + name);
}

void BatchConsole::printLine(const QString& line) const {
    // A file's name must not steer the terminal, or pass for another line of the log.
    QString text = line;
    for (QChar& character : text) {
        if (character.category() == QChar::Other_Control) character = ' ';
    }
    std::cerr << (isTerminal_ ? "\r\x1b[K" : "") + text.toStdString() + '\n';
}

}  // namespace reticle

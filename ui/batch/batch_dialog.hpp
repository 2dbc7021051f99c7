#pragma once

#include <QDialog>

#include "batch/batch_spec.hpp"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace reticle {

class BatchQueue;
class Workspace;

/// Offers to open some files and folders, or to run steps on all their images. It closes once either starts.
class BatchDialog : public QDialog {
    Q_OBJECT

public:
    /// A pipeline file among `paths` is the first choice of steps.
    BatchDialog(Workspace& workspace, BatchQueue& queue, const QStringList& paths, QWidget* parent);

private:
    void addStepsRows(QFormLayout& form, const QStringList& stepsFiles);
    void addOutputRows(QFormLayout& form);
    void offerSteps(const QString& title, const Pipeline& pipeline);
    void browse();
    void runBatch();
    void complain(const QString& reason);

    Workspace& workspace_;
    BatchQueue& queue_;
    QStringList inputs_;
    /// One for each entry of steps_.
    std::vector<Pipeline> pipelines_;
    QComboBox* steps_;
    QLineEdit* folder_;
    QCheckBox* savesImages_;
    QCheckBox* savesOverlays_;
    QCheckBox* resumes_;
    QLabel* complaint_;
};

bool isStepsFile(const QString& path);

}  // namespace reticle

#pragma once

#include <QDialog>
#include <QLineF>
#include <optional>

#include "compute/image/image_info.hpp"

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace reticle {

class Document;

/// Asks for the size of a pixel, or for the length of a drawn line, and calibrates the document with it.
class ScaleDialog : public QDialog {
    Q_OBJECT

public:
    ScaleDialog(QWidget* parent, Document& document, const ImageInfo& shown, std::optional<QLineF> line);

    void accept() override;

private:
    QLineEdit* addNumber(QFormLayout& form, const QString& title, const QString& text);
    /// Throws a UsageError.
    Calibration typedCalibration() const;

    Document& document_;
    Calibration before_;
    std::optional<QLineF> line_;
    /// The line's length, or the pixel's width, height and perhaps depth.
    std::vector<QLineEdit*> numbers_;
    QComboBox* unit_;
    QLabel* complaint_;
};

}  // namespace reticle

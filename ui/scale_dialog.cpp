#include "ui/scale_dialog.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>

#include "compute/base/text.hpp"
#include "ui/controls.hpp"
#include "ui/model/document.hpp"
#include "ui/model/gestures.hpp"
#include "ui/model/wording.hpp"

namespace reticle {

ScaleDialog::ScaleDialog(QWidget* parent, Document& document, const ImageInfo& shown,
                         std::optional<QLineF> line)
    : QDialog(parent),
      document_(document),
      before_(shown.calibration),
      line_(line),
      unit_(named(new QComboBox, tr("Unit"))),
      complaint_(named(makeParagraph({}, "error"), tr("Problem"))) {
    setWindowTitle(tr("Set Scale"));
    setAttribute(Qt::WA_DeleteOnClose);
    setMinimumWidth(340);
    auto* form = new QFormLayout(this);
    const auto known = [&](double value) {
        return before_.isCalibrated() ? QString::fromStdString(formatNumber(value)) : QString();
    };
    if (line_) {
        form->addRow(makeParagraph(
            tr("The line is %1 pixels long. How long is it really?").arg(shortNumber(line_->length(), 4))));
        addNumber(*form, tr("Length"), {});
    } else {
        const auto [x, y, z] = before_.pixelSize;
        addNumber(*form, tr("Pixel width"), known(x));
        addNumber(*form, tr("Pixel height"), y != x ? known(y) : QString())
            ->setPlaceholderText(tr("as the width"));
        if (shown.shape.slices > 1)
            addNumber(*form, tr("Slice spacing"), known(z))->setPlaceholderText(tr("as the width"));
    }
    unit_->addItems({"nm", "µm", "mm", "cm", "m", "inch"});
    unit_->setEditable(true);
    unit_->setInsertPolicy(QComboBox::NoInsert);
    unit_->setCompleter(nullptr);
    unit_->setCurrentText(unitSymbol(before_.isCalibrated() ? before_.unit : "um"));
    form->addRow(tr("Unit"), unit_);
    form->addRow(complaint_);
    complaint_->hide();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    numbers_.front()->selectAll();
}

void ScaleDialog::accept() {
    try {
        calibrate(document_, typedCalibration());
        QDialog::accept();
    } catch (const UsageError& error) {
        complaint_->setText(error.what());
        complaint_->show();
    }
}

QLineEdit* ScaleDialog::addNumber(QFormLayout& form, const QString& title, const QString& text) {
    form.addRow(title, numbers_.emplace_back(named(new QLineEdit(text), title)));
    return numbers_.back();
}

Calibration ScaleDialog::typedCalibration() const {
    std::vector<double> sizes;
    for (const QLineEdit* field : numbers_) {
        const bool isBlank = field->text().trimmed().isEmpty();
        sizes.push_back(!isBlank ? typedNumber(field->text()) : sizes.empty() ? 0 : sizes.front());
        if (sizes.back() <= 0)
            throw UsageError(tr("%1 must be greater than 0").arg(field->accessibleName()).toStdString());
    }
    const std::string unit = canonicalUnit(unit_->currentText().trimmed().toStdString());
    if (unit.empty()) throw UsageError(tr("Choose a unit of length").toStdString());
    if (line_) return calibrationFrom(*line_, sizes.front(), unit, before_);
    return {{sizes[0], sizes[1], sizes.size() > 2 ? sizes[2] : sizes[0]}, unit, before_.frameInterval};
}

}  // namespace reticle

#include "compute/ops/registry.hpp"
#include "tests/support/qt_support.hpp"
#include "tests/support/reference.hpp"

using namespace reticle;
using namespace reticle::test;

namespace {

/// An off-centre part that is clear of the image's edges where there is room.
Region innerPart(const Region& whole) {
    Region part;
    for (const Region::Axis axis : Region::axes()) {
        const int size = (whole.*axis).size();
        part.*axis = {size / 3, std::max(size / 3 + 1, size * 3 / 5)};
    }
    return part;
}

std::string differenceOf(Device& device, const Case& test) {
    std::vector<std::string> steps = test.before;
    steps.push_back(test.step);
    const NodePtr node = Plan(makeImage(test.image, test.content), parsePipeline(steps)).result();

    Evaluator evaluator(device);
    const Arguments arguments(node->step, node->inputs.front()->info.calibration);
    const Expectation expected =
        referenceFor(arguments.operation())->expect(arguments, inputsOf(evaluator, node));
    const ImagePtr whole = HostImage::copyOf(*evaluator.hostSource(node));
    if (std::string found = difference(*whole, expected); !found.empty()) return found;

    const Expectation sameAsWhole = expectEqualTo(whole, expected.tolerance);
    const HostImage inParts(node->info);
    const Region part = innerPart(node->info.region());
    Evaluator(device).hostSource(node)->read(inParts.view().view(part));
    if (std::string found = differenceAt(positionsIn(part), inParts, sameAsWhole); !found.empty())
        return "a region " + found;

    Evaluator cramped(device, 256 << 10);
    cramped.hostSource(node)->read(inParts.view());
    if (std::string found = difference(inParts, sameAsWhole); !found.empty()) return "in tiles, " + found;

    if (!operationNamed(node->step.operation).makesTable) return {};
    const Table table = expected.table();
    return difference(*evaluator.table(node), table, expected.tolerance) +
           difference(*cramped.table(node), table, expected.tolerance);
}

}  // namespace

class TestOperations : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addDeviceRows(); }

    void agreesWithReference_data() {
        QTest::addColumn<QString>("operation");
        for (const Operation& operation : allOperations()) {
            QTest::newRow(operation.name.c_str()) << QString::fromStdString(operation.name);
        }
    }

    /// RETICLE_TEST_CASES keeps only the cases whose description contains it.
    void agreesWithReference() {
        QFETCH(QString, operation);
        const Reference* reference = referenceFor(operation.toStdString());
        QVERIFY2(reference != nullptr, "the operation has no reference under tests/reference/");
        const Cases cases = reference->cases();
        QVERIFY(!cases.empty());

        const std::string wanted = qEnvironmentVariable("RETICLE_TEST_CASES").toStdString();
        std::vector<std::string> failures;
        for (const Case& test : cases) {
            if (test.describe().find(wanted) == std::string::npos) continue;
            std::string found;
            const QString error =
                messageOf<std::exception>([&] { found = differenceOf(currentDevice(), test); });
            if (!error.isEmpty()) QFAIL(qPrintable(QString::fromStdString(test.describe()) + ": " + error));
            if (!found.empty()) failures.push_back(test.describe() + ": " + found);
        }
        QVERIFY2(failures.empty(),
                 concat(failures.size(), " of ", cases.size(), " differ\n", join(failures, "\n")).c_str());
    }
};

QTEST_GUILESS_MAIN(TestOperations)
#include "test_operations.moc"

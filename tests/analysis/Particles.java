import ij.IJ;
import ij.ImagePlus;
import ij.measure.Measurements;
import ij.measure.ResultsTable;
import ij.plugin.filter.ParticleAnalyzer;
import ij.process.ImageProcessor;

/** Prints what ImageJ's Analyze Particles gives for a mask. Arguments: FILE PIXEL_WIDTH PIXEL_HEIGHT. */
public class Particles {
    public static void main(String[] arguments) {
        ImagePlus mask = IJ.openImage(arguments[0]);
        mask.getCalibration().pixelWidth = Double.parseDouble(arguments[1]);
        mask.getCalibration().pixelHeight = Double.parseDouble(arguments[2]);
        mask.getProcessor().setThreshold(255, 255, ImageProcessor.NO_LUT_UPDATE);

        ResultsTable table = new ResultsTable();
        int wanted = Measurements.AREA | Measurements.PERIMETER | Measurements.SHAPE_DESCRIPTORS | Measurements.FERET;
        new ParticleAnalyzer(0, wanted, table, 0, Double.POSITIVE_INFINITY).analyze(mask);
        for (int row = 0; row < table.size(); ++row) {
            for (String column : new String[] {"Area", "Perim.", "Circ.", "Feret"}) {
                System.out.print(table.getValue(column, row) + " ");
            }
            System.out.println();
        }
    }
}

// The batch benchmark's steps as an ImageJ macro. Its argument is a folder that holds "images", and gets the table.

folder = getArgument();
setBatchMode(true);
run("Set Measurements...", "area centroid bounding display");
names = getFileList(folder + "/images");
for (i = 0; i < names.length; i++) {
    open(folder + "/images/" + names[i]);
    run("Gaussian Blur...", "sigma=2");
    setAutoThreshold("Otsu dark");
    run("Analyze Particles...", "display");
    close();
}
saveAs("Results", folder + "/imagej.csv");

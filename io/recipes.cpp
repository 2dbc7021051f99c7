#include "io/recipes.hpp"

#include "io/pipeline_file.hpp"
#include "io/recipe_samples.hpp"
#include "io/samples.hpp"

/// Qt's macro works only outside namespaces.
static void loadRecipeFiles() {
    Q_INIT_RESOURCE(recipes);
}

namespace reticle {

const std::vector<Recipe>& allRecipes() {
    static const std::vector<Recipe> all = [] {
        std::vector<Recipe> recipes{{"count-nuclei", "Count nuclei",
                                     "Brings out bright blobs at their own size, thresholds them, splits "
                                     "those that touch, drops specks and measures the rest.",
                                     nucleiSample},
                                    {"size-particles", "Size particles",
                                     "Evens out the background, thresholds, splits touching particles, drops "
                                     "those under 50 pixels or cut by the edge, and measures the rest.",
                                     particlesSample},
                                    {"denoise-ct", "Denoise CT",
                                     "Removes outliers with a 3D median, then smooths each material but not "
                                     "its edges with a bilateral filter.",
                                     [] { return porousSample().image; }},
                                    {"find-edges", "Find edges",
                                     "Removes noise with a median and a Gaussian, then shows the strength of "
                                     "edges with Sobel's filter.",
                                     sampleImage},
                                    {"segment-colors", "Segment colours",
                                     "Flattens the picture into regions of one colour by mean shift, first "
                                     "over a small window and then over a wide one.",
                                     colorsSample}};
        loadRecipeFiles();
        for (Recipe& recipe : recipes) {
            recipe.pipeline =
                loadPipeline(QString(":/recipes/%1.json").arg(QString::fromStdString(recipe.name)));
        }
        return recipes;
    }();
    return all;
}

const Recipe* findRecipe(std::string_view name) {
    const auto found = std::ranges::find(allRecipes(), name, &Recipe::name);
    return found == allRecipes().end() ? nullptr : &*found;
}

}  // namespace reticle

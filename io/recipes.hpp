#pragma once

#include <memory>

#include "compute/image/image_source.hpp"
#include "compute/pipeline/step.hpp"

namespace reticle {

/// A bundled pipeline for a common task.
struct Recipe {
    /// As `-p` takes it.
    std::string name;
    std::string title;
    /// Its steps, in one line.
    std::string description;
    /// Generates an image that suits it, the same every time.
    std::shared_ptr<ImageSource> (*sample)();
    Pipeline pipeline;
};

const std::vector<Recipe>& allRecipes();

/// Null if there is none of that name.
const Recipe* findRecipe(std::string_view name);

}  // namespace reticle

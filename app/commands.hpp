#pragma once

#include <optional>
#include <string>
#include <vector>

// The subcommands. Each prints its result, and throws an Error on failure.

namespace reticle {

struct RunOptions {
    std::vector<std::string> inputs;
    std::string pipeline;
    std::vector<std::string> steps;
    std::vector<std::string> settings;
    std::string output;
    std::string table;
    std::string device = "auto";
    std::optional<int> channel;
    std::optional<std::string> pixelSize;
    bool stack = false;
    bool overwrite = false;
    bool compress = false;
};

struct InfoOptions {
    std::string file;
    bool stack = false;
    bool json = false;
};

struct OpsOptions {
    std::string name;
    bool json = false;
    bool markdown = false;
};

struct ViewOptions {
    std::vector<std::string> files;
    std::string pipeline;
    std::string device;
};

void runCommand(const RunOptions& options);
void infoCommand(const InfoOptions& options);
void opsCommand(const OpsOptions& options);
void devicesCommand(bool json);

/// What `reticle` does without a subcommand. Returns the exit status.
int viewCommand(int argc, char** argv, const ViewOptions& options);

}  // namespace reticle

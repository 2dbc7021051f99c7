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
    std::string summary;
    std::string overlays;
    std::string format;
    std::string device = "auto";
    std::string memoryLimit;
    std::string shard;
    std::optional<int> channel;
    std::optional<std::string> pixelSize;
    bool stack = false;
    bool overwrite = false;
    bool resume = false;
    bool compress = false;
};

/// What is empty is left to the cluster.
struct SlurmOptions {
    int jobs = 8;
    std::string partition;
    std::string account;
    std::string time;
    /// These two apply to the array, but not to the job that merges.
    std::string gpus;
    std::vector<std::string> extra;
    bool waits = false;
};

struct SubmitOptions {
    RunOptions run;
    SlurmOptions slurm;
};

struct TaskOptions {
    std::string file;
    bool merge = false;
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

// These three return the exit status.
int runCommand(const RunOptions& options);
int submitCommand(const SubmitOptions& options);
/// One job of a submitted batch.
int taskCommand(const TaskOptions& options);

void infoCommand(const InfoOptions& options);
void opsCommand(const OpsOptions& options);
void devicesCommand(bool json);

/// What `reticle` does without a subcommand. Returns the exit status.
int viewCommand(int argc, char** argv, const ViewOptions& options);

}  // namespace reticle

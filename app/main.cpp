#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <iostream>

#include "app/commands.hpp"
#include "compute/base/error.hpp"

namespace reticle {
namespace {

constexpr int statusFailed = 1;
constexpr int statusBadUsage = 2;

constexpr auto pipelineHelp =
    "A pipeline file, a saved TIFF result whose steps to repeat, or a recipe: count-nuclei, size-particles, "
    "denoise-ct, find-edges or segment-colors";
constexpr auto deviceHelp = "cuda:N, opencl:N or auto; see `reticle devices`";
constexpr auto stackHelp = "Read a folder of numbered images as one stack";
constexpr auto jsonHelp = "Print JSON";

/// An empty value is most often a shell variable that was never set.
CLI::Option* addText(CLI::App& command, const std::string& name, std::string& value, const char* kind,
                     const char* help) {
    return command.add_option(name, value, help)->type_name(kind)->check([](const std::string& text) {
        return std::string(text.empty() ? "the value is empty" : "");
    });
}

void addBatchOptions(CLI::App& run, RunOptions& options) {
    run.add_option("INPUT", options.inputs, "Image files, and folders to search")->type_name("")->required();
    addText(run, "-p,--pipeline", options.pipeline, "FILE", pipelineHelp);
    run.add_option("-s,--step", options.steps,
                   "A step to add, such as \"median radius=2\"; see `reticle ops`")
        ->type_name("STEP")
        ->allow_extra_args(false);
    run.add_option("--set", options.settings, "Change a step, named by its id or operation")
        ->type_name("ID.PARAM=VALUE")
        ->allow_extra_args(false);
    addText(run, "-o,--output", options.output, "OUT",
            "The image to write (.tif, .png, .jpg, .bmp or .webp) or, for several inputs, a folder");
    addText(run, "--format", options.format, "SUFFIX",
            "The format of the images in a folder; tif by default");
    addText(run, "--table", options.table, "FILE", "The CSV file for the last step's table");
    addText(run, "--summary", options.summary, "FILE", "The CSV file for a row about each input");
    addText(run, "--overlays", options.overlays, "FOLDER",
            "Where to put a picture of each result, for checking");
    addText(run, "--device", options.device, "ID", "cuda:N, opencl:N, auto, or all for every GPU");
    addText(run, "--memory-limit", options.memoryLimit, "SIZE", "The memory to use on a device, as in 512M");
    run.add_option("--channel", options.channel, "The channel to work on, from 1")->type_name("N");
    run.add_option("--pixel-size", options.pixelSize, "Calibrate the input, as in 0.2um")->type_name("SIZE");
    run.add_flag("--stack", options.stack, stackHelp);
    run.add_flag("--compress", options.compress, "Write a TIFF with lossless deflate compression");
    run.add_flag("--overwrite", options.overwrite, "Replace outputs that exist");
    run.add_flag("--resume", options.resume,
                 "Finish a batch: keep the results that still hold, and redo the rest");
}

void addRun(CLI::App& program, RunOptions& options, int& status) {
    CLI::App& run = *program.add_subcommand("run", "Run steps on images, or convert them, without a window");
    addBatchOptions(run, options);
    addText(run, "--shard", options.shard, "I/N", "Take one of N shares of the inputs, counted from 0");
    run.footer("Example: reticle run cells.tif -s \"median radius=2\" -s \"rotate angle=30\" -o out.tif");
    run.callback([&] { status = runCommand(options); });
}

void addSubmit(CLI::App& program, SubmitOptions& options, int& status) {
    CLI::App& submit =
        *program.add_subcommand("submit", "Run a batch as a Slurm job array, and merge its tables");
    addBatchOptions(submit, options.run);
    SlurmOptions& slurm = options.slurm;
    submit.add_option("--jobs", slurm.jobs, "The size of the array; 8 by default")
        ->type_name("N")
        ->check(CLI::Range(1, 100'000).description(""));
    addText(submit, "--partition", slurm.partition, "NAME", "The partition for all jobs");
    addText(submit, "--account", slurm.account, "NAME", "The account for all jobs");
    addText(submit, "--time", slurm.time, "TIME", "The time limit of each job, as in 1:30:00");
    addText(submit, "--gpus", slurm.gpus, "[TYPE:]N", "The GPUs for each job of the array");
    submit.add_option("--sbatch", slurm.extra, "Another option for the array, as in --sbatch=--mem=8G")
        ->type_name("OPTION")
        ->allow_extra_args(false);
    submit.add_flag("--wait", slurm.waits, "Return when the tables are merged, with the batch's exit status");
    submit.footer(
        "Example: reticle submit plates/ -p count-nuclei --table nuclei.csv --partition gpu --gpus 1");
    submit.callback([&] { status = submitCommand(options); });
}

void addTask(CLI::App& program, TaskOptions& options, int& status) {
    // A group without a name keeps it out of the help.
    CLI::App& task = *program.add_subcommand("slurm-task", "One job of a submitted batch")->group("");
    addText(task, "FILE", options.file, "", "The batch")->required();
    task.add_flag("--merge", options.merge, "Merge the tables");
    task.callback([&] { status = taskCommand(options); });
}

void addInfo(CLI::App& program, InfoOptions& options) {
    CLI::App& info = *program.add_subcommand("info", "Describe an image");
    addText(info, "FILE", options.file, "", "An image file")->required();
    info.add_flag("--stack", options.stack, stackHelp);
    info.add_flag("--json", options.json, jsonHelp);
    info.callback([&] { infoCommand(options); });
}

void addOps(CLI::App& program, OpsOptions& options) {
    CLI::App& ops = *program.add_subcommand("ops", "List the operations, or explain one");
    addText(ops, "NAME", options.name, "", "An operation");
    CLI::Option* json = ops.add_flag("--json", options.json, jsonHelp);
    ops.add_flag("--markdown", options.markdown, "Print the reference page")->excludes(json);
    ops.callback([&] { opsCommand(options); });
}

int runProgram(int argc, char** argv) {
    CLI::App program("Interactive image analysis on CUDA and OpenCL. Without a subcommand, opens the window.",
                     "reticle");
    program.set_version_flag("--version", "reticle " RETICLE_VERSION);
    program.require_subcommand(0, 1);

    ViewOptions view;
    const std::array windowOptions{program.add_option("FILE", view.files, "Images to open")->type_name(""),
                                   addText(program, "-p,--pipeline", view.pipeline, "FILE", pipelineHelp),
                                   addText(program, "--device", view.device, "ID", deviceHelp)};
    int status = 0;
    RunOptions run;
    addRun(program, run, status);
    SubmitOptions submit;
    addSubmit(program, submit, status);
    TaskOptions task;
    addTask(program, task, status);
    InfoOptions info;
    addInfo(program, info);
    OpsOptions ops;
    addOps(program, ops);
    bool listsDevicesAsJson = false;
    CLI::App& devices =
        *program.add_subcommand("devices", "List the devices, and say what is missing for others");
    devices.add_flag("--json", listsDevicesAsJson, jsonHelp);
    devices.callback([&] { devicesCommand(listsDevicesAsJson); });

    // Otherwise these would be accepted before a subcommand, and then ignored.
    program.parse_complete_callback([&] {
        for (const CLI::Option* option : windowOptions) {
            if (program.get_subcommands().empty() || option->empty()) continue;
            throw UsageError(option->get_name() +
                             " must come after the subcommand, as in: reticle run FILE --device ID");
        }
    });
    try {
        program.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return program.exit(error) == 0 ? 0 : statusBadUsage;
    }
    if (program.get_subcommands().empty()) status = viewCommand(argc, argv, view);
    if (!std::cout.flush()) throw Error("the standard output cannot be written");
    return status;
}

int report(const char* message, int status) {
    std::cerr << "reticle: " << message << '\n';
    return status;
}

}  // namespace
}  // namespace reticle

int main(int argc, char** argv) {
    using namespace reticle;
    try {
        return runProgram(argc, argv);
    } catch (const UsageError& error) {
        return report(error.what(), statusBadUsage);
    } catch (const std::bad_alloc&) {
        return report("there is not enough memory. Close other programs, or crop the image", statusFailed);
    } catch (const std::exception& error) {
        return report(error.what(), statusFailed);
    }
}

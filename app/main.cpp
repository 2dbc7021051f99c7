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

void addRun(CLI::App& program, RunOptions& options) {
    CLI::App& run = *program.add_subcommand("run", "Run steps on an image, or convert it, without a window");
    run.add_option("INPUT", options.inputs, "An image file")->type_name("")->required();
    addText(run, "-p,--pipeline", options.pipeline, "FILE", pipelineHelp);
    run.add_option("-s,--step", options.steps,
                   "A step to add, such as \"median radius=2\"; see `reticle ops`")
        ->type_name("STEP")
        ->allow_extra_args(false);
    run.add_option("--set", options.settings, "Change a step, named by its id or operation")
        ->type_name("ID.PARAM=VALUE")
        ->allow_extra_args(false);
    addText(run, "-o,--output", options.output, "FILE",
            "The image to write: .tif, .png, .jpg, .bmp or .webp");
    addText(run, "--table", options.table, "FILE", "The CSV file for the last step's table");
    addText(run, "--device", options.device, "ID", deviceHelp);
    run.add_option("--channel", options.channel, "The channel to work on, from 1")->type_name("N");
    run.add_option("--pixel-size", options.pixelSize, "Calibrate the input, as in 0.2um")->type_name("SIZE");
    run.add_flag("--stack", options.stack, stackHelp);
    run.add_flag("--compress", options.compress, "Write a TIFF with lossless deflate compression");
    run.add_flag("--overwrite", options.overwrite, "Replace outputs that exist");
    run.footer("Example: reticle run cells.tif -s \"median radius=2\" -s \"rotate angle=30\" -o out.tif");
    run.callback([&] { runCommand(options); });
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
    RunOptions run;
    addRun(program, run);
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
    const int status = program.get_subcommands().empty() ? viewCommand(argc, argv, view) : 0;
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

package dev.proofload.cli;

import picocli.CommandLine.Command;

@Command(
    name = "import",
    description = "Turns another tool's file into a plan or a run.",
    synopsisSubcommandLabel = "FORMAT",
    commandListHeading = "%nFormats:%n",
    subcommands = {
      ImportHarCommand.class,
      ImportCurlCommand.class,
    })
final class ImportCommand {}

package dev.proofload.cli.command.imports;

import picocli.CommandLine.Command;

@Command(
    description = "Turns another tool's file into a plan or a run.",
    synopsisSubcommandLabel = "FORMAT",
    commandListHeading = "%nFormats:%n",
    footerHeading = "%nExamples:%n",
    footer = {
      "  proofload import har session.har --out plan.yaml",
      "  proofload import jtl results.jtl --out runs/jmeter"
    },
    subcommands = {
      ImportHarCommand.class,
      ImportCurlCommand.class,
      ImportJtlCommand.class,
      ImportXsTestCommand.class,
      ImportTimingsCommand.class,
    })
public final class ImportCommand {}

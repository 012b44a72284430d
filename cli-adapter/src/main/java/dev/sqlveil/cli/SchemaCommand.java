package dev.sqlveil.cli;

import picocli.CommandLine.Command;

@Command(
    description = "Save, search or compare schemas.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {SnapshotCommand.class, SearchCommand.class, DiffCommand.class})
final class SchemaCommand {}

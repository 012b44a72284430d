package dev.sqlveil.cli;

import picocli.CommandLine.Command;

@Command(
    description = "Add, list or remove saved connections.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      AddConnectionCommand.class,
      ListConnectionsCommand.class,
      RemoveConnectionCommand.class
    })
final class ConnectionsCommand {}

package dev.sqlveil.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.sqlveil.cli.output.Grid;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "list",
    description = "Show the saved connections, without their passwords.",
    sortOptions = false)
final class ListConnectionsCommand implements Action {
  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  @Mixin SavedConnections saved = new SavedConnections();

  @Override
  public int run(Terminal terminal) throws IOException {
    ConfigFile config = saved.read(terminal);
    Set<String> exposed = config.exposed(List.of());
    List<List<String>> rows = new ArrayList<>();
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    for (String name : config.names()) {
      String url = config.profile(name).shownUrl();
      rows.add(List.of(name, exposed.contains(name) ? "yes" : "no", url));
      json.addObject().put("name", name).put("exposed", exposed.contains(name)).put("url", url);
    }
    if (format == TextOrJson.JSON) {
      terminal.print(json + "\n");
    } else if (rows.isEmpty()) {
      terminal.note("no connection is saved; add one with `sqlveil connections add NAME`");
    } else {
      terminal.print(new Grid(List.of("name", "exposed", "url"), rows).table());
    }
    return FINE;
  }
}

package dev.sqlveil.schema.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Catalogs;
import dev.sqlveil.schema.QualifiedName;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.testing.Engine;
import dev.sqlveil.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Defog's sql-eval questions over its 11 databases, merged into one PostgreSQL database. Each has a
 * schema whose name says nothing, so a search cannot lean on it.
 */
record Defog(Catalog catalog, List<Defog.Case> cases) {
  /** The databases in alphabetical order go to the two halves in turn. */
  static final List<String> TUNING =
      List.of("academic", "atis", "car_dealership", "ewallet", "restaurants", "yelp");

  static final List<String> HELD_OUT =
      List.of("advising", "broker", "derm_treatment", "geography", "scholar");

  private static final List<String> ALL =
      Stream.concat(TUNING.stream(), HELD_OUT.stream()).sorted().toList();
  private static final Pattern TABLE_USE =
      Pattern.compile("(?i)\\b(?:from|join)\\s+(?:\\w+\\.)?\"?(\\w+)");

  /**
   * @param answers the tables of each reference query; any one set will do
   */
  record Case(String database, String question, List<Set<QualifiedName>> answers) {}

  static Defog load(Path folder) throws IOException, SQLException {
    Catalog catalog;
    try (TestDatabase database = TestDatabase.create(Engine.POSTGRESQL)) {
      for (String name : ALL) {
        String script =
            Files.readString(folder.resolve(name).resolve("postgresql.sql"))
                .replaceAll("(?i)CREATE SCHEMA[^;]*;|\\b(public|consumer_div)\\.", "");
        database.execute(
            "CREATE SCHEMA %1$s; SET search_path = %1$s;\n".formatted(schema(name)) + script);
      }
      try (Connection connection = database.connect()) {
        Catalog whole = Catalogs.read(connection, Set.of());
        catalog = whole.withRelations(whole.relations().stream().filter(r -> !r.system()).toList());
      }
    }
    return new Defog(catalog, cases(folder, catalog));
  }

  static List<Case> cases(Path folder, Catalog catalog) throws IOException {
    Set<QualifiedName> tables = new HashSet<>();
    catalog.relations().forEach(relation -> tables.add(relation.name()));
    Map<String, Case> cases = new LinkedHashMap<>();
    ObjectMapper mapper = new ObjectMapper();
    for (String line : Files.readAllLines(folder.resolve("queries.postgresql.jsonl"))) {
      JsonNode query = mapper.readTree(line);
      String database = query.get("db").asText();
      Set<QualifiedName> needed = new HashSet<>();
      TABLE_USE
          .matcher(query.get("sql").asText())
          .results()
          .map(use -> new QualifiedName(schema(database), use.group(1).toLowerCase(Locale.ROOT)))
          .filter(tables::contains)
          .forEach(needed::add);
      if (!needed.isEmpty()) {
        cases
            .computeIfAbsent(
                query.get("question").asText(), text -> new Case(database, text, new ArrayList<>()))
            .answers()
            .add(needed);
      }
    }
    return List.copyOf(cases.values());
  }

  private static String schema(String database) {
    return "zz" + (char) ('a' + ALL.indexOf(database));
  }

  List<Case> cases(List<String> half) {
    return cases.stream().filter(each -> half.contains(each.database())).toList();
  }

  /** The questions for which a search leaves out a needed table. */
  List<Case> misses(List<String> half, Function<String, List<Relation>> search) {
    return cases(half).stream()
        .filter(
            each -> {
              List<QualifiedName> found =
                  search.apply(each.question()).stream().map(Relation::name).toList();
              return each.answers().stream().noneMatch(found::containsAll);
            })
        .toList();
  }
}

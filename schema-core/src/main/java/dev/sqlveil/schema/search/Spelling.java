package dev.sqlveil.schema.search;

import static java.util.stream.Collectors.joining;

import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Writes names as briefly as SQL allows: quoted and qualified only where they must be.
 *
 * <pre>{@code
 * spelling.of("total");                                   // total
 * spelling.of("order");                                   // "order"
 * spelling.of(new QualifiedName("sales", "Line Items"));  // sales."Line Items"
 * }</pre>
 */
public final class Spelling {
  private record Rules(String bareName, String reservedWords) {
    static Rules of(Dialect dialect) {
      return switch (dialect) {
        case POSTGRESQL -> new Rules("[a-z_][a-z0-9_]*", "reserved.postgresql.txt");
        // A leading underscore can introduce a character set: _utf8.
        case MYSQL, MARIADB -> new Rules("[A-Za-z][A-Za-z0-9_]*", "reserved.mysql.txt");
        case SQLITE -> new Rules("[A-Za-z_][A-Za-z0-9_]*", "reserved.sqlite.txt");
        case DUCKDB -> new Rules("[A-Za-z_][A-Za-z0-9_]*", "reserved.duckdb.txt");
      };
    }
  }

  private final Dialect dialect;
  private final Pattern bareName;
  private final Set<String> reserved;
  private final String homeSchema;

  Spelling(Catalog catalog) {
    dialect = catalog.dialect();
    Rules rules = Rules.of(dialect);
    bareName = Pattern.compile(rules.bareName());
    reserved = WordLists.words(rules.reservedWords());
    homeSchema =
        catalog.searchPath().stream().filter(s -> !s.startsWith("pg_")).findFirst().orElse("");
  }

  Dialect dialect() {
    return dialect;
  }

  /** A column's, schema's or index's name. */
  public String of(String name) {
    boolean bare =
        bareName.matcher(name).matches() && !reserved.contains(name.toLowerCase(Locale.ROOT));
    return bare ? name : dialect.quote(name);
  }

  /**
   * A relation's name. Only the first schema of the search path goes unsaid: further along, a name
   * may be shadowed by a relation that this catalog leaves out.
   */
  public String of(QualifiedName name) {
    boolean bare = name.schema().equals(homeSchema) && !name.name().startsWith("pg_");
    return bare ? of(name.name()) : of(name.schema()) + "." + of(name.name());
  }

  /** Names between commas, in parentheses. */
  public String list(List<String> names) {
    return names.stream().map(this::of).collect(joining(", ", "(", ")"));
  }

  /** Text as a string literal. */
  public String literal(String text) {
    String escaped =
        switch (dialect) {
          case MYSQL, MARIADB -> text.replace("\\", "\\\\");
          case POSTGRESQL, SQLITE, DUCKDB -> text;
        };
    return "'" + escaped.replace("'", "''") + "'";
  }
}

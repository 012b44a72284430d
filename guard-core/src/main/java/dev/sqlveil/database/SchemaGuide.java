package dev.sqlveil.database;

import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Relation;
import dev.sqlveil.schema.search.JoinGraph;
import dev.sqlveil.schema.search.SchemaSearch;
import dev.sqlveil.schema.search.Tables;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions about one catalog under one policy, without a query. {@link GuardedDatabase}
 * keeps one up to date and audits its use; make your own only for a catalog that has no database
 * behind it, such as a snapshot.
 *
 * <pre>{@code
 * SqlGuard guard = SqlGuard.of(catalog.dialect(), catalog, policy);
 * SchemaGuide guide = SchemaGuide.of(catalog, guard, policy, Redactor.defaults(), null);
 * String json = guide.search("Which customers ordered the most?").json();
 * }</pre>
 *
 * <p>Denied tables and closed schemas appear in no reply, and every reply fits the policy's {@code
 * max_response_chars}. Bad arguments throw {@link SqlveilException}. Thread-safe.
 */
public final class SchemaGuide {
  /** How many hits a search gives unless told otherwise. */
  public static final int DEFAULT_HITS = 10;

  private static final int MOST_HITS = 50;
  private static final int MOST_NAMES = 50;
  private static final int LONGEST_QUERY = 4000;
  private static final int LONGEST_NAME = 1000;
  private static final int ECHOED_NAME_CHARS = 80;
  private static final int LISTED_NAMESAKES = 5;

  private final Catalog disclosed;
  private final ShownSchema schema;
  private final ReplyBudget budget;
  private final @Nullable Path indexFile;
  private @Nullable SchemaSearch search;

  private SchemaGuide(Catalog disclosed, SqlGuard guard, Policy policy, @Nullable Path indexFile) {
    this.disclosed = disclosed;
    this.indexFile = indexFile;
    Tables tables = Tables.of(disclosed);
    schema = new ShownSchema(tables, JoinGraph.of(tables), guard);
    budget = new ReplyBudget(policy.maxResponseChars());
  }

  /**
   * A guide to what the guard shows.
   *
   * @param catalog the whole catalog that the guard was made from
   * @param cache where to keep the search index between runs, or null for nowhere
   */
  public static SchemaGuide of(
      Catalog catalog,
      SqlGuard guard,
      Policy policy,
      Redactor redactor,
      @Nullable IndexCache cache) {
    Path indexFile = cache == null ? null : cache.file(catalog);
    return new SchemaGuide(
        Disclosure.of(catalog, guard, policy, redactor), guard, policy, indexFile);
  }

  /** A map of the database in at most 4 KB. */
  public Orientation orient() {
    return OrientationReplies.of(disclosed, schema, budget);
  }

  /** The ten tables that best match keywords or a whole question. */
  public SearchResult search(String query) {
    return search(query, DEFAULT_HITS);
  }

  /** The tables that best match; a limit above 50 counts as 50. */
  public SearchResult search(String query, int limit) {
    requireText("query", query, LONGEST_QUERY);
    if (limit < 1) {
      throw invalid("The limit must be at least 1.", "Leave it out to get " + DEFAULT_HITS + ".");
    }
    return SearchReplies.of(index().find(query, Math.min(limit, MOST_HITS)), schema, budget);
  }

  /**
   * Describes up to 50 tables or views. A name may be bare or qualified, quoted or not, in any
   * case; {@code table.column} and {@code table.prefix*} describe some columns only.
   */
  public Description describe(List<String> names, boolean ddl) {
    if (names.isEmpty() || names.size() > MOST_NAMES) {
      throw invalid("Give 1 to " + MOST_NAMES + " names.", "Find names with search_schema.");
    }
    names.forEach(name -> requireText("name", name, LONGEST_NAME));
    return DescriptionReplies.of(names, ddl, schema, budget);
  }

  /** The shortest ways to join two tables. */
  public JoinPaths joinPath(String from, String to) {
    return new JoinReplies(schema).between(table(from), table(to), budget);
  }

  /** The one relation that a caller's name means. A denied table fails like a missing one. */
  Relation table(String name) {
    requireText("name", name, LONGEST_NAME);
    List<Relation> found = schema.tables().find(name);
    if (found.size() == 1) {
      return found.get(0);
    }
    String echo = JsonText.cut(name, ECHOED_NAME_CHARS);
    if (found.isEmpty()) {
      List<String> near = schema.nearMatches(name);
      throw new SqlveilException(
          "unknown_table",
          "There is no table or view named " + echo + ".",
          near.isEmpty()
              ? "Find tables with search_schema."
              : "Did you mean " + String.join(" or ", near) + "?");
    }
    List<String> namesakes = schema.names(ReplyBudget.first(LISTED_NAMESAKES, found));
    throw new SqlveilException(
        "ambiguous_table",
        found.size() + " tables are named " + echo + ".",
        "Write the full name, such as " + String.join(" or ", namesakes) + ".");
  }

  private synchronized SchemaSearch index() {
    if (search == null) {
      search =
          indexFile == null
              ? SchemaSearch.of(schema.joins())
              : SchemaSearch.cached(schema.joins(), indexFile);
    }
    return search;
  }

  private static void requireText(String what, String text, int longest) {
    if (text.isBlank() || text.length() > longest) {
      throw invalid(
          "A " + what + " must have 1 to " + longest + " characters.",
          "To see what there is, call orient.");
    }
  }

  private static SqlveilException invalid(String message, String hint) {
    return new SqlveilException("invalid_arguments", message, hint);
  }
}

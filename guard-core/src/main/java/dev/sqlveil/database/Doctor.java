package dev.sqlveil.database;

import dev.sqlveil.database.Checkup.Item;
import dev.sqlveil.database.Checkup.Topic;
import dev.sqlveil.guard.Policy;
import dev.sqlveil.guard.PolicyReview;
import dev.sqlveil.redaction.Redactor;
import dev.sqlveil.schema.Catalog;
import dev.sqlveil.schema.Dialect;
import dev.sqlveil.schema.QualifiedName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/**
 * Checks a database, its login and a policy before an agent is let in. It changes nothing.
 *
 * <pre>{@code
 * Checkup checkup = Doctor.of(dataSource, policy).examine();
 * checkup.findings().forEach(finding -> System.err.println(finding.message()));
 * }</pre>
 *
 * <p>Not thread-safe.
 */
public final class Doctor {
  private static final int MAX_DENIED_PROBES = 200;
  private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);
  private static final String USE_GRANT =
      "Use a login that can only read: `sqlveil grant` prints the SQL for one.";

  /** What the driver's settings say about the way to the server, which the server cannot tell. */
  public enum Route {
    /** The server is on this machine. */
    LOCAL,
    /** TLS is used if the server offers it, or not at all. */
    UNPROTECTED,
    /** TLS is required, but any certificate is accepted. */
    ENCRYPTED,
    /** TLS is required, and the certificate is checked. */
    VERIFIED,
    /** The caller does not say. */
    UNKNOWN
  }

  /** Told after each table that is sampled. */
  public interface Progress {
    /** Both count tables. */
    void sampled(int done, int total);
  }

  private final DataSource dataSource;
  private final Policy policy;
  private Route route = Route.UNKNOWN;
  private Redactor redactor = Redactor.defaults();
  private Progress progress = (done, total) -> {};
  private boolean sampling = true;

  private Doctor(DataSource dataSource, Policy policy) {
    this.dataSource = dataSource;
    this.policy = policy;
  }

  /** Does no I/O. */
  public static Doctor of(DataSource dataSource, Policy policy) {
    return new Doctor(dataSource, policy);
  }

  /** Checks the rules, masks and views of a policy against a snapshot, with no database. */
  public static Checkup examine(Catalog snapshot, Policy policy) {
    return new Checkup(PolicyItems.of(PolicyReview.of(snapshot, policy)), List.of());
  }

  /**
   * Runs every check.
   *
   * @throws SqlveilException if the database cannot be reached, or its schema cannot be read
   */
  public Checkup examine() {
    var inspector = new Inspector(dataSource, policy);
    PolicyReview review = inspector.review();
    Catalog catalog = review.catalog();
    List<Item> items = new ArrayList<>();
    items.add(Item.ok(Topic.CONNECTION, "Connected to " + PolicyItems.engine(catalog) + "."));
    Optional<Logins> logins = Logins.of(inspector);
    if (logins.isPresent()) {
      items.addAll(version(catalog, logins.get().oldestTestedVersion()));
      items.add(transport(logins.get().tlsVersion()));
      items.addAll(rights(logins.get().rights()));
      items.addAll(readableDenials(review, inspector));
    } else {
      items.add(Item.ok(Topic.LOGIN, "There is no login and no network: files are only read."));
    }
    items.addAll(PolicyItems.of(review));
    if (!sampling) {
      return new Checkup(items, List.of());
    }
    Checkup samples = new ColumnSampler(inspector, review, redactor).run(progress);
    items.addAll(samples.items());
    return new Checkup(items, samples.proposedMasks());
  }

  /** Default: {@link Route#UNKNOWN}. */
  public Doctor route(Route known) {
    route = known;
    return this;
  }

  /** What tells personal and secret values in samples. Default: {@link Redactor#defaults}. */
  public Doctor redactor(Redactor rules) {
    redactor = rules;
    return this;
  }

  /** Default: none. */
  public Doctor progress(Progress listener) {
    progress = listener;
    return this;
  }

  /** Whether rows are read to propose masks. Default: true. */
  public Doctor sampling(boolean on) {
    sampling = on;
    return this;
  }

  private static List<Item> version(Catalog catalog, String oldestTested) {
    return Arrays.compare(numbers(catalog.version()), numbers(oldestTested)) >= 0
        ? List.of()
        : List.of(
            Item.note(
                Topic.CONNECTION,
                "That is older than " + oldestTested + ", the oldest release that is tested."));
  }

  private static long[] numbers(String version) {
    return Pattern.compile("\\d{1,9}")
        .matcher(version)
        .results()
        .mapToLong(number -> Long.parseLong(number.group()))
        .toArray();
  }

  /** Behind a pooler the server reports the pooler's leg, so the driver's settings count first. */
  private Item transport(String tlsVersion) {
    String on = "TLS is on" + (tlsVersion.isEmpty() ? "" : " (" + tlsVersion + ")");
    String fix = "Add sslmode=verify-full to the URL; the server must have a certificate.";
    if (route == Route.VERIFIED) {
      return Item.ok(Topic.CONNECTION, on + ", and the server's certificate is verified.");
    }
    if (tlsVersion.isEmpty() && route != Route.ENCRYPTED) {
      return route == Route.LOCAL
          ? Item.ok(Topic.CONNECTION, "TLS is off, which is fine for a server on this machine.")
          : Item.finding(Topic.CONNECTION, "TLS is off: rows cross the network in clear.", fix);
    }
    return route == Route.LOCAL || route == Route.UNKNOWN
        ? Item.ok(Topic.CONNECTION, on + ".")
        : Item.finding(Topic.CONNECTION, on + ", but the certificate is not verified.", fix);
  }

  private static List<Item> rights(Logins.Rights rights) {
    String stake = " sqlveil refuses writes, but the database would not.";
    if (rights.superuser()) {
      return List.of(
          Item.finding(
              Topic.LOGIN, "The login is a superuser, and could write." + stake, USE_GRANT));
    }
    List<Item> items = new ArrayList<>();
    items.add(Item.ok(Topic.LOGIN, "The login is not a superuser."));
    items.add(
        rights.writes().isEmpty()
            ? Item.ok(Topic.LOGIN, "The login has no right to write.")
            : Item.finding(
                Topic.LOGIN,
                "The login could write: " + PolicyItems.some(rights.writes()) + "." + stake,
                USE_GRANT));
    if (!rights.otherRoles().isEmpty()) {
      items.add(
          Item.note(
              Topic.LOGIN,
              "It may take these roles, whose rights count here only while they are active: "
                  + PolicyItems.some(rights.otherRoles())
                  + "."));
    }
    return items;
  }

  private static List<Item> readableDenials(PolicyReview review, Inspector inspector) {
    Dialect dialect = review.catalog().dialect();
    List<QualifiedName> readable =
        review.denied().stream()
            .limit(MAX_DENIED_PROBES)
            .filter(
                table ->
                    inspector
                        .attempt(
                            "SELECT 1 FROM " + table.toSql(dialect) + " LIMIT 0", PROBE_TIMEOUT)
                        .isPresent())
            .toList();
    return readable.isEmpty()
        ? List.of()
        : List.of(
            Item.finding(
                Topic.LOGIN,
                "The login can read denied tables, so only sqlveil protects them: "
                    + PolicyItems.some(readable)
                    + ".",
                USE_GRANT));
  }
}

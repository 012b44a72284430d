package dev.sqlveil.benchmarks;

import com.alibaba.druid.wall.WallCheckResult;
import com.alibaba.druid.wall.WallProvider;
import com.alibaba.druid.wall.spi.PGWallProvider;
import dev.sqlveil.guard.SqlGuard;
import dev.sqlveil.guard.Verdict;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.Statements;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Judges Defog's PostgreSQL queries in turn, with their catalogs and the default masks. No text is
 * ever seen twice. The baselines get the same texts, and only queries that all three accept count.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 1)
public class GuardBenchmark {
  private static final Pattern WITH = Pattern.compile("(?i)\\s*WITH\\s+(RECURSIVE\\s+)?");
  private static final Pattern COMPARED_TEXT = Pattern.compile("(?i)(=|LIKE|IN \\()\\s*'");

  /** What changes from one check of a query to the next. */
  public enum Variation {
    /** The name of an added common table expression, so each query is new. */
    NAME,
    /** A string that a column is compared with. */
    LITERAL
  }

  /** A query with a gap for a serial number. */
  private record Template(SqlGuard guard, String before, String after) {
    String with(long serial) {
      return before + serial + after;
    }
  }

  @Param public Variation varied;

  private final WallProvider wall = new PGWallProvider();
  private List<Template> templates;
  private long serial;

  @Setup
  public void load() throws IOException, SQLException {
    wall.setWhiteListEnable(false);
    wall.setBlackListEnable(false);
    List<Template> all =
        Defog.load().stream().flatMap(query -> template(query).stream()).distinct().toList();
    templates = all.stream().filter(this::allAccept).toList();
    System.out.printf("%d of %d queries%n", templates.size(), all.size());
  }

  private Optional<Template> template(Defog.Query query) {
    String sql = query.sql();
    if (varied == Variation.LITERAL) {
      return COMPARED_TEXT
          .matcher(sql)
          .results()
          .findFirst()
          .map(
              at ->
                  new Template(query.guard(), sql.substring(0, at.end()), sql.substring(at.end())));
    }
    Matcher with = WITH.matcher(sql);
    return Optional.of(
        with.lookingAt()
            ? new Template(
                query.guard(), with.group() + "n", " AS (SELECT 1), " + sql.substring(with.end()))
            : new Template(query.guard(), "WITH n", " AS (SELECT 1) " + sql));
  }

  private boolean allAccept(Template template) {
    String sql = template.with(0);
    try {
      parse(sql);
    } catch (ParseException | RuntimeException e) {
      return false;
    }
    return template.guard().check(sql).allowed() && wall.check(sql).getViolations().isEmpty();
  }

  private Template next() {
    return templates.get((int) (++serial % templates.size()));
  }

  /** Not {@code CCJSqlParserUtil.parse}, which starts a thread for each call. */
  private static Statements parse(String sql) throws ParseException {
    return CCJSqlParserUtil.newParser(sql).Statements();
  }

  @Benchmark
  public Verdict guard() {
    Template template = next();
    return template.guard().check(template.with(serial));
  }

  @Benchmark
  public Statements jsqlparser() throws ParseException {
    return parse(next().with(serial));
  }

  @Benchmark
  public WallCheckResult druid() {
    return wall.check(next().with(serial));
  }
}
